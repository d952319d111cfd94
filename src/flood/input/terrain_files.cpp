#include "flood/input/terrain_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/memory.hpp"
#include "flood/input/crests.hpp"
#include "flood/input/fill_values.hpp"
#include "flood/input/maps.hpp"
#include "flood/input/metric_frame.hpp"
#include "flood/input/raster_units.hpp"
#include "flood/input/triangle_mesh.hpp"

namespace fluvia::flood {
namespace {

using std::filesystem::path;

/// Turns heights into metres. `named` is the unit that their file names; without one they are in the unit of
/// their coordinate system, as maps in feet nearly always have it.
void convert_heights(std::vector<double>& heights, std::optional<double> named,
                     const formats::CoordinateSystem& system, const path& file, Case& model) {
  if (!named) named = system.metres_per_height_unit;
  const double metres = named.value_or(system.in_degrees ? 1 : system.metres_per_unit);
  model.terrain.frame.height_unit = metres;
  if (metres == 1) return;
  for (double& z : heights) z *= metres;
  model.notes.push_back(fmt::format(
      "{}: elevations are converted to metres from units of {:.7g} m{}", file.string(), metres,
      named ? "" : ", those of its coordinates; if they have another, give terrain.elevation_unit"));
}

formats::Raster in_metres(formats::Raster raster, const path& file, const TerrainOptions& options,
                          Case& model) {
  const Location where{file.string()};
  std::optional<double> unit = options.height_unit;
  if (!unit && !raster.unit.empty()) unit = conversion_factor(raster, {.measure = FieldRules::height}, where);
  if (!raster.coordinates.known()) raster.coordinates = options.coordinates;
  convert_heights(raster.values, unit, raster.coordinates, file, model);
  refuse_fill_values(raster.values, model.terrain.frame.height_unit, where);
  check_cliffs(raster, model.terrain.frame.height_unit, where, model.notes);
  if (!raster.coordinates.known())
    check_not_degrees(extent_of(raster.grid), raster.grid.dx, raster.values, where, model.notes);
  return raster;
}

/// Chooses the system that the terrain is solved in. `extent` is in the system `given`, that of the case.
void choose_frame(const formats::CoordinateSystem& given, const Extent& extent, Terrain& terrain) {
  terrain.coordinates = metric_system(given, extent);
  terrain.frame.coordinates = given;
  terrain.frame.to_terrain = {given, terrain.coordinates};
  terrain.frame.from_terrain = {terrain.coordinates, given};
}

/// Brings the nodes of a mesh from the system `given` into metres.
void place_mesh(const formats::CoordinateSystem& given, const Location& where, Case& model) {
  Terrain& terrain = model.terrain;
  const Extent extent = terrain.extent();
  if (!given.known()) {
    const Point size = extent.high - extent.low;
    const double spacing = std::sqrt(2 * size.x * size.y / static_cast<double>(terrain.mesh.corners.size()));
    check_not_degrees(extent, spacing, terrain.mesh.elevations, where, model.notes);
  }
  choose_frame(given, extent, terrain);
  if (!terrain.frame.to_terrain.moves_points()) return;
  terrain.mesh.nodes = reproject(terrain.frame.to_terrain, terrain.mesh.nodes);
  model.notes.push_back(
      fmt::format("the mesh is reprojected from {0} to {1}, which the results are in; the case's "
                  "points stay in {0}",
                  given.name, terrain.coordinates.name));
}

void require_active_cells(const path& file, const Terrain& terrain) {
  if (terrain.active_cells() == 0) throw InputError({file.string()}, "no cell has an elevation");
}

/// Bilinear between the centres that have data. NaN if none of the four has, or beyond the raster's edge
/// cells.
double interpolate(const formats::Raster& raster, const Point& at) {
  const formats::RasterGrid& grid = raster.grid;
  if (!std::isfinite(at.x + at.y)) return NAN;
  const double x = std::clamp((at.x - grid.west) / grid.dx - 0.5, -2.0, grid.columns + 1.0);
  const double y = std::clamp((at.y - grid.south) / grid.dy - 0.5, -2.0, grid.rows + 1.0);
  double sum = 0;
  double weights = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const int column = static_cast<int>(std::floor(x)) + corner % 2;
    const int row = static_cast<int>(std::floor(y)) + corner / 2;
    if (column < 0 || column >= grid.columns || row < 0 || row >= grid.rows) continue;
    const double value = raster.values[row * grid.columns + column];
    if (std::isnan(value)) continue;
    const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row));
    sum += weight * value;
    weights += weight;
  }
  return weights > 0 ? sum / weights : NAN;
}

/// Fills the gaps of `whole` from a tile, by the value at each centre.
void paste(const formats::Raster& tile, formats::Raster& whole) {
  const formats::RasterGrid& grid = whole.grid;
  const auto column_at = [&](double x) { return static_cast<int>(std::lround((x - grid.west) / grid.dx)); };
  const auto row_at = [&](double y) { return static_cast<int>(std::lround((y - grid.south) / grid.dy)); };
  for (int row = row_at(tile.grid.south); row < row_at(tile.grid.north()); ++row) {
    for (int column = column_at(tile.grid.west); column < column_at(tile.grid.east()); ++column) {
      const auto source = tile.grid.cell_at(
          std::clamp(grid.west + (column + 0.5) * grid.dx, tile.grid.west, tile.grid.east()),
          std::clamp(grid.south + (row + 0.5) * grid.dy, tile.grid.south, tile.grid.north()));
      double& value = whole.values[row * grid.columns + column];
      if (source && std::isnan(value)) value = tile.values[*source];
    }
  }
}

}  // namespace

Dem read_dem(const path& file, Case& model) {
  formats::Raster raster = formats::read_raster(file);
  model.files.push_back(file);
  model.raster_parts.insert(model.raster_parts.end(), raster.parts.begin(), raster.parts.end());
  return {.raster = std::move(raster), .name = file};
}

Dem read_tiles(const std::vector<path>& files, Case& model) {
  if (files.size() == 1) return read_dem(files.front(), model);
  std::vector<formats::Raster> tiles;
  Extent extent;
  Point spacing{INFINITY, INFINITY};
  for (const path& file : files) {
    const formats::Raster& tile = tiles.emplace_back(read_dem(file, model).raster);
    const formats::Raster& first = tiles.front();
    if (formats::Reprojection(tile.coordinates, first.coordinates).moves_points() ||
        tile.unit != first.unit) {
      throw InputError({file.string()},
                       fmt::format("this tile has another coordinate system or unit than {}; "
                                   "convert it, as with gdalwarp",
                                   files.front().string()));
    }
    extent.include(extent_of(tile.grid).low);
    extent.include(extent_of(tile.grid).high);
    spacing = {std::min(spacing.x, tile.grid.dx), std::min(spacing.y, tile.grid.dy)};
  }
  const double columns = std::round((extent.high.x - extent.low.x) / spacing.x);
  const double rows = std::round((extent.high.y - extent.low.y) / spacing.y);
  const Location where{files.front().string()};
  if (columns * rows > 2e9)
    throw InputError(where, fmt::format("the tiles span too many cells: {}", extent.text()));
  require_memory(columns * rows * sizeof(double), "the joined tiles", where);
  formats::Raster whole{.grid = {static_cast<int>(columns), static_cast<int>(rows), extent.low.x,
                                 extent.low.y, spacing.x, spacing.y},
                        .unit = tiles.front().unit};
  whole.values.assign(whole.grid.cells(), NAN);
  for (const formats::Raster& tile : tiles) {
    if (tile.coordinates.known()) whole.coordinates = tile.coordinates;
    paste(tile, whole);
  }
  return {.raster = std::move(whole),
          .name = files.front().parent_path() / fmt::format("({} tiles)", files.size())};
}

void take_dem(Dem source, const TerrainOptions& options, Case& model) {
  Terrain& terrain = model.terrain;
  const path& file = source.name;
  formats::Raster dem = in_metres(std::move(source.raster), file, options, model);
  terrain.frame.dem = {.grid = dem.grid, .coordinates = dem.coordinates};
  const formats::CoordinateSystem& given =
      options.coordinates.known() ? options.coordinates : dem.coordinates;
  try {
    choose_frame(given, reproject({dem.coordinates, given}, extent_of(dem.grid)), terrain);
    if (formats::Reprojection(dem.coordinates, terrain.coordinates).moves_points()) {
      warp_dem(dem, terrain);
      model.notes.push_back(fmt::format(
          "{}: reprojected from {} to cells of {:.6g} x {:.6g} m in {}, which the results are in; the case's "
          "points are in {}",
          file.string(), dem.coordinates.name, terrain.grid->dx, terrain.grid->dy, terrain.coordinates.name,
          given.name));
    } else {
      terrain.grid = dem.grid;
      terrain.bed = std::move(dem.values);
    }
  } catch (const InputError& error) {
    throw InputError({file.string()}, error.what());
  }
  require_active_cells(file, terrain);
}

void read_mesh(const path& file, bool triangle_format, Case& model) {
  model.terrain.mesh = connect_triangles(
      triangle_format ? formats::read_triangle(file) : formats::read_gmsh(file), {file.string()});
  for (const path& part : triangle_format ? formats::triangle_files(file) : std::vector{file}) {
    model.files.push_back(part);
  }
}

void settle_mesh(const path& file, const TerrainOptions& options, Case& model) {
  Terrain& terrain = model.terrain;
  convert_heights(terrain.mesh.elevations, options.height_unit, options.coordinates, file, model);
  place_mesh(options.coordinates, {file.string()}, model);
  for (int cell = 0; cell < std::ssize(terrain.mesh.corners); ++cell)
    terrain.bed.push_back(terrain.mesh.bed(cell));
  find_ridges(terrain);
}

void drape_mesh(Dem source, const TerrainOptions& options, Case& model) {
  const path& file = source.name;
  formats::Raster dem = in_metres(std::move(source.raster), file, options, model);
  if (options.zero_is_nodata) std::ranges::replace(dem.values, 0.0, NAN);
  Terrain& terrain = model.terrain;
  TriangleMesh& mesh = terrain.mesh;
  const formats::CoordinateSystem& given =
      options.coordinates.known() ? options.coordinates : dem.coordinates;
  const std::vector<Point> on_dem = reproject({given, dem.coordinates}, mesh.nodes);
  for (std::size_t node = 0; node < on_dem.size(); ++node)
    mesh.elevations[node] = interpolate(dem, on_dem[node]);
  place_mesh(given, {"the mesh"}, model);

  terrain.bed.assign(mesh.corners.size(), 0);
  const std::vector<double> at_centres = RasterSampler(terrain).sample(dem, file);
  for (int cell = 0; cell < terrain.cells(); ++cell)
    terrain.bed[cell] = std::isnan(at_centres[cell]) ? NAN : mesh.bed(cell);
  for (double& z : mesh.elevations) z = std::isnan(z) ? 0 : z;  // Only inactive cells have such nodes.
  require_active_cells(file, terrain);
  if (const int left_out = terrain.cells() - terrain.active_cells(); left_out > 0) {
    model.notes.push_back(
        fmt::format("{} triangles take no part: {} has no data there", left_out, file.string()));
  }
  find_ridges(terrain);
  if (const FoundCrests crests = find_crests(dem, on_dem, terrain); crests.faces > 0) {
    model.notes.push_back(
        fmt::format("{}: {} edges of the mesh take a crest that lies between its nodes; the highest stands "
                    "{:.3g} m above "
                    "the beds at {}",
                    file.string(), crests.faces, crests.height, terrain.describe(crests.cell)));
  }
}

}  // namespace fluvia::flood
