#include "reservoir/deck/read_faces.hpp"

#include "reservoir/deck/items.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "reservoir/deck/flux_scheme.hpp"
#include "reservoir/deck/read_fractures.hpp"

namespace fluvia::reservoir {
namespace {

constexpr double greatest_multiplier = 1e30;

std::string multiplier_name(int side) {
  return fmt::format("MULT{}{}", "XYZ"[side / 2], side % 2 == 1 ? "" : "-");
}

/// Within a section a fault's last multiplier holds; that of EDIT comes on top of that of GRID.
void apply_faults(const Source& source, FaceMultipliers& multipliers) {
  for (const Section section : {Section::grid, Section::edit}) {
    std::map<std::string, double> factors;
    for (const Keyword& keyword : source.keywords) {
      if (keyword.name != "MULTFLT" || keyword.section != section) continue;
      for (const auto& [name, factor] : fault_factors(source, keyword)) factors[name] = factor;
    }
    multiply_faults(source, factors, multipliers);
  }
}

void apply_multipliers(const Lattice& lattice, const FaceMultipliers& multipliers, bool least_in_column,
                       std::vector<Link>& links) {
  for (Link& link : links) {
    double near = multipliers(link.first, {link.axis, true});
    if (link.axis == 2 && least_in_column) {
      for (int cell = link.first; cell < link.second; cell += lattice.stride(2)) {
        near = std::min(near, multipliers(cell, {2, true}));
      }
    }
    link.transmissibility *= near * multipliers(link.second, {link.axis, false});
  }
}

/// MULTREGT. For a pair of regions the last record holds.
class RegionMultipliers {
 public:
  RegionMultipliers(const Source& source, CellArrays& arrays) : lattice_(source.lattice) {
    const std::vector<double>* last_numbers = nullptr;
    for (const NamedRecord& record : records_of(source, "MULTREGT")) {
      // A defaulted set of regions repeats that of the record before.
      if (record.has("region_set") || last_numbers == nullptr)
        last_numbers = &arrays.regions(record.record(), record.position("region_set"));
      const std::vector<double>& numbers = *last_numbers;
      const std::string scope = record.option("connections");
      const Rule rule{record.non_negative("factor"),
                      record.option("directions"),
                      scope != "NNC",
                      scope != "NONNC",
                      scope == "ALL" || scope == "NNC",
                      &record.record()};
      auto [entry, is_new] = rules_.try_emplace(&numbers);
      if (is_new) regions_[&numbers] = {numbers.begin(), numbers.end()};
      const auto names_one = [&](const char* item) { return record.has(item) && record.integer(item) >= 0; };
      const auto selected = [&](const char* item) {
        return names_one(item) ? std::set<int>{record.integer(item)} : regions_[&numbers];
      };
      const bool names_both = names_one("from") && names_one("to");
      for (const int from : selected("from")) {
        for (const int to : selected("to")) {
          if (from != to || names_both) entry->second[std::minmax(from, to)] = rule;
        }
      }
    }
  }

  void apply(std::vector<Link>& links, bool to_aquifers) {
    for (const auto& [numbers, rules] : rules_) {
      for (Link& link : links) {
        const int a = static_cast<int>((*numbers)[link.first]);
        const int b = static_cast<int>((*numbers)[link.second]);
        // A region paired with itself stands for all faces in it and around it.
        const auto multiply = [&, &rules = rules](int from, int to) {
          const auto found = rules.find(std::minmax(from, to));
          if (found != rules.end() && covers(found->second, link, to_aquifers)) {
            link.transmissibility *= found->second.factor;
            applied_.insert(found->second.record);
          }
        };
        multiply(a, a);
        if (a == b) continue;
        multiply(b, b);
        multiply(a, b);
      }
    }
  }

  /// Records that a later one replaces are left out.
  void note_idle_records(Source& source) const {
    std::set<const Record*> in_force;
    for (const auto& [numbers, rules] : rules_) {
      for (const auto& [pair, rule] : rules) in_force.insert(rule.record);
    }
    std::vector<const Record*> idle = source.records("MULTREGT");
    std::erase_if(
        idle, [&](const Record* record) { return !in_force.contains(record) || applied_.contains(record); });
    if (idle.empty()) return;
    source.note(fmt::format("{}: this record of MULTREGT matches no face{}; check the regions and item 6",
                            idle.front()->where().text(),
                            idle.size() > 1 ? fmt::format(", nor do {} later ones", idle.size() - 1) : ""));
  }

 private:
  struct Rule {
    double factor;
    std::string axes;
    bool neighbours;
    bool others;
    bool aquifers;
    const Record* record;
  };

  bool covers(const Rule& rule, const Link& link, bool to_aquifer) const {
    if (to_aquifer) return rule.aquifers;
    if (link.axis >= 0 && rule.axes.find("XYZ"[link.axis]) == std::string::npos) return false;
    return link.axis >= 0 && lattice_.axis_between(link.first, link.second) >= 0 ? rule.neighbours
                                                                                 : rule.others;
  }

  Lattice lattice_;
  std::map<const std::vector<double>*, std::map<std::pair<int, int>, Rule>> rules_;
  std::map<const std::vector<double>*, std::set<int>> regions_;
  std::set<const Record*> applied_;
};

/// Overlaps of cells that are not neighbours count only above a millionth of the deck's unit.
void drop_slivers(const Source& source, const Mesh& mesh, std::vector<Link>& links) {
  const double least = 1e-6 * source.units.transmissibility();
  const auto is_offset = [&](const Link& link) { return link.second - link.first != mesh.stride(link.axis); };
  std::erase_if(links, [&](const Link& link) { return is_offset(link) && link.transmissibility < least; });
}

/// Tells of what a user may not expect: connections across cells, and blocks that are not joined along
/// layers.
void note_joints(Source& source, const GridCells& cells, const std::vector<Link>& links) {
  const Mesh& mesh = *cells.mesh;
  const auto bridges = [&](const Link& link) {
    return link.axis == 2 && link.second - link.first != mesh.stride(2);
  };
  if (const auto count = std::ranges::count_if(links, bridges); count > 0)
    source.note(fmt::format("PINCH makes {} connections across inactive cells", count));
  if (mesh.has_pillars() || joining_of(source, mesh) == Joining::along_layers) return;
  for (int cell = 0; cell < mesh.size(); ++cell) {
    for (int axis = 0; axis < 2; ++axis) {
      const int next = cell + mesh.stride(axis);
      if (mesh.axis_between(cell, next) != axis || !cells.rock.active(cell) || !cells.rock.active(next))
        continue;
      if (std::abs(mesh.shape(cell).depth() - mesh.shape(next).depth()) < 1e-3 * mesh.shape(cell).size[2])
        continue;
      return source.note(fmt::format(
          "Blocks at different depths are joined where they overlap, as in OPM Flow{}; OLDTRAN in GRID joins "
          "each layer along its dip everywhere",
          source.find("NEWTRAN") != nullptr ? ""
                                            : ", and along the layers where two columns do not overlap"));
    }
  }
}

/// The first of a link's cells that has no permeability along it; else -1.
int cell_without_permeability(const Conductors& rock, const Link& link) {
  for (const int cell : {link.first, link.second}) {
    if (std::isnan(rock.permeability[link.axis][cell])) return cell;
  }
  return -1;
}

/// A transmissibility that lacks a permeability is NaN, until EDIT gives it a value.
void mark_unknown(const Conductors& rock, std::vector<Link>& links) {
  for (Link& link : links) {
    if (cell_without_permeability(rock, link) >= 0) link.transmissibility = std::nan("");
  }
}

void require_known(const CellArrays& arrays, const Conductors& rock, const Link& link) {
  if (!std::isnan(link.transmissibility)) return;
  if (const int cell = cell_without_permeability(rock, link); cell >= 0)
    arrays.check(fmt::format("PERM{}", "XYZ"[link.axis]), cell, std::nan(""), 0, 0);
}

void add_given_links(Source& source, const GridCells& cells, std::vector<Link>& links) {
  int dropped = 0;
  for (const NamedRecord& record : records_of(source, "NNC")) {
    const Link link{record.cell("i1"), record.cell("i2"), -1, record.non_negative("transmissibility")};
    if (link.first == link.second) record.record().fail("it connects a cell to itself");
    if (cells.rock.active(link.first) && cells.rock.active(link.second)) {
      links.push_back(link);
    } else {
      ++dropped;
    }
  }
  if (dropped > 0) source.note(fmt::format("Left out {} records of NNC that touch inactive cells", dropped));
}

/// TRANX, TRANY and TRANZ in EDIT. They hold the faces between logical neighbours.
void edit_neighbours(const Source& source, CellArrays& arrays, const GridCells& cells,
                     std::vector<Link>& links) {
  const auto edits = [](const Keyword& keyword) {
    return keyword.section == Section::edit && keyword.name != "EDIT";
  };
  if (std::ranges::none_of(source.keywords, edits)) return;
  const Lattice& lattice = source.lattice;
  const double unit = source.units.transmissibility();
  const std::array<std::string, 3> names{"TRANX", "TRANY", "TRANZ"};
  const std::array values{&arrays[names[0]], &arrays[names[1]], &arrays[names[2]]};
  for (std::vector<double>* array : values) std::ranges::fill(*array, 0);
  std::erase_if(links, [&](const Link& link) {
    if (link.axis < 0 || lattice.axis_between(link.first, link.second) != link.axis) return false;
    (*values[link.axis])[link.first] = link.transmissibility / unit;
    return true;
  });
  arrays.read(Section::edit, [](const std::string& name) { return name.starts_with("TRAN"); });
  for (int axis = 0; axis < 3; ++axis) {
    for (int cell = 0; cell < lattice.size(); ++cell) {
      const int next = cell + lattice.stride(axis);
      if (lattice.axis_between(cell, next) != axis || !cells.rock.active(cell) || !cells.rock.active(next))
        continue;
      links.push_back({cell, next, axis, (*values[axis])[cell] * unit});
      require_known(arrays, cells.rock, links.back());
      arrays.check(names[axis], cell, (*values[axis])[cell], 0, 1e30);
    }
  }
}

bool comes_before(const Face& a, const Face& b) {
  return std::tie(a.first, a.second) < std::tie(b.first, b.second);
}

std::vector<Face> merge_links(const std::vector<Link>& links, const GridCells& cells) {
  std::vector<Face> faces;
  faces.reserve(links.size());
  for (const Link& link : links) {
    const auto [first, second] = std::minmax(cells.active_index[link.first], cells.active_index[link.second]);
    faces.push_back({first, second, link.transmissibility});
  }
  const auto order = [](const Face& a, const Face& b) { return comes_before(a, b); };
  if (!std::ranges::is_sorted(faces, order)) std::ranges::stable_sort(faces, order);
  std::size_t count = 0;
  for (const Face& face : faces) {
    if (count > 0 && !comes_before(faces[count - 1], face)) {
      faces[count - 1].transmissibility += face.transmissibility;
    } else {
      faces[count++] = face;
    }
  }
  faces.resize(count);
  return faces;
}

/// EDITNNC multiplies, and EDITNNCR replaces.
void edit_other_faces(Source& source, const GridCells& cells, std::vector<Face>& faces) {
  int missing = 0;
  for (const std::string& name : words("EDITNNC EDITNNCR")) {
    const bool multiplies = name == "EDITNNC";
    for (const NamedRecord& record : records_of(source, name)) {
      const int a = record.cell("i1");
      const int b = record.cell("i2");
      const double value = record.non_negative(multiplies ? "factor" : "transmissibility");
      const Face key{cells.active_index[std::min(a, b)], cells.active_index[std::max(a, b)]};
      const auto face = std::lower_bound(faces.begin(), faces.end(), key, comes_before);
      if (face == faces.end() || comes_before(key, *face) ||
          source.lattice.axis_between(std::min(a, b), std::max(a, b)) >= 0) {
        ++missing;
      } else {
        face->transmissibility = multiplies ? value * face->transmissibility : value;
      }
    }
  }
  if (missing > 0)
    source.note(fmt::format("{} records of EDITNNC name no non-neighbour connection", missing));
}

/// The links of a structured grid, with the multipliers of its cells and faults.
std::vector<Link> link_lattice(Source& source, const GridCells& cells, FaceMultipliers& multipliers,
                               const std::optional<FluxScheme>& scheme) {
  const Mesh& mesh = *cells.mesh;
  const std::optional<PinchOut> pinch = read_pinch(source);
  std::vector<Link> links = link_cells(mesh, cells.rock, joining_of(source, mesh), pinch);
  if (scheme) scheme->adjust(links);
  if (mesh.half() != nullptr && source.find("DUALPERM") == nullptr)
    std::erase_if(links, [&](const Link& link) { return link.first < mesh.half()->size(); });
  mark_unknown(cells.rock, links);
  note_joints(source, cells, links);
  apply_faults(source, multipliers);
  apply_multipliers(mesh, multipliers, pinch && pinch->least_multiplier, links);
  drop_slivers(source, mesh, links);
  return links;
}

}  // namespace

std::optional<PinchOut> read_pinch(const Source& source) {
  std::optional<PinchOut> pinch;
  for (const NamedRecord& record : records_of(source, "PINCH")) {
    pinch = {.max_thickness = record.number("thickness"),
             .across_small_cells = record.option("small_cells") == "GAP",
             .max_gap = record.number("greatest_gap"),
             .through_all_cells = record.option("transmissibility") == "ALL",
             .least_multiplier = record.option("multiplier") == "ALL"};
  }
  return pinch;
}

std::map<std::string, double> fault_factors(const Source& source, const Keyword& keyword) {
  std::set<std::string> names;
  for (const NamedRecord& piece : records_of(source, "FAULTS")) names.insert(piece.text("name"));
  std::map<std::string, double> factors;
  for (const Record& each : keyword.records) {
    const NamedRecord record(source, each);
    const std::string& pattern = record.text("faults");
    const auto fits = [&](const std::string& name) { return matches(pattern, name); };
    if (std::ranges::none_of(names, fits)) {
      each.fail(fmt::format("FAULTS defines no \"{}\"{}", pattern,
                            suggestion(pattern, {names.begin(), names.end()})));
    }
    for (const std::string& name : names) {
      if (fits(name)) factors[name] = record.non_negative("factor");
    }
    record.ignore("diffusion_factor");
    if (source.find("DIFFUSE") != nullptr) record.accept("diffusion_factor", 1);
  }
  return factors;
}

void multiply_faults(const Source& source, const std::map<std::string, double>& factors,
                     FaceMultipliers& multipliers) {
  for (const NamedRecord& piece : records_of(source, "FAULTS")) {
    const Box box = piece.box("i1");
    const Direction side = piece.side();
    const auto factor = factors.find(piece.text("name"));
    if (factor == factors.end()) continue;
    box.for_each(source.lattice,
                 [&](int cell) { multipliers.multiply(source.lattice, cell, side, factor->second); });
  }
}

void FaceMultipliers::take_from(CellArrays& arrays) {
  for (int side = 0; side < 6; ++side) {
    const std::string name = multiplier_name(side);
    if (!arrays.has(name)) continue;
    const std::vector<double> factors = arrays.take(name);
    std::vector<double>& values = values_[side / 2][side % 2];
    values.resize(factors.size(), 1);
    for (int cell = 0; cell < std::ssize(values); ++cell) {
      if (factors[cell] >= 0 && factors[cell] <= greatest_multiplier) {
        values[cell] *= factors[cell];
      } else {
        out_of_range_.push_back({side, cell, factors[cell]});
      }
    }
  }
}

void FaceMultipliers::check(const CellArrays& arrays, const Conductors& rock) const {
  for (const auto& [side, cell, value] : out_of_range_) {
    if (rock.active(cell)) arrays.check(multiplier_name(side), cell, value, 0, greatest_multiplier);
  }
}

Joining joining_of(const Source& source, const Mesh& mesh) {
  const auto has = [&](const char* name) { return source.find(name) != nullptr; };
  if (has("OLDTRAN") || !mesh.radii().empty() || !mesh.fits_pillars()) return Joining::along_layers;
  if (mesh.has_pillars() || has("NEWTRAN")) return Joining::by_overlap;
  // Without non-neighbour connections, stepped blocks would lose the faces that overlap gives them.
  return has("NONNC") ? Joining::along_layers : Joining::by_overlap_or_layers;
}

void FaceMultipliers::multiply(const Lattice& lattice, int cell, Direction side, double factor) {
  std::vector<double>& values = values_[side.axis][side.forwards];
  values.resize(lattice.size(), 1);
  values[cell] *= factor;
}

void read_faces(Source& source, CellArrays& arrays, const GridCells& cells, FaceMultipliers multipliers,
                const std::vector<AquiferCell>& aquifer_cells, Grid& grid) {
  const Mesh& mesh = *cells.mesh;
  const auto has = [&](const char* name) { return source.find(name) != nullptr; };
  std::optional<FluxScheme> scheme;
  if (FluxScheme::is_needed(source, arrays, mesh)) scheme.emplace(source, arrays, cells);
  std::vector<Link> links =
      mesh.polyhedra() != nullptr ? scheme->links() : link_lattice(source, cells, multipliers, scheme);
  add_given_links(source, cells, links);
  RegionMultipliers between_regions(source, arrays);
  between_regions.apply(links, false);
  if (mesh.polyhedra() == nullptr) edit_neighbours(source, arrays, cells, links);
  if (has("NONNC")) {
    std::erase_if(links, [&](const Link& link) {
      return mesh.axis_between(std::min(link.first, link.second), std::max(link.first, link.second)) < 0;
    });
  }
  if (!aquifer_cells.empty()) {
    std::vector<bool> is_aquifer(mesh.size());
    for (const AquiferCell& aquifer : aquifer_cells) is_aquifer[aquifer.cell] = true;
    std::erase_if(links, [&](const Link& link) {
      return link.axis >= 0 && (is_aquifer[link.first] || is_aquifer[link.second]);
    });
  }
  for (const Link& link : links) require_known(arrays, cells.rock, link);
  std::vector<Link> to_aquifers = link_aquifers(source, cells, aquifer_cells);
  between_regions.apply(to_aquifers, true);
  between_regions.note_idle_records(source);
  links.insert(links.end(), to_aquifers.begin(), to_aquifers.end());
  if (mesh.half() != nullptr) link_matrix_and_fractures(source, arrays, cells, links);

  std::vector<Face>& faces = grid.faces = merge_links(links, cells);
  edit_other_faces(source, cells, faces);
  std::erase_if(faces, [](const Face& face) { return !(face.transmissibility > 0); });
  if (scheme) scheme->complete(grid);
}

}  // namespace fluvia::reservoir
