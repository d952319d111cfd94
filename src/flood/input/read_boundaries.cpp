#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "flood/input/overlay.hpp"
#include "flood/input/sections.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::flood {
namespace {

std::vector<Face> faces_named(const TomlValue& entry, const Terrain& terrain) {
  const std::string& name = entry.key();
  std::vector<std::string> known;
  if (terrain.grid) known = {"west", "east", "south", "north"};
  std::vector<Face> faces;
  if (const auto side = std::ranges::find(known, name); side != known.end() || name == "nodata") {
    const auto wanted = side == known.end() ? -1 : side - known.begin();
    for (const bool inner : {false, true}) {
      std::ranges::copy_if(terrain.rim(inner), std::back_inserter(faces),
                           [&](const Face& face) { return terrain.side_of(face) == wanted; });
    }
    return faces;
  }
  for (const auto& [tag, group] : terrain.mesh.groups) {
    known.push_back(group.name);
    if (name != group.name && name != std::to_string(tag)) continue;
    std::ranges::copy_if(group.faces, std::back_inserter(faces),
                         [&](const Face& face) { return terrain.active(face.cell); });
    return faces;
  }
  known.emplace_back("nodata");
  entry.fail(fmt::format("has no line, and is no boundary of this terrain, which has {}{}", join(known, ", "),
                         suggestion(name, known)));
}

/// The faces against cells without data, and then those on the terrain's outer sides.
std::vector<Face> whole_rim(const Terrain& terrain) {
  std::vector<Face> rim = terrain.rim(true);
  std::ranges::copy(terrain.rim(), std::back_inserter(rim));
  return rim;
}

struct FaceOnLine {
  Face face;
  double share;  ///< The part of its normal that points out across the line.
};

/// The faces of the terrain's edge that run along lines, at most `reach` of their own lengths away.
std::vector<FaceOnLine> faces_along(const Terrain& terrain, const std::vector<Shape>& shapes, double reach) {
  std::vector<FaceOnLine> near;
  double side = 0;
  for (const Face& face : whole_rim(terrain)) {
    const auto [from, to] = terrain.ends(face);
    Foot nearest;
    for (const Shape& shape : shapes) {
      for (const Path& line : shape.paths)
        nearest = std::ranges::min(nearest, foot_on(line, (from + to) * 0.5), {}, &Foot::distance);
    }
    if (nearest.beyond_end || nearest.distance > reach * terrain.length(face)) continue;
    near.push_back({face, cross(terrain.normal(face), nearest.direction)});
    side += near.back().share * terrain.length(face);
  }
  for (FaceOnLine& one : near) one.share *= side < 0 ? -1 : 1;
  // The faces of a wall that meets the line lie across it, or look the other way.
  const double least_share = terrain.grid ? 1e-6 : 0.3;
  std::erase_if(near, [&](const FaceOnLine& one) { return one.share < least_share; });
  return near;
}

/// Takes the faces of the terrain's edge that run along a line.
void follow_line(const TomlValue& condition, Boundary& boundary, Case& model) {
  constexpr double reach = 1.25;  // In cells.
  const Terrain& terrain = model.terrain;
  const std::vector<Shape> shapes = read_shapes(condition["line"], condition, formats::Feature::lines, model);
  double projected = 0;
  double staircase = 0;
  std::set<int> outside;
  for (const auto& [face, share] : faces_along(terrain, shapes, reach)) {
    boundary.faces.push_back(face);
    for (const Strip& strip : model.strips(face)) {
      projected += share * strip.width;
      staircase += strip.width;
    }
    if (terrain.grid && terrain.beyond(face) >= 0) outside.insert(terrain.beyond(face));
  }
  if (staircase == 0)
    condition["line"].fail(
        "runs along no edge of the terrain; draw it within a cell of one, or end the terrain there with "
        "terrain.domain");
  boundary.slope_factor = projected / staircase;
  if (model.subgrid) {
    // Some of the pixels' edge lies between two active cells. The open faces pass its water too.
    double whole = 0;
    for (const auto& [face, share] : faces_along(model.ground(), shapes, reach * model.subgrid->columns))
      whole += share * model.ground().length(face);
    boundary.slope_factor *= square(std::max(whole / projected, 1.0));
  }
  // On a raster, all faces against one cell without data have one condition.
  const auto is_shared = [&](const Face& face) { return outside.contains(terrain.beyond(face)); };
  std::erase_if(boundary.faces, is_shared);
  std::ranges::copy_if(terrain.rim(true), std::back_inserter(boundary.faces), is_shared);
}

/// A column of a rating curve, in `unit`. It is the one with any of the `names`, or else the one at `place`.
std::vector<double> rating_column(const formats::CsvTable& table, const std::vector<std::string>& names,
                                  int place, std::string_view unit) {
  for (int column = 0; column < std::ssize(table.header()); ++column) {
    if (std::ranges::count(names, to_lower(trim(formats::without_unit(table.header()[column])))) > 0)
      place = column;
  }
  const std::string_view named = table.header().empty() ? "" : formats::bracketed(table.header()[place]);
  const auto factor = named.empty() ? 1 : formats::leading_unit_factor(named, unit);
  if (!factor)
    throw InputError(table.header_location(), fmt::format("\"{}\" cannot be turned into {}", named, unit));
  std::vector<double> values = table.numbers(place);
  for (double& value : values) value *= *factor;
  return values;
}

/// Beyond the table, the discharge falls to 0 at the lowest bed, and rises as it does in the last interval.
TimeSeries read_rating(const TomlValue& value, const Boundary& boundary, Case& model) {
  constexpr double far = 1000;  // In metres.
  const formats::TableSource source = value.rows();
  source.list_in(model.files);
  const formats::CsvTable table(source);
  if (table.columns() != 2 || table.rows() < 2)
    throw InputError(table.header_location(),
                     "a rating curve has the columns level and discharge, and two rows or more");
  std::vector<double> levels = rating_column(table, {"level", "stage", "elevation", "h"}, 0, series_metres);
  std::vector<double> discharges = rating_column(table, {"discharge", "flow", "q"}, 1, series_discharge);
  if (levels == discharges) throw InputError(table.header_location(), "name the columns level and discharge");
  for (int row = 0; row < table.rows(); ++row) {
    if (discharges[row] < (row == 0 ? 0 : discharges[row - 1]) || (row > 0 && levels[row] <= levels[row - 1]))
      throw InputError(table.location(row),
                       "the levels must rise, and the discharges must not fall or be negative");
  }
  double lowest = INFINITY;
  for (const Face& face : boundary.faces) lowest = std::min(lowest, model.terrain.bed[face.cell]);
  if (levels.back() <= lowest)
    value.fail(fmt::format("ends below the bed, which is at {:.6g} m; give levels, not depths", lowest));
  const std::size_t last = levels.size() - 1;
  discharges.push_back(discharges[last] +
                       far * (discharges[last] - discharges[last - 1]) / (levels[last] - levels[last - 1]));
  levels.push_back(levels[last] + far);
  if (levels.front() > lowest) {
    levels.insert(levels.begin(), lowest);
    discharges.insert(discharges.begin(), 0);
  }
  return {levels, discharges, TimeSeries::Interpolation::linear};
}

/// Keeps the faces whose middle lies in the ranges `x` and `y`.
void clip(const TomlValue& condition, const Terrain& terrain, std::vector<Face>& faces) {
  for (const auto& [key, axis] : {std::pair("x", &Point::x), std::pair("y", &Point::y)}) {
    if (!condition[key]) continue;
    const std::vector<double> range = condition[key].numbers();
    if (range.size() != 2 || range[0] >= range[1]) condition[key].fail("must be [lowest, highest]");
    std::erase_if(faces, [&, along = axis](const Face& face) {
      const auto ends = terrain.ends(face);
      const double middle = reproject(terrain.frame.from_terrain, (ends[0] + ends[1]) * 0.5).*along;
      return middle < range[0] || middle >= range[1];
    });
  }
}

Boundary read_condition(const TomlValue& condition, Boundary boundary, Case& model) {
  const auto plain_kind = [](const TomlValue& value) {
    return value.choice({"wall", "outflow"}) == "wall" ? BoundaryKind::wall : BoundaryKind::outflow;
  };
  if (!condition.is_table()) {
    boundary.kind = plain_kind(condition);
    boundary.concentrations.resize(model.solutes.size());
    return boundary;
  }
  condition.allow_only({"discharge", "depth", "level", "rating", "type", "slope", "concentration",
                        "interpolation", "x", "y", "line", "layer"});
  if (condition["line"]) follow_line(condition, boundary, model);
  clip(condition, model.terrain, boundary.faces);
  const std::map<std::string, BoundaryKind> kinds = {{"discharge", BoundaryKind::discharge},
                                                     {"depth", BoundaryKind::depth},
                                                     {"level", BoundaryKind::level},
                                                     {"rating", BoundaryKind::rating},
                                                     {"slope", BoundaryKind::outflow}};
  std::vector<std::string> keys = {"discharge", "depth", "level", "rating", "type"};
  if (std::ranges::none_of(keys, [&](const std::string& key) { return condition[key].exists(); }))
    keys.emplace_back("slope");
  const TomlValue value = one_of(condition, keys, "condition");
  boundary.kind = value.key() == "type" ? plain_kind(value) : kinds.at(value.key());
  if (boundary.kind == BoundaryKind::discharge && boundary.name == "nodata") {
    value.fail("cannot enter from all cells without data; use an [[inflow]], or a boundary along a line");
  }
  if (const TomlValue slope = condition["slope"]) {
    if (boundary.kind != BoundaryKind::outflow) slope.fail("belongs to type = \"outflow\"");
    boundary.slope = slope.non_negative();
  }
  if (boundary.kind == BoundaryKind::rating) {
    if (!boundary.faces.empty()) boundary.rating = read_rating(value, boundary, model);
  } else if (value.key() != "type" && value.key() != "slope") {
    const SeriesRules rules{
        .unit = boundary.kind == BoundaryKind::discharge ? series_discharge : series_metres,
        .signed_values = boundary.kind != BoundaryKind::depth};
    boundary.value = read_series(value, condition, rules, model);
    boundary.is_overfall = boundary.kind == BoundaryKind::depth && boundary.value.highest(0, model.end) <= 0;
  }
  boundary.concentrations = read_concentrations(condition, model);
  return boundary;
}

/// A level that is held over lower water sends in a bore, whose crest and reflections stand above that level.
void note_sudden_start(const TomlValue& condition, const Boundary& boundary, Case& model) {
  constexpr double marked_rise = 0.25;
  if (boundary.kind != BoundaryKind::level) return;
  const Terrain& terrain = model.terrain;
  const int cell =
      std::ranges::min(boundary.faces, {}, [&](const Face& face) { return terrain.bed[face.cell]; }).cell;
  const double rise = boundary.value.at(0) - terrain.bed[cell] - model.pool(cell, model.depth[cell]).height;
  if (rise < marked_rise) return;
  model.notes.push_back(
      fmt::format("{} starts {:.3g} m above the water or ground inside, so a surge enters that may "
                  "rise above it; to avoid that, give initial.level or a rising series",
                  condition.name(), rise));
}

}  // namespace

void read_boundaries(const TomlValue& section, Case& model) {
  std::map<Face, std::string> owners;
  for (const TomlValue& entry : section.entries()) {
    if (entry.items().empty()) entry.fail("has no condition");
    for (const TomlValue& condition : entry.items()) {
      Boundary boundary{.name = entry.key()};
      if (!condition.is_table() || !condition["line"]) boundary.faces = faces_named(entry, model.terrain);
      boundary = read_condition(condition, std::move(boundary), model);
      std::erase_if(boundary.faces, [&](const Face& face) { return model.strips(face).empty(); });
      if (boundary.faces.empty() && boundary.kind != BoundaryKind::wall) {
        condition.fail("touches no active cell; the edge of the cells with data is the boundary \"nodata\"");
      }
      for (const Face& face : boundary.faces) {
        const auto [owner, fresh] = owners.emplace(face, condition.name());
        if (fresh) continue;
        condition.fail(fmt::format("gives a second condition, after {}, to a face of {}", owner->second,
                                   model.terrain.describe(face.cell)));
      }
      note_sudden_start(condition, boundary, model);
      if (boundary.kind != BoundaryKind::wall) model.boundaries.push_back(std::move(boundary));
    }
  }
  std::vector<std::string> unnamed;
  for (const auto& [tag, group] : model.terrain.mesh.groups) {
    if (!section[group.name] && !section[std::to_string(tag)] && !group.faces.empty()) {
      unnamed.push_back(group.name);
    }
  }
  if (unnamed.empty()) return;
  model.notes.push_back("these boundaries have no condition, and so are walls: " + join(unnamed, ", "));
}

void read_inflow(const TomlValue& section, Case& model) {
  section.allow_only({"x", "y", "radius", "discharge", "concentration", "interpolation"});
  const std::vector<int> pixels = inflow_cells(model, {section["x"].number(), section["y"].number()},
                                               section["radius"].non_negative(0), section.location());
  model.inflows.push_back({model.cells_over(pixels),
                           read_series(section["discharge"], section, {series_discharge}, model),
                           read_concentrations(section, model)});
}

}  // namespace fluvia::flood
