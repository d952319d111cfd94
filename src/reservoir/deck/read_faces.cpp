#include "reservoir/deck/read_faces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/deck/flux_scheme.hpp"
#include "reservoir/deck/items.hpp"
#include "reservoir/deck/read_fractures.hpp"

namespace fluvia::reservoir {
namespace {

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

Joining joining_of(const Source& source, const Mesh& mesh) {
  const auto has = [&](const char* name) { return source.find(name) != nullptr; };
  if (has("OLDTRAN") || !mesh.radii().empty() || !mesh.fits_pillars()) return Joining::along_layers;
  if (mesh.has_pillars() || has("NEWTRAN")) return Joining::by_overlap;
  // Without non-neighbour connections, stepped blocks would lose the faces that overlap gives them.
  return has("NONNC") ? Joining::along_layers : Joining::by_overlap_or_layers;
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
