#include "flood/input/maps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "flood/input/triangle_mesh.hpp"
#include "formats/csv_reader.hpp"

namespace fluvia::flood {
namespace {

using std::filesystem::path;

/// Whether coordinates without a system must be degrees: as metres, the ground would be a cliff.
bool looks_like_degrees(const Extent& extent, const std::vector<double>& elevations) {
  if (extent.low.x < -180 || extent.high.x > 360 || extent.low.y < -90 || extent.high.y > 90) return false;
  double low = INFINITY;
  double high = -INFINITY;
  for (const double z : elevations) {
    low = std::fmin(low, z);
    high = std::fmax(high, z);
  }
  return extent.low.length() > 0 && high - low > 10 * (extent.high - extent.low).length();
}

formats::Raster read_elevations(const path& file, const std::optional<formats::CoordinateSystem>& given,
                                Case& model) {
  formats::Raster raster = formats::read_raster(file);
  model.files.push_back(file);
  const Location where{file.string()};
  if (given) raster.coordinates = *given;
  const formats::CoordinateSystem& system = raster.coordinates;
  const char* remedy = "reproject it to metres, as with gdalwarp -t_srs EPSG:<your UTM zone> -r bilinear";
  if (system.in_degrees) {
    throw InputError(where, fmt::format("the coordinates are degrees ({}); {}", system.name, remedy));
  }
  if (system.definition.empty() && looks_like_degrees(extent_of(raster.grid), raster.values)) {
    throw InputError(where, fmt::format("the coordinates ({}) seem to be degrees; {}, or name its system in "
                                        "terrain.crs",
                                        extent_of(raster.grid).text(), remedy));
  }
  if (std::abs(system.metres_per_unit - 1) > 1e-9) {
    throw InputError(where,
                     fmt::format("the coordinates are in feet or another unit of {:.4g} m ({}); {}, and "
                                 "convert the elevations too",
                                 system.metres_per_unit, system.name, remedy));
  }
  const std::string unit = to_lower(raster.unit);
  if (unit.ends_with("ft") || unit.find("foot") != unit.npos || unit.find("feet") != unit.npos) {
    const double metres = unit.find("us") != unit.npos ? 1200. / 3937 : 0.3048;
    for (double& z : raster.values) z *= metres;
    model.notes.push_back(fmt::format("{}: elevations are converted from feet to metres", file.string()));
  }
  const auto absurd = std::ranges::find_if(raster.values, [](double z) { return z == -9999 || z < -12000; });
  if (absurd != raster.values.end()) {
    throw InputError(where, fmt::format("the elevation {0} seems to mean no data; declare it so, as with "
                                        "gdal_translate -a_nodata {0}",
                                        *absurd));
  }
  return raster;
}

void require_active_cells(const path& file, const Terrain& terrain) {
  if (terrain.active_cells() == 0) throw InputError({file.string()}, "no cell has an elevation");
}

std::vector<double> sample(formats::Raster raster, const path& file, const Terrain& terrain,
                           std::vector<std::string>& notes) {
  if (terrain.grid && terrain.grid->matches(raster.grid)) return std::move(raster.values);
  std::vector<double> values(terrain.cells(), NAN);
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    if (!terrain.active(cell)) continue;
    const Point centre = terrain.centre(cell);
    const auto source = raster.grid.cell_at(centre.x, centre.y);
    if (!source) {
      throw InputError({file.string()}, fmt::format("the raster ({}) does not cover the terrain ({})",
                                                    extent_of(raster.grid).text(), terrain.extent().text()));
    }
    values[cell] = raster.values[*source];
  }
  notes.push_back(fmt::format("{}: resampled from cells of {:.6g} x {:.6g} m, by the value at each centre",
                              file.string(), raster.grid.dx, raster.grid.dy));
  return values;
}

/// Bilinear between the centres that have data. NaN if none of the four has, or beyond the raster's edge
/// cells.
double interpolate(const formats::Raster& raster, const Point& at) {
  const formats::RasterGrid& grid = raster.grid;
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

std::vector<double> read_cell_table(const path& file, const Terrain& terrain) {
  if (terrain.grid) throw InputError({file.string()}, "a field on a raster must be a raster, not a table");
  const formats::CsvTable table(file);
  if (table.columns() != 2) {
    throw InputError(table.header_location(), "a field on a mesh has two columns, cell and value");
  }
  const int key = table.find_column("cell").value_or(0);
  std::vector<double> values(terrain.cells());
  std::vector<bool> seen(terrain.cells());
  for (int row = 0; row < table.rows(); ++row) {
    const double number = table.number(row, key);
    if (number != std::floor(number) || number < 1 || number > terrain.cells()) {
      throw InputError(
          table.location(row),
          fmt::format("there is no cell {}; the triangles count from 1 to {}", number, terrain.cells()));
    }
    const int cell = static_cast<int>(number) - 1;
    if (seen[cell]) throw InputError(table.location(row), fmt::format("cell {} comes twice", number));
    seen[cell] = true;
    values[cell] = table.number(row, 1 - key);
  }
  return values;
}

Field load_field(const path& file, const FieldRules& rules, const Terrain& terrain,
                 std::vector<std::string>& notes) {
  Field field;
  field.values = to_lower(file.extension().string()) == ".csv"
                     ? read_cell_table(file, terrain)
                     : sample(formats::read_raster(file), file, terrain, notes);
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    double& value = field.values[cell];
    if (!terrain.active(cell)) {
      value = 0;
    } else if (std::isnan(value)) {
      if (!rules.without_data) throw InputError({file.string()}, "no value for " + terrain.describe(cell));
      value = *rules.without_data;
    } else if (value < 0 && !rules.signed_values) {
      throw InputError({file.string()},
                       fmt::format("the value {} in {} is negative", value, terrain.describe(cell)));
    }
  }
  return field;
}

}  // namespace

void read_dem(const path& file, const std::optional<formats::CoordinateSystem>& coordinates, Case& model) {
  formats::Raster raster = read_elevations(file, coordinates, model);
  model.terrain = {raster.grid, {}, std::move(raster.values), raster.coordinates};
  require_active_cells(file, model.terrain);
}

void read_mesh(const path& file, bool triangle_format, Case& model) {
  Terrain& terrain = model.terrain;
  const Location where{file.string()};
  terrain.mesh =
      connect_triangles(triangle_format ? formats::read_triangle(file) : formats::read_gmsh(file), where);
  for (const path& part : triangle_format ? formats::triangle_files(file) : std::vector{file}) {
    model.files.push_back(part);
  }
  const std::vector<double>& z = terrain.mesh.elevations;
  for (int cell = 0; cell < std::ssize(terrain.mesh.corners); ++cell)
    terrain.bed.push_back(terrain.mesh.bed(cell));
  if (looks_like_degrees(terrain.extent(), z)) {
    throw InputError(where, fmt::format("the coordinates ({}) seem to be degrees; project the mesh to metres",
                                        terrain.extent().text()));
  }
}

void drape_mesh(const path& dem, bool zero_is_nodata, Case& model) {
  formats::Raster raster = read_elevations(dem, {}, model);
  if (zero_is_nodata) std::ranges::replace(raster.values, 0.0, NAN);
  model.terrain.coordinates = raster.coordinates;

  Terrain& terrain = model.terrain;
  TriangleMesh& mesh = terrain.mesh;
  for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
    mesh.elevations[node] = interpolate(raster, mesh.nodes[node]);
  }
  std::vector<std::string> unwanted;
  terrain.bed = sample(std::move(raster), dem, terrain, unwanted);
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    if (terrain.active(cell)) terrain.bed[cell] = mesh.bed(cell);
  }
  for (double& z : mesh.elevations) z = std::isnan(z) ? 0 : z;  // Only inactive cells have such nodes.
  require_active_cells(dem, terrain);
  if (const int left_out = terrain.cells() - terrain.active_cells(); left_out > 0) {
    model.notes.push_back(
        fmt::format("{} triangles take no part: {} has no data there", left_out, dem.string()));
  }
}

Field read_field(const path& file, const FieldRules& rules, Case& model) {
  model.files.push_back(file);
  return load_field(file, rules, model.terrain, model.notes);
}

Field read_field(const path& file, const Terrain& terrain) {
  std::vector<std::string> notes;
  return load_field(file, {}, terrain, notes);
}

int locate(const Terrain& terrain, const Point& point, const std::string& what, const Location& where) {
  const auto cell = terrain.cell_at(point);
  if (cell && terrain.active(*cell)) return *cell;
  throw InputError(where,
                   fmt::format("{} at x {:.10g}, y {:.10g} lies {} the terrain ({})", what, point.x, point.y,
                               cell ? "on a cell without data in" : "outside", terrain.extent().text()));
}

std::vector<int> inflow_cells(const Terrain& terrain, const Point& middle, double radius,
                              const Location& where) {
  std::vector<int> cells = terrain.cells_within(middle, radius);
  if (cells.empty()) cells.push_back(locate(terrain, middle, "the inflow", where));
  return cells;
}

}  // namespace fluvia::flood
