#include "reservoir/deck/read_local_grids.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/memory.hpp"
#include "reservoir/deck/audit.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/read_faces.hpp"
#include "reservoir/discretise/grid/refinement.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::string_view local_arrays = "PORO NTG PERMX PERMY PERMZ";
constexpr std::string_view local_keywords =
    "CARFIN NXFIN NYFIN NZFIN HXFIN HYFIN HZFIN BOX ENDBOX EQUALS ADD MULTIPLY COPY MINVALUE MAXVALUE "
    "OPERATE";

/// How many cells each host has along an axis.
std::vector<double> cells_of_hosts(const Source& section, int axis, int hosts) {
  const int count = section.lattice.dimensions[axis];
  const Keyword* const given = section.find(fmt::format("N{}FIN", "XYZ"[axis]));
  if (given == nullptr) {
    if (count % hosts != 0) {
      section.find("CARFIN")->record().fail(
          fmt::format("its {} cells along {} are no multiple of its {} hosts; give N{}FIN", count,
                      "IJK"[axis], hosts, "XYZ"[axis]));
    }
    const int each = count / hosts;
    return std::vector<double>(hosts, each);
  }
  std::vector<double> counts = exact_numbers(*given, hosts, 1);
  const auto is_count = [](double value) { return value >= 1 && value == std::floor(value); };
  if (!std::ranges::all_of(counts, is_count) || std::reduce(counts.begin(), counts.end()) != count)
    given->fail(fmt::format("must give each host one cell or more, and {} in all", count));
  return counts;
}

std::vector<Slice> read_slices(const Source& section, const Box& box, int axis) {
  const int count = section.lattice.dimensions[axis];
  std::vector<double> ratios(count, NAN);
  const Keyword* const given = section.find(fmt::format("H{}FIN", "XYZ"[axis]));
  if (given != nullptr) {
    if (single_table(*given).size() != count) given->fail(fmt::format("needs {} values", count));
    ratios = single_table(*given).expand();
  }
  for (double& ratio : ratios) ratio = std::isnan(ratio) ? 1 : ratio;
  if (std::ranges::min(ratios) <= 0) given->fail("must have positive values");

  std::vector<Slice> slices;
  int host = box.low[axis];
  for (const double cells : cells_of_hosts(section, axis, box.high[axis] - box.low[axis] + 1)) {
    const std::span own = std::span(ratios).subspan(slices.size(), static_cast<std::size_t>(cells));
    const double whole = std::reduce(own.begin(), own.end());
    for (double edge = 0; const double ratio : own) {
      slices.push_back({.host = host, .from = edge, .to = edge + ratio / whole});
      edge = slices.back().to;
    }
    slices.back().to = 1;
    ++host;
  }
  return slices;
}

Refinement read_shape(const Source& source, Source& section, const Mesh& mesh) {
  const Record& record = section.find("CARFIN")->record();
  const Box box = Box::read(source, record, 2, Box::whole(source.lattice));
  record.ignore({11});
  record.accept(12, {"GLOBAL"});
  if (mesh.half() != nullptr || mesh.is_closed || !mesh.radii().empty() || !mesh.fits_pillars())
    record.fail(
        "the grid must have one porosity, and corner points or blocks whose widths depend on I or J alone");
  constexpr double most_cells = 1e8;
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    cells *= section.lattice.dimensions[axis] = record.integer(8 + axis);
    if (record.integer(8 + axis) < 1) record.fail(fmt::format("item {} must be positive", 8 + axis));
  }
  if (cells > most_cells) record.fail(fmt::format("a local grid has at most {} cells", most_cells));
  require_memory(cells * 64 * sizeof(double), fmt::format("a local grid of {} cells", cells), record.where());
  const Slicing slicing{read_slices(section, box, 0), read_slices(section, box, 1),
                        read_slices(section, box, 2)};
  return {.name = record.text(1),
          .where = record.where(),
          .slicing = slicing,
          .cells = slice_mesh(mesh, slicing)};
}

/// The cells start with their hosts' rock, which the section may change. Returns its arrays.
std::map<std::string, std::vector<double>> read_local_rock(Source& section, CellArrays& main,
                                                           const Refinement& local) {
  CellArrays arrays(section);
  for (const std::string& name : words(local_arrays)) {
    std::ranges::transform(local.cells.hosts, arrays[name].begin(),
                           [&values = main[name]](int host) { return values[host]; });
  }
  arrays.read(Section::grid);
  std::map<std::string, std::vector<double>> rock;
  for (const std::string& name : words(local_arrays)) {
    rock[name] = arrays.take(name);
    for (int cell = 0; cell < section.lattice.size(); ++cell) {
      if (rock[name][cell] < 0) arrays.check(name, cell, rock[name][cell], 0, 1e30);
    }
  }
  for (const std::string& name : CellArrays::known_names()) {
    if (arrays.has(name))
      section.find("CARFIN")->fail(fmt::format("may set {}, but not {}", local_arrays, name));
  }
  return rock;
}

/// Where the rock is the host's, the cells share its pore volume by their bulk volumes.
void fill_with_rock(Refinement& local, const std::map<std::string, std::vector<double>>& rock,
                    CellArrays& main, const GridCells& cells, const Case& model) {
  const Mesh& mesh = local.cells.mesh;
  std::map<int, double> bulk_volumes;
  for (int cell = 0; cell < mesh.size(); ++cell)
    bulk_volumes[local.cells.hosts[cell]] += mesh.shape(cell).volume;
  std::map<int, bool> has_cell;
  for (int cell = 0; cell < mesh.size(); ++cell) {
    const int host = local.cells.hosts[cell];
    double volume = 0;
    if (cells.rock.active(host)) {
      const double of_host = main["PORO"][host] * main["NTG"][host];
      const double change = of_host > 0 ? rock.at("PORO")[cell] * rock.at("NTG")[cell] / of_host : 1;
      volume = model.grid.pore_volume[cells.active_index[host]] * change * mesh.shape(cell).volume /
               bulk_volumes[host];
      has_cell[host] = has_cell[host] || volume > 0;
    }
    local.pore_volume.push_back(volume);
    local.rock.state.push_back(cells.rock.active(host) && !(volume > 0) ? CellState::inactive
                                                                        : cells.rock.state[host]);
    for (int axis = 0; axis < 3; ++axis)
      local.rock.permeability[axis].push_back(rock.at(fmt::format("PERM{}", "XYZ"[axis]))[cell] *
                                              model.reporting.units.permeability);
  }
  local.rock.net_to_gross = rock.at("NTG");
  for (const auto& [host, is_filled] : has_cell) {
    if (!is_filled)
      throw InputError(local.where,
                       fmt::format("CARFIN: no cell in the host {} has pore volume", cells.mesh->name(host)));
  }
}

/// Gives the new numbers to all that names cells of the coarse grid.
void renumber(const std::vector<int>& coarse_cells, GridCells& cells, Case& model) {
  const std::vector<int>& hosts = model.grid.cartesian_index;
  for (auto& [name, values] : model.reporting.rock) {
    const std::vector<float> coarse = std::exchange(values, {});
    for (const int host : hosts) values.push_back(coarse[cells.active_index[host]]);
  }
  for (int cell = model.grid.cell_count() - 1; cell >= 0; --cell) cells.active_index[hosts[cell]] = cell;
  for (NumericalAquifer& aquifer : model.numerical_aquifers) {
    for (int& cell : aquifer.cells) cell = cells.active_index[coarse_cells[cell]];
  }
}

}  // namespace

std::vector<Source> take_local_sections(Source& source) {
  std::vector<Source> sections;
  bool is_within = false;
  for (Keyword& keyword : std::exchange(source.keywords, {})) {
    const KeywordRow* const row = find_keyword_row(keyword.name, keyword.section);
    if (keyword.name == "CARFIN")
      sections.push_back({.file = source.file, .units = source.units, .waived = source.waived});
    is_within = keyword.name == "CARFIN" ||
                (is_within && keyword.name != "ENDFIN" && keyword.section == Section::grid);
    const bool is_read = row != nullptr && row->support != Support::harmless;
    if (!is_within && is_read && keyword.name.ends_with("FIN") && keyword.name != "ENDFIN")
      keyword.fail("belongs between CARFIN and ENDFIN");
    if (!is_within || !is_read) {
      source.keywords.push_back(std::move(keyword));
      continue;
    }
    if (std::ranges::count(words(local_keywords), keyword.name) +
            std::ranges::count(words(local_arrays), keyword.name) ==
        0)
      keyword.fail(
          "is not supported within a local grid; if it is meant for the main grid, ENDFIN must come before "
          "it");
    sections.back().keywords.push_back(std::move(keyword));
  }
  return sections;
}

void read_local_grids(Source& source, std::vector<Source>& sections, CellArrays& arrays, GridCells& cells,
                      Case& model) {
  std::vector<Refinement> refinements;
  std::vector<std::map<std::string, std::vector<double>>> rocks;
  cells.refined.resize(cells.mesh->size());
  for (Source& section : sections) {
    Audit audit(section);
    Refinement local = read_shape(source, section, *cells.mesh);
    if (std::ranges::count(refinements, local.name, &Refinement::name) > 0)
      throw InputError(local.where, "CARFIN: an earlier local grid has this name");
    rocks.push_back(read_local_rock(section, arrays, local));
    fill_with_rock(local, rocks.back(), arrays, cells, model);
    audit.add_unread_items();
    audit.enforce();
    for (const std::string& note : section.notes) source.note(note);
    for (const int host : local.cells.hosts) cells.refined[host] = true;
    cells.local_rock.push_back(local.rock);
    refinements.push_back(std::move(local));
  }
  const std::vector<int> coarse_cells = model.grid.cartesian_index;
  for (const NumericalAquifer& aquifer : model.numerical_aquifers) {
    if (std::ranges::any_of(aquifer.cells, [&](int cell) { return cells.is_refined(coarse_cells[cell]); }))
      source.find("AQUNUM")->fail("has a cell within a local grid");
  }

  refine(model.grid,
         {.mesh = *cells.mesh,
          .rock = cells.rock,
          .joining = joining_of(source, *cells.mesh),
          .pinch = read_pinch(source)},
         refinements);
  source.foresee_cells(model.grid.cell_count());
  renumber(coarse_cells, cells, model);
  for (std::size_t number = 0; number < rocks.size(); ++number) {
    const std::vector<int>& active = model.grid.local_grids[number].cells;
    for (const auto& [name, values] : rocks[number]) {
      for (std::size_t cell = 0; cell < active.size(); ++cell) {
        if (active[cell] >= 0 && !std::isnan(values[cell]))
          model.reporting.rock[name][active[cell]] = static_cast<float>(values[cell]);
      }
    }
  }
}

}  // namespace fluvia::reservoir
