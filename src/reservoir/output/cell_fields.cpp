#include "reservoir/output/cell_fields.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/model/polyhedra.hpp"
#include "reservoir/output/grid_part.hpp"
#include "reservoir/output/requested_fields.hpp"
#include "reservoir/summary/measures.hpp"

namespace fluvia::reservoir {
namespace {

formats::VtkArray scaled(const std::string& name, std::vector<double> values, double unit) {
  for (double& value : values) value /= unit;
  return {name, std::move(values)};
}

formats::VtkMesh vtk_polyhedra(const Case& model) {
  using enum formats::VtkCell;
  const Polyhedra& all = *model.reporting.mesh->polyhedra();
  formats::VtkMesh cells;
  for (const Point& point : all.points()) {
    const Point at = (1 / model.reporting.units.length) * point;
    cells.points.insert(cells.points.end(), {at.x, at.y, -at.z});
  }
  const std::map<std::size_t, formats::VtkCell> kinds{
      {4, tetrahedron}, {5, pyramid}, {6, wedge}, {8, hexahedron}};
  for (const int cell : model.grid.cartesian_index) {
    CellPoints points = all.points_of(cell);
    if (all.is_fracture(cell)) {
      cells.add_cell(points.size() == 3 ? triangle : quadrilateral, points);
      continue;
    }
    // In VTK the first face turns anticlockwise as the rest of the cell sees it, but for a wedge. Depth
    // mirrors that.
    const auto from_first = [&](int point) { return all.points()[point] - all.points()[points[0]]; };
    const bool is_anticlockwise =
        dot(cross(from_first(points[1]), from_first(points[2])), from_first(points.back())) < 0;
    const formats::VtkCell kind = kinds.at(points.size());
    const std::ptrdiff_t base = kind == tetrahedron || kind == wedge ? 3 : 4;
    for (std::ptrdiff_t first = 0; is_anticlockwise == (kind == wedge) && first + base <= std::ssize(points);
         first += base)
      std::reverse(points.begin() + first, points.begin() + first + base);
    cells.add_cell(kind, points);
  }
  return cells;
}

}  // namespace

std::vector<formats::VtkArray> solution_fields(const Case& model, const Readings& results) {
  const units::System& unit = model.reporting.units;
  std::vector<formats::VtkArray> fields;
  const auto add = [&](bool is_present, const std::string& name, CellField field, double size) {
    if (is_present) fields.push_back(scaled(name, results.cell_values(field, {}), size));
  };
  add(true, "PRESSURE", CellField::pressure, unit.pressure);
  add(model.phases[water], "SWAT", CellField::water_saturation, 1);
  add(model.phases[gas], "SGAS", CellField::gas_saturation, 1);
  add(model.dissolved_gas, "RS", CellField::dissolved_gas, unit.gas_oil_ratio());
  add(model.vaporised_oil, "RV", CellField::vaporised_oil, unit.oil_gas_ratio());
  add(model.storage && model.storage->dissolves, "RSW", CellField::dissolved_gas, unit.gas_oil_ratio());
  add(model.storage && model.storage->vaporises, "RVW", CellField::vaporised_oil, unit.oil_gas_ratio());
  for (int slot = 0; slot < std::ssize(model.modules); ++slot) {
    const Module& module = model.modules[slot];
    const double size = result_unit(measure_of(module), unit).size;
    add(true, module.field_name, field_of_module(slot), size);
    for (const Module::Shown& shown : module.shown)
      add(true, shown.field_name, field_of_module_property(model.first_property_of(slot) + shown.property),
          shown.is_concentration ? size : 1);
  }
  const bool has_hysteresis = model.properties.hysteresis.has_value();
  const bool hinders = (model.dissolved_gas && model.capacity.hinders_dissolution) ||
                       (model.vaporised_oil && model.capacity.hinders_vaporisation);
  add(model.phases[oil] && (has_hysteresis || hinders), "SOMAX", CellField::peak_oil, 1);
  add(model.phases[gas] && has_hysteresis, "SGMAX", CellField::peak_gas, 1);
  for (const RequestedField& field : requested_fields(model))
    fields.push_back(scaled(field.name, field.values(results), result_unit(field.measure, unit).size));
  if (model.thermal) {
    std::vector<double> temperatures = results.cell_values(CellField::temperature, {});
    for (double& temperature : temperatures) temperature -= unit.kelvin(0);
    fields.push_back(scaled("TEMP", temperatures, unit.degree()));
  }
  for (int tracer = 0; tracer < std::ssize(model.tracers); ++tracer) {
    fields.push_back({(model.tracers[tracer].name + "F").substr(0, 8), results.tracer_values(tracer)});
  }
  if (!model.composition) return fields;
  std::vector<double> last(model.grid.cell_count(), 1);
  const int count = static_cast<int>(model.composition->components.size());
  for (int i = 0; i < count; ++i) {
    const std::vector<double> fractions = i + 1 < count ? results.overall_fractions(i) : last;
    for (std::size_t cell = 0; cell < last.size(); ++cell) last[cell] -= fractions[cell];
    fields.push_back({"ZMF" + std::to_string(i + 1), fractions});
  }
  return fields;
}

std::vector<formats::VtkArray> static_fields(const Case& model) {
  const units::System& unit = model.reporting.units;
  std::vector<formats::VtkArray> fields;
  fields.push_back(scaled("PORV", model.grid.pore_volume, unit.reservoir_volume));
  fields.push_back(scaled("DEPTH", model.grid.depth, unit.length));
  for (const auto& [name, values] : model.reporting.rock)
    fields.push_back({name, {values.begin(), values.end()}});
  return fields;
}

std::vector<std::pair<std::string, std::vector<int>>> region_fields(const Case& model) {
  const Regions& regions = model.regions;
  std::vector<std::pair<std::string, std::vector<int>>> fields{{"PVTNUM", regions.pvt},
                                                               {"SATNUM", regions.saturation},
                                                               {"EQLNUM", regions.equilibration},
                                                               {"FIPNUM", regions.fluid_in_place}};
  if (model.properties.hysteresis) fields.emplace_back("IMBNUM", regions.imbibition);
  for (auto& field : fields) {
    for (int& number : field.second) ++number;
  }
  return fields;
}

std::vector<formats::VtkArray> index_fields(const Case& model) {
  std::vector<formats::VtkArray> fields{{"I", {}}, {"J", {}}, {"K", {}}};
  if (model.reporting.mesh->polyhedra() != nullptr) fields.resize(1);
  for (const int cell : model.grid.cartesian_index) {
    const auto position = model.reporting.mesh->position(cell);
    for (std::size_t axis = 0; axis < fields.size(); ++axis)
      fields[axis].values.push_back(position[axis] + 1);
  }
  return fields;
}

run::Fields on_whole_grid(const Case& model, const std::vector<formats::VtkArray>& fields) {
  const auto [nx, ny, nz] = model.grid.dimensions;
  const GridPart main(model, -1);
  run::Fields whole;
  for (const formats::VtkArray& field : fields) {
    NumberArray array{.values = std::vector<double>(std::size_t{1} * nx * ny * nz, NAN),
                      .shape = {nz, ny, nx}};
    const std::vector<double> values = main.values(field.name, field.values);
    for (std::size_t cell = 0; cell < values.size(); ++cell) array.values[main.active()[cell]] = values[cell];
    whole.emplace_back(field.name, std::move(array));
  }
  return whole;
}

std::map<std::string, std::string> field_units(const Case& model) {
  const units::System& system = model.reporting.units;
  const auto unit = [&](Measure measure) { return result_unit(measure, system).name; };
  const std::string length = unit(Measure::length);
  std::map<std::string, std::string> names{{"length", length},
                                           {"DEPTH", length},
                                           {"PORV", unit(Measure::reservoir_volume)},
                                           {"PERMX", "MD"},
                                           {"PERMY", "MD"},
                                           {"PERMZ", "MD"},
                                           {"PRESSURE", unit(Measure::pressure)},
                                           {"RS", unit(Measure::gas_oil_ratio)},
                                           {"RSW", unit(Measure::gas_oil_ratio)},
                                           {"RV", unit(Measure::oil_gas_ratio)},
                                           {"RVW", unit(Measure::oil_gas_ratio)},
                                           {"TEMP", unit(Measure::temperature)}};
  for (const Module& module : model.modules) {
    names[module.field_name] = unit(measure_of(module));
    for (const Module::Shown& shown : module.shown) {
      if (shown.is_concentration) names[shown.field_name] = names[module.field_name];
    }
  }
  for (const RequestedField& field : requested_fields(model)) names[field.name] = unit(field.measure);
  return names;
}

formats::VtkMesh vtk_cells(const Case& model) {
  if (model.reporting.mesh->polyhedra() != nullptr) return vtk_polyhedra(model);
  const Mesh& mesh = *model.reporting.mesh;
  const double length = model.reporting.units.length;
  const int row = mesh.dimensions[0] + 1;
  // Cells come layer by layer, so a corner that is shared is among the last few on its pillar.
  std::vector<std::array<int, 8>> recent(static_cast<std::size_t>(row) * (mesh.dimensions[1] + 1),
                                         {-1, -1, -1, -1, -1, -1, -1, -1});
  formats::VtkMesh cells;
  for (const int address : model.grid.addresses()) {
    const auto [local_grid, cell] = model.grid.locate(address);
    const auto [i, j, k] = mesh.position(local_grid < 0 ? cell : 0);
    const Corners corners = (local_grid < 0 ? mesh : *model.grid.local_grids[local_grid].mesh).corners(cell);
    std::array<int, 8> points{};
    for (int corner = 0; corner < 8; ++corner) {
      const Point at = (1 / length) * corners[corner];
      std::array<int, 8> unshared{-1, -1, -1, -1, -1, -1, -1, -1};
      std::array<int, 8>& known =
          local_grid < 0 ? recent[i + (corner & 1) + row * (j + (corner >> 1 & 1))] : unshared;
      const auto same = std::ranges::find_if(
          known, [&](int point) { return point >= 0 && cells.points[std::size_t{3} * point + 2] == -at.z; });
      if (same != known.end()) {
        points[corner] = *same;
        continue;
      }
      std::shift_right(known.begin(), known.end(), 1);
      known[0] = points[corner] = static_cast<int>(cells.points.size() / 3);
      cells.points.insert(cells.points.end(), {at.x, at.y, -at.z});
    }
    // VTK wants the lower face first, anticlockwise from above.
    const bool anticlockwise = cross(corners[3] - corners[0], corners[2] - corners[1]).z > 0;
    const int second = anticlockwise ? 1 : 2;
    const int fourth = 3 - second;
    cells.add_cell(formats::VtkCell::hexahedron,
                   std::array{points[4], points[4 + second], points[7], points[4 + fourth], points[0],
                              points[second], points[3], points[fourth]});
  }
  return cells;
}

}  // namespace fluvia::reservoir
