#include "flood/output/maps.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "flood/output/units.hpp"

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
  const auto width = static_cast<int>(values.size() / terrain.cells());
  std::vector<double> kept;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (terrain.active(static_cast<int>(k / width))) kept.push_back(values[k]);
  }
  return kept;
}

MapWriter::MapWriter(const Case& model, run::Folder& folder, int kept_frames, bool exact)
    : model_(model), folder_(folder), exact_(exact) {
  if (model.ground().grid) {
    grid_ = *model.ground().grid;
  } else if (model.output.geotiff) {
    rasterize_mesh();
  }
  if (model.output.vtk) mesh_ = vtk_mesh(model.ground());
  if (model.output.vtk || kept_frames > 0) series_.emplace(folder_.file("flood.pvd"), kept_frames);
  const auto relabel = [&](const std::string& name) { return relabelled(name, model.end); };
  folder_.rename(relabel);
  if (series_) series_->rename_frames(relabel);
}

void MapWriter::rasterize_mesh() {
  const Terrain& terrain = model_.ground();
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

void MapWriter::write(const Maps& maps, const std::string& ending, const std::string& vtk_file) {
  const Terrain& terrain = model_.ground();
  std::map<std::string, std::string> units = result_units();
  formats::VtkData data;
  maps([&](const std::string& name, const std::vector<double>& values) {
    const auto components = static_cast<int>(values.size() / terrain.cells());
    if (model_.output.vtk) data.cells.push_back({name, of_active_cells(terrain, values), components});
    if (!model_.output.geotiff || components > 1) return;
    std::vector<double> pixels;
    for (const int cell : pixel_cells_) pixels.push_back(cell < 0 ? NAN : values[cell]);
    formats::write_geotiff(folder_.file(name + ending + ".tif"), grid_, terrain.coordinates,
                           terrain.grid ? values : pixels, units[name],
                           {.exact = exact_, .cloud_optimised = ending.empty()});
  });
  if (!model_.output.vtk) return;
  data.cells.push_back({"bed", of_active_cells(terrain, terrain.bed)});
  formats::write_vtu(folder_.file(vtk_file), mesh_, data);
}

void MapWriter::write_frame(double time, const Maps& maps) {
  const std::string ending = "_" + time_label(time, model_.end);
  const std::string vtk_file = "flood" + ending + ".vtu";
  write(maps, ending, vtk_file);
  if (model_.output.vtk) series_->add(time, vtk_file);
}

void MapWriter::write_maxima(const Maps& maps) { write(maps, "", "maxima.vtu"); }

}  // namespace fluvia::flood
