#include "reservoir/output/eclipse_files.hpp"

#include <algorithm>

#include "reservoir/output/cell_fields.hpp"
#include "reservoir/output/eclipse_headers.hpp"

namespace fluvia::reservoir {
namespace {

using formats::EclipseFile;

/// The faces by axis and first cell, and those that join no neighbours, within one grid.
struct SortedFaces {
  std::array<std::vector<float>, 3> along;
  std::vector<int> first;
  std::vector<int> second;
  std::vector<float> others;
};

SortedFaces sort_faces(const Case& model, const GridPart& part) {
  const Grid& grid = model.grid;
  const std::vector<int> addresses = grid.addresses();
  const std::vector<int>& active = part.active();
  SortedFaces sorted;
  for (std::vector<float>& values : sorted.along) values.resize(active.size());
  for (const Face& face : grid.faces) {
    const auto [first_grid, first] = grid.locate(std::min(addresses[face.first], addresses[face.second]));
    const auto [second_grid, second] = grid.locate(std::max(addresses[face.first], addresses[face.second]));
    if (first_grid != part.number() || second_grid != part.number()) continue;
    const auto value = static_cast<float>(face.transmissibility / model.reporting.units.transmissibility());
    if (const int axis = part.mesh().axis_between(first, second); axis >= 0) {
      sorted
          .along[axis][grid.local_grids.empty() ? face.first
                                                : std::ranges::lower_bound(active, first) - active.begin()] =
          value;
    } else if (part.number() < 0) {
      sorted.first.push_back(first + 1);
      sorted.second.push_back(second + 1);
      sorted.others.push_back(value);
    }
  }
  return sorted;
}

void write_map(EclipseFile& file, const Reporting& reporting) {
  file.integers("FILEHEAD", std::array<int, 100>{3, 2007, 0, 0, 0, 0, reporting.mesh->has_pillars() ? 0 : 1});
  if (!reporting.map_units.empty()) file.texts("MAPUNITS", std::array{reporting.map_units.substr(0, 8)});
  if (!reporting.map_axes.empty()) file.reals("MAPAXES", single(reporting.map_axes));
  file.texts("GRIDUNIT", std::array<std::string, 2>{
                             std::array{"METRES", "FEET", "CM"}[system_code(reporting.units) - 1], ""});
}

void write_geometry(EclipseFile& file, const Case& model, const GridPart& part) {
  const Mesh& mesh = part.mesh();
  const bool is_local = part.number() >= 0;
  if (is_local) {
    file.texts("LGR", std::array{part.local().name.substr(0, 8)});
    file.texts("LGRPARNT", std::array{std::string()});
  }
  std::array<int, 100> head{1, mesh.dimensions[0], mesh.dimensions[1], mesh.dimensions[2], part.number() + 1};
  head[24] = 1;  // One reservoir.
  file.integers("GRIDHEAD", head);
  if (mesh.polyhedra() == nullptr) {  // The format has no other shapes.
    file.reals("COORD", single(mesh.pillars(), model.reporting.units.length));
    file.reals("ZCORN", single(mesh.corner_depths(), model.reporting.units.length));
  }
  std::vector<int> active(mesh.size());
  for (const int cell : part.active()) active[cell] = 1;
  file.integers("ACTNUM", active);
  if (is_local) {
    std::vector<int> hosts = part.local().hosts;
    for (int& host : hosts) ++host;
    file.integers("HOSTNUM", hosts);
  }
  file.integers("ENDGRID", {});
  if (is_local) file.integers("ENDLGR", {});
}

void write_static_properties(EclipseFile& file, const Case& model, const GridPart& part,
                             const SortedFaces& faces, const std::vector<formats::VtkArray>& more) {
  const Mesh& mesh = part.mesh();
  const std::vector<int>& active = part.active();
  write_headers(file, model, part, 0);
  for (const formats::VtkArray& field : static_fields(model)) {
    std::vector<float> values = single(part.values(field.name, field.values));
    // This array alone covers the inactive cells too.
    if (field.name == "PORV") {
      std::vector<float> all(mesh.size());
      for (std::size_t cell = 0; cell < active.size(); ++cell) all[active[cell]] = values[cell];
      values = std::move(all);
    }
    file.reals(field.name, values);
  }
  for (const formats::VtkArray& field : more)
    file.reals(field.name, single(part.values(field.name, field.values)));
  std::array<std::vector<double>, 3> sizes;
  for (const int cell : active) {
    const CellShape shape = mesh.shape(cell);
    for (int axis = 0; axis < 3; ++axis) sizes[axis].push_back(shape.size[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    file.reals(std::string("D") + "XYZ"[axis], single(sizes[axis], model.reporting.units.length));
    file.reals(std::string("TRAN") + "XYZ"[axis], faces.along[axis]);
  }
  for (const auto& [name, numbers] : region_fields(model)) {
    const std::vector<double> own = part.values(name, {numbers.begin(), numbers.end()});
    file.integers(name, std::vector<int>(own.begin(), own.end()));
  }
  if (!faces.others.empty()) file.reals("TRANNNC", faces.others);
}

/// A vector of a local grid has that grid's name, and its cell's place there.
void write_local_owners(EclipseFile& file, const Case& model, const Summary& summary) {
  std::vector<std::string> grids;
  std::array<std::vector<int>, 3> places;
  for (const SummaryVector& vector : summary.vectors()) {
    const LocalGrid* const local =
        vector.local_grid < 0 ? nullptr : &model.grid.local_grids[vector.local_grid];
    grids.push_back(local == nullptr ? "" : local->name);
    const bool has_cell = local != nullptr && vector.number > 0;
    for (int axis = 0; axis < 3; ++axis)
      places[axis].push_back(
          has_cell ? local->mesh->position(model.grid.locate(vector.number - 1).second)[axis] + 1 : 0);
  }
  file.texts("LGRS", grids);
  for (int axis = 0; axis < 3; ++axis) file.integers(std::string("NUML") + "XYZ"[axis], places[axis]);
}

}  // namespace

void write_grid_files(run::Folder& folder, const std::string& name, const Case& model,
                      const std::vector<formats::VtkArray>& more) {
  EclipseFile geometry(folder.file(name + ".EGRID"));
  EclipseFile properties(folder.file(name + ".INIT"));
  write_map(geometry, model.reporting);
  SortedFaces of_main_grid;
  for (const GridPart& part : GridPart::all_of(model)) {
    SortedFaces faces = sort_faces(model, part);
    write_geometry(geometry, model, part);
    write_static_properties(properties, model, part, faces, more);
    if (part.number() < 0) of_main_grid = std::move(faces);
  }
  if (!of_main_grid.first.empty()) {
    geometry.integers("NNCHEAD", std::array<int, 10>{static_cast<int>(of_main_grid.first.size())});
    geometry.integers("NNC1", of_main_grid.first);
    geometry.integers("NNC2", of_main_grid.second);
  }
  if (!model.grid.local_grids.empty()) properties.message("LGRSGONE");
  geometry.flush();
  properties.flush();
}

void write_summary_index(const std::filesystem::path& path, const Case& model, const Summary& summary) {
  std::vector<std::string> mnemonics;
  std::vector<std::string> names;
  std::vector<std::string> unit_names;
  std::vector<int> numbers;
  for (const SummaryVector& vector : summary.vectors()) {
    mnemonics.push_back(vector.mnemonic);
    names.push_back(vector.name.empty() ? ":+:+:+:+" : vector.name);
    numbers.push_back(vector.number);
    unit_names.push_back(vector.unit.name);
  }
  const auto [nx, ny, nz] = model.grid.dimensions;
  const Date start = Date{}.after(static_cast<double>(model.start));
  const auto [hour, minute, microseconds] = clock_time(start);
  const bool has_long_name =
      std::ranges::any_of(names, [](const std::string& name) { return name.size() > 8; });
  EclipseFile file(path);
  file.integers("INTEHEAD", std::array{system_code(model.reporting.units), 100});
  file.texts("RESTART", std::vector<std::string>(9));
  file.integers("DIMENS", std::array{static_cast<int>(mnemonics.size()), nx, ny, nz, 0, 0});
  file.texts("KEYWORDS", mnemonics);
  file.texts(has_long_name ? "NAMES" : "WGNAMES", names);
  file.integers("NUMS", numbers);
  if (!model.grid.local_grids.empty()) write_local_owners(file, model, summary);
  file.texts("UNITS", unit_names);
  file.integers("STARTDAT", std::array{start.day, start.month, start.year, hour, minute, microseconds});
  file.flush();
}

void append_summary(EclipseFile& file, int step, const std::vector<double>& values) {
  file.integers("SEQHDR", std::array{step});
  file.integers("MINISTEP", std::array{step - 1});
  file.reals("PARAMS", single(values));
  file.flush();
}

}  // namespace fluvia::reservoir
