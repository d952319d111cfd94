#include "flood/input/land_cover.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "flood/input/overlay.hpp"

namespace fluvia::flood {
namespace {

/// One spelling for 24 and 24.0, and for Forest and forest.
std::string class_key(std::string_view text) {
  const auto number = parse_number(text);
  return number ? fmt::format("{}", *number) : to_lower(trim(text));
}

void give_each_cell(Field& field, const Terrain& terrain) {
  if (field.values.empty()) field.values.assign(terrain.cells(), field.uniform);
}

}  // namespace

LandCover::LandCover(const TomlValue& section, Case& model) : section_(section) {
  section.allow_only({"map", "field", "layer", "table", "manning"});
  const formats::TableSource source = section["table"].rows();
  source.list_in(model.files);
  table_ = std::make_unique<formats::CsvTable>(source);
  for (int row = 0; row < classes(); ++row) {
    const std::string_view id = table_->text(row, table_->column("id"));
    if (!known_.emplace(class_key(id), row).second)
      throw InputError(location(row), fmt::format("the class {} comes twice", id));
  }
  if (const auto names = table_->find_column("name")) {
    for (int row = 0; row < classes(); ++row) known_.emplace(class_key(table_->text(row, *names)), row);
  }
  known_.erase("");
  const TomlValue map = section["map"];
  if (section["field"]) {
    read_polygons(model);
  } else if (map.is_text() && map.path().extension() != ".csv" && formats::is_vector_file(map.path())) {
    section.fail("has a map of polygons, and needs a field: the attribute that holds their class");
  } else {
    read_raster(model);
  }
}

int LandCover::find(const std::string& text) const {
  const auto found = known_.find(class_key(text));
  return found == known_.end() ? -1 : found->second;
}

void LandCover::read_raster(Case& model) {
  const TomlValue map = section_["map"];
  if (!map) section_.fail("needs a map: a raster of classes, or polygons");
  const Terrain& ground = model.ground();
  rows_ = read_field(map, {.without_data = -INFINITY, .signed_values = true}, model);
  give_each_cell(rows_, ground);
  std::map<double, int> met = {{-INFINITY, -1}};
  for (int cell = 0; cell < ground.cells(); ++cell) {
    const double id = ground.active(cell) ? rows_.values[cell] : -INFINITY;
    auto row = met.find(id);
    if (row == met.end()) row = met.emplace(id, find(fmt::format("{}", id))).first;
    if (row->second < 0 && std::isfinite(id))
      map.fail(
          fmt::format("has the class {} in {}, but the table has no such id", id, ground.describe(cell)));
    rows_.values[cell] = row->second;
  }
}

/// A later polygon covers an earlier one.
void LandCover::read_polygons(Case& model) {
  rows_.values.assign(model.ground().cells(), -1);
  for (const Shape& shape : read_shapes(section_["map"], section_, formats::Feature::polygons, model)) {
    const std::string& id = shape.text(section_["field"]);
    const int row = find(id);
    for (const int cell : cells_inside(model.ground(), shape)) {
      if (row < 0) shape.fail(fmt::format("has the class \"{}\", but the table has no such id or name", id));
      rows_.values[cell] = row;
    }
  }
  if (std::ranges::max(rows_.values) < 0)
    section_["map"].fail("covers no cell of the terrain; check its coordinate system");
}

void LandCover::set_roughness(bool elsewhere, Case& model) const {
  if (elsewhere && !table_->find_column("manning") && !section_["manning"]) return;
  std::vector<double> roughness = table_->numbers(table_->column("manning"));
  for (int row = 0; row < classes(); ++row) {
    if (roughness[row] < 0) throw InputError(location(row), "Manning's n cannot be negative");
  }
  for (const TomlValue& entry : section_["manning"].entries()) {
    if (find(entry.key()) < 0) entry.fail("is no class of the table");
    roughness[find(entry.key())] = entry.non_negative();
  }
  const Terrain& ground = model.ground();
  give_each_cell(model.manning, ground);
  std::vector<bool> present(classes());
  for (int cell = 0; cell < ground.cells(); ++cell) {
    if (const auto row = static_cast<int>(rows_[cell]); row >= 0) {
      model.manning.values[cell] = roughness[row];
      present[row] = true;
    } else if (ground.active(cell) && !elsewhere) {
      section_["map"].fail(
          fmt::format("has no class for {}; give terrain.manning for such cells", ground.describe(cell)));
    }
  }
  const int ids = table_->column("id");
  const int names = table_->find_column("name").value_or(ids);
  for (int row = 0; row < classes(); ++row) {
    if (!present[row]) continue;
    model.cover_classes.push_back(
        {std::string(table_->text(row, ids)), std::string(table_->text(row, names)), roughness[row]});
  }
}

TomlValue LandCover::values(int row, const std::vector<std::string>& keys) const {
  KeyValue::Section given;
  for (const std::string& key : keys) {
    const auto column = table_->find_column(key);
    if (!column || table_->text(row, *column).empty()) continue;
    if (table_->is_number(row, *column)) {
      given.emplace_back(key, table_->number(row, *column));
    } else {
      given.emplace_back(key, std::string(table_->text(row, *column)));
    }
  }
  return formats::toml_overrides({}, {{"class", given}})["class"];
}

void read_buildings(const TomlValue& section, Case& model) {
  constexpr double usual_height = 5;
  section.allow_only({"file", "polygon", "layer", "height", "manning"});
  if (section["height"] && section["manning"]) section.fail("has both a height and a roughness; give one");
  Terrain& terrain = model.terrain;
  if (section["manning"]) give_each_cell(model.manning, terrain);
  std::map<int, double> roofs;
  int missed = 0;
  const std::vector<Shape> shapes = shapes_of(section, "polygon", formats::Feature::polygons, model);
  for (const Shape& shape : shapes) {
    const std::vector<int> cells = cells_inside(terrain, shape);
    missed += cells.empty();
    const TomlValue key = section["manning"] ? section["manning"] : section["height"];
    const double value = key ? shape.number(key, section["manning"] ? 1 : shape.height_unit) : usual_height;
    if (value < 0) shape.fail(fmt::format("has a negative {}", key.key()));
    double top = -INFINITY;
    for (const int cell : cells) top = std::max(top, terrain.bed[cell]);
    for (const int cell : cells) {
      if (section["manning"]) {
        model.manning.values[cell] = value;
      } else {
        roofs[cell] = top + value;
      }
    }
  }
  for (const auto& [cell, roof] : roofs) terrain.bed[cell] = roof;
  if (missed == std::ssize(shapes))
    section.fail("covers no cell of the terrain; check its coordinate system");
  if (missed > 0) {
    model.notes.push_back(fmt::format("{} of {} buildings hold the centre of no cell, and are left out",
                                      missed, shapes.size()));
  }
}

}  // namespace fluvia::flood
