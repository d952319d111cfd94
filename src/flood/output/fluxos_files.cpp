#include "flood/output/fluxos_files.hpp"

#include <fmt/core.h>

#include "flood/output/maps.hpp"
#include "formats/csv_writer.hpp"

namespace fluvia::flood {
namespace {

struct Frame {
  const Case& model;
  std::vector<double> depth, u, v, wet_time, concentration, infiltrated;

  bool infiltrates() const { return model.infiltration.law != InfiltrationLaw::none; }
  bool wet(int cell) const { return depth[cell] > dry_depth<double>(); }
  double solute(int cell) const { return concentration.empty() ? -1 : wet(cell) ? concentration[cell] : 0; }
  double wet_hours(int cell) const { return wet_time[cell] / 3600; }

  double shear_velocity(int cell) const {
    if (!wet(cell)) return 0;
    return model.manning[cell] * std::hypot(u[cell], v[cell]) *
           std::sqrt(model.gravity / std::cbrt(depth[cell]));
  }

  /// The mean over the next second.
  double infiltration_rate(int cell) const {
    const auto soil = model.infiltration.soils.find(static_cast<int>(model.infiltration.ids[cell]));
    if (soil == model.infiltration.soils.end() || !wet(cell)) return 0;
    const auto [a, b, c] = soil->second;
    return model.infiltration.law == InfiltrationLaw::horton
               ? horton_capacity(a, b, c, wet_time[cell], 1.0)
               : green_ampt_capacity(a, b, infiltrated[cell], 1.0);
  }

  /// The mean of the unit discharges on the two sides of a face of a raster.
  double through(const Face& face, const std::vector<double>& velocity) const {
    const int other = model.terrain.beyond(face);
    if (other < 0 || !model.terrain.active(other)) return 0;
    return (depth[face.cell] * velocity[face.cell] + depth[other] * velocity[other]) / 2;
  }
};

/// In this table "x" and "e" run to the north.
void write_table(const std::filesystem::path& file, const Frame& frame) {
  std::vector<std::string> columns = {"irow [-]",
                                      "icol [-]",
                                      "Xcoord",
                                      "Ycoord",
                                      "z [m]",
                                      "h [m]",
                                      "ux [m/s]",
                                      "uy [m/s]",
                                      "qx * dxy [m3/sec]",
                                      "qy * dxy [m3/sec]",
                                      "us [m/s]",
                                      "conc_SW [mg/l]",
                                      "fe_1 [m2/s]",
                                      "fn_1 [m2/s]",
                                      "twetimetracer [sec]"};
  if (frame.infiltrates()) columns.emplace_back("soil_infil_rate [m/s]");
  formats::CsvWriter table(file, columns);
  const Terrain& terrain = frame.model.terrain;
  const formats::RasterGrid& grid = *terrain.grid;
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    const double depth = frame.depth[cell];
    if (!(depth > frame.model.output.flooded_depth)) continue;
    const int row = cell / grid.columns + 1;
    const int column = cell % grid.columns + 1;
    table.integer(row).integer(column);
    for (const double value :
         {grid.west + column * grid.dx, grid.south + row * grid.dy, terrain.bed[cell] + depth, depth,
          frame.v[cell], frame.u[cell], depth * frame.v[cell] * grid.dx, depth * frame.u[cell] * grid.dy,
          frame.shear_velocity(cell), frame.solute(cell), frame.through({cell, 3}, frame.v),
          frame.through({cell, 1}, frame.u), frame.wet_hours(cell)}) {
      table.number(value);
    }
    if (frame.infiltrates()) table.number(frame.infiltration_rate(cell));
    table.end_row();
  }
  table.flush();
}

formats::VtkData cell_arrays(const Frame& frame) {
  const Terrain& terrain = frame.model.terrain;
  formats::VtkData data{{{"h"},
                         {"z"},
                         {"zb"},
                         {"velocity", {}, 3},
                         {"discharge", {}, 3},
                         {"us"},
                         {"conc_SW"},
                         {"twetimetracer"},
                         {"cell_area"}}};
  if (frame.infiltrates()) data.cells.insert(data.cells.end(), {{"soil_infil_rate"}, {"soil_type"}});
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    if (!terrain.active(cell)) continue;
    const auto [depth, u, v] = std::tuple(frame.depth[cell], frame.u[cell], frame.v[cell]);
    const std::array<double, 15> values = {depth,
                                           terrain.bed[cell] + depth,
                                           terrain.bed[cell],
                                           u,
                                           v,
                                           0,
                                           depth * u,
                                           depth * v,
                                           0,
                                           frame.shear_velocity(cell),
                                           frame.solute(cell),
                                           frame.wet_hours(cell),
                                           terrain.area(cell),
                                           frame.infiltration_rate(cell),
                                           frame.model.infiltration.ids[cell]};
    const double* next = values.data();
    for (formats::VtkArray& array : data.cells) {
      array.values.insert(array.values.end(), next, next + array.components);
      next += array.components;
    }
  }
  return data;
}

}  // namespace

FluxosWriter::FluxosWriter(const Case& model, const Solver& solver, run::Folder& folder, int kept_frames)
    : model_(model), solver_(solver), folder_(folder) {
  if (model.terrain.grid || !solver.ranks().root()) return;
  mesh_ = vtk_mesh(model.terrain);
  series_.emplace(folder_.file("timeseries.pvd"), kept_frames);
}

void FluxosWriter::write_frame() {
  const auto cells = [&](Quantity quantity) { return solver_.download(solver_.view(quantity)); };
  Frame frame{model_, cells(Quantity::depth), cells(Quantity::u), cells(Quantity::v),
              cells(Quantity::wet_time)};
  if (!model_.solutes.empty()) frame.concentration = solver_.download(solver_.concentration(0));
  if (frame.infiltrates()) frame.infiltrated = cells(Quantity::infiltrated);
  if (!solver_.ranks().root()) return;
  const std::string stem = fmt::format("{:.12g}", solver_.time());
  if (model_.terrain.grid) return write_table(folder_.file(stem + ".txt"), frame);
  formats::write_vtu(folder_.file(stem + ".vtu"), mesh_, cell_arrays(frame), formats::VtkEncoding::text);
  series_->add(solver_.time(), stem + ".vtu");
}

}  // namespace fluvia::flood
