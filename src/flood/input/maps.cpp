#include "flood/input/maps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/data.hpp"
#include "base/text.hpp"
#include "flood/input/fill_values.hpp"
#include "flood/input/metric_frame.hpp"
#include "flood/input/overlay.hpp"
#include "flood/input/raster_units.hpp"
#include "formats/csv_reader.hpp"

namespace fluvia::flood {
namespace {

using std::filesystem::path;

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

void convert_values(formats::Raster& raster, const FieldRules& rules, const CaseFrame& frame,
                    const path& file, std::vector<std::string>& notes) {
  const bool bare_heights = rules.measure == FieldRules::height && raster.unit.empty();
  const double factor = bare_heights ? bare_height_unit(raster.coordinates, frame)
                                     : conversion_factor(raster, rules, {file.string()});
  for (double& value : raster.values) value *= factor;
  if (rules.measure == FieldRules::height) refuse_fill_values(raster.values, factor, {file.string()});
  if (bare_heights && (factor != 1 || frame.height_unit != 1)) {
    notes.push_back(
        fmt::format("{}: it names no unit, and is taken in units of {:.7g} m", file.string(), factor));
  } else if (std::abs(factor - 1) > 1e-12) {
    notes.push_back(fmt::format("{}: its values are converted from {}", file.string(), raster.unit));
  }
}

}  // namespace

void RasterSampler::find_pixels(const formats::Raster& raster, const Location& where) {
  const formats::CoordinateSystem& system =
      raster.coordinates.known() ? raster.coordinates : terrain_.frame.coordinates;
  if (system.known() && !terrain_.coordinates.known() &&
      metric_system(system, extent_of(raster.grid)).definition != system.definition) {
    throw InputError(where,
                     fmt::format("the raster is in {}, but the terrain names no coordinate system; give "
                                 "that in terrain.crs",
                                 system.name));
  }
  const formats::Reprojection to_raster(terrain_.coordinates, system);
  reprojected_ = to_raster.moves_points();
  pixels_.clear();
  if (!reprojected_ && terrain_.grid && terrain_.grid->matches(raster.grid)) return;
  constexpr int batch = 4096;
  for (int first = 0; first < terrain_.cells(); first += batch) {
    std::vector<Point> centres;
    for (int cell = first; cell < std::min(first + batch, terrain_.cells()); ++cell)
      centres.push_back(terrain_.anchor(cell));
    for (const Point& place : reproject(to_raster, centres))
      pixels_.push_back(raster.grid.cell_at(place.x, place.y).value_or(-1));
  }
  for (int cell = 0; cell < terrain_.cells(); ++cell) {
    if (pixels_[cell] >= 0 || !terrain_.active(cell)) continue;
    std::string remark = reprojected_ ? " in the system " + system.name : "";
    if (system.known() && !terrain_.coordinates.known())
      remark = fmt::format("; it is in {}, so name the terrain's system in terrain.crs", system.name);
    throw InputError(
        where, fmt::format("the raster ({}) does not cover the terrain ({}){}", extent_of(raster.grid).text(),
                           reproject(to_raster, terrain_.extent()).text(), remark));
  }
}

std::vector<double> RasterSampler::sample(const formats::Raster& raster, const path& file) {
  if (grid_ != raster.grid || definition_ != raster.coordinates.definition) {
    find_pixels(raster, {file.string()});
    grid_ = raster.grid;
    definition_ = raster.coordinates.definition;
  }
  if (pixels_.empty()) return raster.values;
  std::vector<double> values;
  values.reserve(pixels_.size());
  for (const int pixel : pixels_) values.push_back(pixel < 0 ? NAN : raster.values[pixel]);
  return values;
}

std::vector<double> RasterSampler::convert(formats::Raster raster, const path& file, const FieldRules& rules,
                                           std::vector<std::string>& notes) {
  parts_ = raster.parts;
  convert_values(raster, rules, terrain_.frame, file, notes);
  std::vector<double> values = sample(raster, file);
  if (reprojected_) {
    const auto& system = raster.coordinates.known() ? raster.coordinates : terrain_.frame.coordinates;
    notes.push_back(
        fmt::format("{}: reprojected from {}, by the value at each centre", file.string(), system.name));
  } else if (!pixels_.empty()) {
    notes.push_back(fmt::format("{}: resampled from cells of {:.6g} x {:.6g} m, by the value at each centre",
                                file.string(), raster.grid.dx, raster.grid.dy));
  }
  return values;
}

Field RasterSampler::read(const path& file, const FieldRules& rules, std::vector<std::string>& notes) {
  if (to_lower(file.extension().string()) == ".csv")
    return checked(read_cell_table(file, terrain_), file, rules, notes);
  return checked(convert(formats::read_raster(file), file, rules, notes), file, rules, notes);
}

Field RasterSampler::read(const RainMap& map, std::vector<std::string>& notes) {
  if (!map.frames) return read(map.file, map.rules, notes);
  return checked(convert(map.frames->read(map.band), map.file, map.rules, notes), map.file, map.rules, notes);
}

Field RasterSampler::take(const NumberArray& array, const std::string& name, const FieldRules& rules,
                          std::vector<std::string>& notes) {
  formats::Raster raster = terrain_.frame.dem;
  const int cells = terrain_.grid ? raster.grid.cells() : terrain_.cells();
  const std::vector<int> shape =
      terrain_.grid ? std::vector{raster.grid.rows, raster.grid.columns} : std::vector{cells};
  if (std::ssize(array.values) != cells || (array.shape != shape && array.shape.size() != 1))
    throw InputError(fmt::format("{} has the shape {}, but the terrain has {}", name, shape_text(array.shape),
                                 shape_text(shape)));
  if (!terrain_.grid) return checked(array.values, name, rules, notes);
  raster.values = array.values;
  reverse_rows(raster.values, raster.grid.rows);
  return checked(convert(std::move(raster), name, rules, notes), name, rules, notes);
}

Field RasterSampler::checked(std::vector<double> values, const path& file, const FieldRules& rules,
                             std::vector<std::string>& notes) const {
  Field field{.values = std::move(values)};
  int gaps = 0;
  for (int cell = 0; cell < terrain_.cells(); ++cell) {
    double& value = field.values[cell];
    if (!terrain_.active(cell)) {
      value = 0;
    } else if (std::isnan(value)) {
      if (!rules.without_data) throw InputError({file.string()}, "no value for " + terrain_.describe(cell));
      value = *rules.without_data;
      ++gaps;
    } else if (std::abs(value) > 1e19 && std::abs(value) < 1e39) {  // The marks of single precision.
      throw InputError({file.string()},
                       fmt::format("the value {:.7g} in {} seems to mean no data; declare it so", value,
                                   terrain_.describe(cell)));
    } else if (std::isinf(value)) {
      throw InputError({file.string()}, fmt::format("the value in {} is infinite", terrain_.describe(cell)));
    } else if (value < 0 && !rules.signed_values) {
      throw InputError({file.string()},
                       fmt::format("the value {} in {} is negative", value, terrain_.describe(cell)));
    }
  }
  if (gaps > 0 && rules.measure == FieldRules::rain)
    notes.push_back(
        fmt::format("{}: it has no data for {} cells, so no rain falls there", file.string(), gaps));
  return field;
}

Field read_field(const path& file, const FieldRules& rules, Case& model) {
  model.files.push_back(file);
  RasterSampler sampler(model.ground());
  Field field = sampler.read(file, rules, model.notes);
  model.raster_parts.insert(model.raster_parts.end(), sampler.parts().begin(), sampler.parts().end());
  return field;
}

int locate(const Terrain& terrain, const Point& point, const std::string& what, const Location& where) {
  const auto cell = terrain.cell_at(reproject(terrain.frame.to_terrain, point));
  if (cell && terrain.active(*cell)) return *cell;
  throw InputError(where, fmt::format("{} at x {:.10g}, y {:.10g} lies {} the terrain ({})", what, point.x,
                                      point.y, cell ? "on a cell without data in" : "outside",
                                      reproject(terrain.frame.from_terrain, terrain.extent()).text()));
}

int locate(const Case& model, const Point& point, const std::string& what, const Location& where) {
  const Terrain& ground = model.ground();
  const int own = locate(ground, point, what, where);
  const Point place = reproject(ground.frame.to_terrain, point);
  const auto is_behind_levee = [&](int cell) {
    return are_parted(model.levee_lines, place, ground.centre(cell));
  };
  if (!is_behind_levee(own)) return own;
  std::vector<int> near = ground.cells_within(place, 2 * std::sqrt(ground.area(own)));
  std::erase_if(near, is_behind_levee);
  if (near.empty()) {
    throw InputError(where,
                     fmt::format("{} has no cell on its side of the levee beside it; move it, or make the "
                                 "cells smaller",
                                 what));
  }
  return std::ranges::min(near, {}, [&](int cell) { return (ground.centre(cell) - place).length(); });
}

Gauge place_gauge(const Case& model, const std::string& id, const Point& point, const Location& where) {
  const int pixel = locate(model, point, "gauge " + id, where);
  return {.id = id, .cell = model.cell_over(pixel), .pixel = pixel};
}

std::vector<int> inflow_cells(const Case& model, const Point& middle, double radius, const Location& where) {
  const Terrain& ground = model.ground();
  const Point place = reproject(ground.frame.to_terrain, middle);
  std::vector<int> cells = ground.cells_within(place, radius);
  std::erase_if(cells, [&](int cell) { return are_parted(model.levee_lines, place, ground.centre(cell)); });
  if (cells.empty()) cells.push_back(locate(model, middle, "the inflow", where));
  return cells;
}

}  // namespace fluvia::flood
