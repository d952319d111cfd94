#include "flood/input/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "flood/input/raster_units.hpp"

namespace fluvia::flood {
namespace {

using formats::Feature;

std::vector<formats::Vertex> listed_vertices(const formats::TomlValue& value) {
  std::vector<std::vector<double>> rows;
  if (const NumberArray* const array = value.array(); array != nullptr && array->shape.size() == 2) {
    for (auto row = array->values.begin(); row != array->values.end(); row += array->shape[1])
      rows.emplace_back(row, row + array->shape[1]);
  } else {
    for (const formats::TomlValue& item : value.items()) rows.push_back(item.numbers());
  }
  std::vector<formats::Vertex> vertices;
  for (const std::vector<double>& row : rows) {
    if (row.size() != 2 && row.size() != 3)
      value.fail("must be a file, or a list of points [x, y] or [x, y, z]");
    vertices.push_back({row[0], row[1], row.size() == 3 ? row[2] : NAN});
  }
  return vertices;
}

/// GDAL takes a GeoJSON file that names no system to be in degrees, which it often is not.
formats::CoordinateSystem system_of(const formats::VectorLayer& layer, const Terrain& terrain,
                                    const Location& where) {
  if (!layer.coordinates.known()) return terrain.frame.coordinates;
  if (!layer.coordinates.in_degrees) return layer.coordinates;
  Extent extent;
  for (const Feature& feature : layer.features) {
    for (const auto& part : feature.parts) {
      for (const formats::Vertex& vertex : part) extent.include({vertex.x, vertex.y});
    }
  }
  const bool may_be_degrees =
      extent.low.x >= -360 && extent.high.x <= 360 && extent.low.y >= -90 && extent.high.y <= 90;
  if (!may_be_degrees) return terrain.frame.coordinates;
  if (terrain.coordinates.known() && !terrain.coordinates.local) return layer.coordinates;
  if (extent.meets(terrain.extent())) return terrain.frame.coordinates;
  throw InputError(where,
                   "the file is in degrees, but the terrain has no place on the Earth; name its system "
                   "in terrain.crs");
}

void require_kind(const Feature& feature, Feature::Kind wanted, const Shape& shape) {
  constexpr std::array names = {"a point", "a line", "a polygon"};
  const auto is_closed = [](const std::vector<formats::Vertex>& part) {
    return part.front().x == part.back().x && part.front().y == part.back().y;
  };
  const bool fits = feature.kind == wanted ||
                    (feature.kind == Feature::polygons && wanted == Feature::lines) ||
                    (feature.kind == Feature::lines && wanted == Feature::polygons &&
                     std::ranges::all_of(feature.parts, is_closed));
  if (!fits) shape.fail(fmt::format("is {}, but must be {}", names.at(feature.kind), names.at(wanted)));
  for (const auto& part : feature.parts) {
    if (std::ssize(part) <= wanted) shape.fail(fmt::format("has too few points for {}", names.at(wanted)));
  }
}

void add_paths(const Feature& feature, const formats::Reprojection& to_terrain, Shape& shape) {
  for (const auto& part : feature.parts) {
    Path& path = shape.paths.emplace_back();
    for (const formats::Vertex& vertex : part) {
      path.points.push_back({vertex.x, vertex.y});
      path.heights.push_back(vertex.z * shape.height_unit);
    }
    path.points = reproject(to_terrain, path.points);
    if (!std::ranges::all_of(path.points, [](const Point& at) { return std::isfinite(at.x + at.y); }))
      shape.fail("has a point that cannot be brought into the terrain's coordinates");
  }
}

}  // namespace

void Shape::fail(const std::string& what) const { throw InputError(where, label + " " + what); }

const std::string& Shape::text(const formats::TomlValue& key) const {
  const auto found = attributes.find(to_lower(key.text()));
  if (found != attributes.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& attribute : attributes) names.push_back(attribute.first);
  key.fail(fmt::format("names the attribute \"{}\", but the shapes have {}", key.text(),
                       names.empty() ? "none" : join(names, ", ")));
}

double Shape::number(const formats::TomlValue& key, double unit) const {
  if (!key.is_text()) return key.number();
  const auto value = parse_number(text(key));
  if (!value) fail(fmt::format("has \"{}\" as its {}, which must be a number", text(key), key.text()));
  return *value * unit;
}

std::string Shape::name() const {
  for (const char* key : {"name", "id"}) {
    if (attributes.contains(key) && !attributes.at(key).empty()) return attributes.at(key);
  }
  return "";
}

std::vector<Shape> read_shapes(const formats::TomlValue& value, const formats::TomlValue& owner,
                               Feature::Kind kind, Case& model) {
  const Terrain& terrain = model.ground();
  if (!value.is_text()) {
    const Feature feature{.kind = kind, .parts = {listed_vertices(value)}};
    Shape shape{.where = value.location(), .label = value.name()};
    require_kind(feature, kind, shape);
    add_paths(feature, terrain.frame.to_terrain, shape);
    return {shape};
  }
  const std::filesystem::path file = value.path();
  const Location where{file.string()};
  const formats::VectorLayer layer = formats::read_vector_layer(file, owner["layer"].text(""));
  if (is_regular_file(file)) model.files.push_back(file);
  for (const std::filesystem::path& part : layer.parts) {
    if (is_regular_file(part)) model.raster_parts.push_back(part);
  }
  const formats::CoordinateSystem system = system_of(layer, terrain, where);
  const formats::Reprojection to_terrain(system, terrain.coordinates);
  const double height_unit = bare_height_unit(system, terrain.frame);
  if (to_terrain.moves_points())
    model.notes.push_back(fmt::format("{}: reprojected from {}", file.string(), system.name));
  if (height_unit != 1)
    model.notes.push_back(
        fmt::format("{}: its heights are taken in units of {:.7g} m", file.string(), height_unit));
  std::vector<Shape> shapes;
  for (std::size_t k = 0; k < layer.features.size(); ++k) {
    const Feature& feature = layer.features[k];
    Shape shape{.attributes = feature.attributes, .where = where, .height_unit = height_unit};
    shape.label = fmt::format("feature {}{}", k + 1, shape.name().empty() ? "" : " (" + shape.name() + ")");
    if (feature.parts.empty()) continue;
    require_kind(feature, kind, shape);
    add_paths(feature, to_terrain, shape);
    shapes.push_back(std::move(shape));
  }
  if (shapes.empty()) throw InputError(where, "the file holds no shapes");
  if (const std::size_t empty = layer.features.size() - shapes.size(); empty > 0)
    model.notes.push_back(
        fmt::format("{}: {} features have no shape, and are left out", file.string(), empty));
  return shapes;
}

std::vector<Shape> shapes_of(const formats::TomlValue& table, const std::string& key, Feature::Kind kind,
                             Case& model) {
  if (table["file"].exists() == table[key].exists())
    table.fail(fmt::format("needs either a file or a {}", key));
  return read_shapes(table["file"] ? table["file"] : table[key], table, kind, model);
}

Point read_point(const formats::TomlValue& value) {
  const std::vector<double> numbers = value.numbers();
  if (numbers.size() != 2) value.fail("must be [x, y]");
  return {numbers[0], numbers[1]};
}

}  // namespace fluvia::flood
