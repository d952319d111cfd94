#include "flood/output/maps.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

namespace fluvia::flood {
namespace {

/// Seconds with as many digits as the end has, so that the files sort by time.
std::string time_label(double time, double end) {
  std::string label = fmt::format("{:.6f}", time);
  label.erase(label.find_last_not_of('0') + 1);
  const std::size_t digits = fmt::format("{:.0f}", std::floor(end)).size();
  label.insert(0, digits - std::min(digits, label.find('.')), '0');
  if (label.back() == '.') label.pop_back();
  return label + "s";
}

/// The name that an earlier frame takes when its run is extended to `end`.
std::string relabelled(const std::string& name, double end) {
  if (fnmatch("*_+([0-9.])s.@(tif|vtu)", name.c_str(), FNM_EXTMATCH) != 0) return name;
  const std::size_t label = name.rfind('_') + 1;
  return name.substr(0, label) + time_label(std::stod(name.substr(label)), end) +
         name.substr(name.rfind('.'));
}

formats::VtkMesh raster_mesh(const Terrain& terrain) {
  const formats::RasterGrid& grid = *terrain.grid;
  formats::VtkMesh mesh;
  std::vector<int> points(std::size_t(grid.columns + 1) * (grid.rows + 1), -1);
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    if (!terrain.active(cell)) continue;
    const auto corner = [&](int east, int north) {
      const int column = cell % grid.columns + east;
      const int row = cell / grid.columns + north;
      int& point = points[row * (grid.columns + 1) + column];
      if (point >= 0) return point;
      point = static_cast<int>(mesh.points.size() / 3);
      mesh.points.insert(mesh.points.end(),
                         {grid.west + column * grid.dx, grid.south + row * grid.dy, terrain.bed[cell]});
      return point;
    };
    mesh.add_cell(formats::VtkCell::quadrilateral,
                  std::array{corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)});
  }
  return mesh;
}

}  // namespace

formats::VtkMesh vtk_mesh(const Terrain& terrain) {
  if (terrain.grid) return raster_mesh(terrain);
  formats::VtkMesh mesh;
  for (std::size_t node = 0; node < terrain.mesh.nodes.size(); ++node) {
    const Point& at = terrain.mesh.nodes[node];
    mesh.points.insert(mesh.points.end(), {at.x, at.y, terrain.mesh.elevations[node]});
  }
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    if (terrain.active(cell)) mesh.add_cell(formats::VtkCell::triangle, terrain.mesh.corners[cell]);
  }
  return mesh;
}

std::vector<double> of_active_cells(const Terrain& terrain, const std::vector<double>& values) {
  std::vector<double> kept;
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    if (terrain.active(cell)) kept.push_back(values[cell]);
  }
  return kept;
}

MapWriter::MapWriter(const Case& model, const Solver& solver, run::Folder& folder, int kept_frames)
    : model_(model), solver_(solver), folder_(folder) {
  if (!solver.ranks().root()) return;
  if (model.terrain.grid) {
    grid_ = *model.terrain.grid;
  } else if (model.output.geotiff) {
    rasterize_mesh();
  }
  if (model.output.vtk) mesh_ = vtk_mesh(model.terrain);
  if (model.output.vtk || kept_frames > 0) series_.emplace(folder_.file("flood.pvd"), kept_frames);
  const auto relabel = [&](const std::string& name) { return relabelled(name, model.end); };
  folder_.rename(relabel);
  if (series_) series_->rename_frames(relabel);
}

void MapWriter::rasterize_mesh() {
  const Terrain& terrain = model_.terrain;
  const Extent extent = terrain.extent();
  const Point size = extent.high - extent.low;
  double spacing = model_.output.cell_size;
  if (spacing == 0) {
    constexpr double most_pixels_for_a_cell = 16;
    std::vector<double> areas(terrain.cells());
    for (int cell = 0; cell < terrain.cells(); ++cell) areas[cell] = terrain.area(cell);
    const auto median = areas.begin() + terrain.cells() / 2;
    std::ranges::nth_element(areas, median);
    spacing = std::sqrt(std::max(*median, size.x * size.y / (most_pixels_for_a_cell * terrain.cells())));
  }
  const auto count = [&](double length) { return static_cast<int>(std::ceil(length / spacing)); };
  grid_ = {count(size.x), count(size.y), extent.low.x, extent.low.y, spacing, spacing};
  pixel_cells_.assign(grid_.cells(), -1);
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    Extent box;
    for (const int node : terrain.mesh.corners[cell]) box.include(terrain.mesh.nodes[node] - extent.low);
    for (int row = static_cast<int>(box.low.y / spacing); row < count(box.high.y); ++row) {
      for (int column = static_cast<int>(box.low.x / spacing); column < count(box.high.x); ++column) {
        const Point centre{grid_.west + (column + 0.5) * spacing, grid_.south + (row + 0.5) * spacing};
        if (terrain.mesh.holds(cell, centre)) pixel_cells_[row * grid_.columns + column] = cell;
      }
    }
  }
}

void MapWriter::add(const std::string& name, const std::string& ending, const std::vector<double>& values,
                    const std::string& unit) {
  if (!solver_.ranks().root()) return;
  const Terrain& terrain = model_.terrain;
  if (model_.output.vtk) data_.cells.push_back({name, of_active_cells(terrain, values)});
  if (!model_.output.geotiff) return;
  std::vector<double> pixels;
  for (const int cell : pixel_cells_) pixels.push_back(cell < 0 ? NAN : values[cell]);
  formats::write_geotiff(folder_.file(name + ending + ".tif"), grid_, terrain.coordinates,
                         terrain.grid ? values : pixels, unit);
}

void MapWriter::write_vtk(const std::string& file) {
  data_.cells.push_back({"bed", of_active_cells(model_.terrain, model_.terrain.bed)});
  formats::write_vtu(folder_.file(file), mesh_, std::exchange(data_, {}));
}

void MapWriter::write_frame() {
  if (!model_.output.geotiff && !model_.output.vtk) return;
  const Terrain& terrain = model_.terrain;
  const std::string ending = "_" + time_label(solver_.time(), model_.end);
  const std::vector<double> depth = solver_.download(solver_.view(Quantity::depth));
  const auto where_flooded = [&](std::vector<double> values) {
    for (int cell = 0; cell < std::ssize(depth); ++cell) {
      if (!(depth[cell] > model_.output.flooded_depth)) values[cell] = NAN;
    }
    return values;
  };
  add("depth", ending, depth, "m");
  std::vector<double> values(depth.size());
  std::ranges::transform(depth, terrain.bed, values.begin(), std::plus());
  add("level", ending, where_flooded(std::move(values)), "m");
  values = solver_.download(solver_.view(Quantity::u));
  {
    const std::vector<double> v = solver_.download(solver_.view(Quantity::v));
    formats::VtkArray velocity{"velocity", {}, 3};
    for (int cell = 0; cell < std::ssize(depth); ++cell) {
      if (model_.output.vtk && terrain.active(cell)) {
        velocity.values.insert(velocity.values.end(), {values[cell], v[cell], 0});
      }
      values[cell] = std::sqrt(square(values[cell]) + square(v[cell]));
    }
    if (writes_vtk()) data_.cells.push_back(std::move(velocity));
  }
  add("speed", ending, where_flooded(std::move(values)), "m/s");
  for (int s = 0; s < std::ssize(model_.solutes); ++s) {
    add("concentration_" + model_.solutes[s].name, ending,
        where_flooded(solver_.download(solver_.concentration(s))), "");
  }
  if (!writes_vtk()) return;
  const std::string file = "flood" + ending + ".vtu";
  write_vtk(file);
  series_->add(solver_.time(), file);
}

void MapWriter::write_maxima() {
  if (!model_.output.geotiff && !model_.output.vtk) return;
  const auto record = [&](Quantity quantity) { return solver_.download(solver_.view(quantity)); };
  add("max_depth", "", record(Quantity::max_depth), "m");
  add("max_speed", "", record(Quantity::max_speed), "m/s");
  add("max_hazard", "", record(Quantity::max_hazard), "m2/s");
  std::vector<double> arrival = record(Quantity::arrival);
  std::ranges::replace(arrival, -1.0, NAN);
  add("arrival_time", "", arrival, "s");
  if (model_.infiltration.law != InfiltrationLaw::none)
    add("infiltrated", "", record(Quantity::infiltrated), "m");
  if (writes_vtk()) write_vtk("maxima.vtu");
}

}  // namespace fluvia::flood
