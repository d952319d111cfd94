#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "flood/input/sections.hpp"
#include "flood/input/soils.hpp"
#include "formats/fill_marks.hpp"

namespace fluvia::flood {
namespace {

constexpr double mm_per_hour = 1e-3 / 3600;

/// What a series measures. Its numbers are in `unit` unless its table names another.
struct SeriesRules {
  std::string_view unit;  ///< Empty for a concentration, which may have any.
  bool signed_values = false;
};

constexpr std::string_view series_metres = "m";
constexpr std::string_view series_discharge = "m3/s";

void check_values(const formats::SeriesTable& table, const TomlValue& key, const SeriesRules& rules) {
  const std::vector<double> written = table.values();
  const bool height = rules.unit == series_metres;
  for (int row = 0; row < table.rows(); ++row) {
    const double value = written[row];
    if (value < 0 && !rules.signed_values)
      throw InputError(table.location(row),
                       fmt::format("{} cannot be negative, but is {}", key.name(), value));
    if (formats::is_fill_mark(value) && (value < 0 || height || value > 1e19))
      throw InputError(table.location(row),
                       fmt::format("{} seems to mean no data; delete the row, or fill it in", value));
  }
}

/// A number, or a table of times and values. `owner` is the table that may say how to interpolate.
TimeSeries read_series(const TomlValue& value, const TomlValue& owner, const SeriesRules& rules,
                       Case& model) {
  const bool stepped = owner["interpolation"].choice({"linear", "step"}, "linear") == "step";
  if (!value.has_rows()) return rules.signed_values ? value.number() : value.non_negative();
  const formats::TableSource source = value.rows();
  const std::filesystem::path& file = source.name;
  source.list_in(model.files);
  formats::SeriesTable table(source);
  std::vector<double> times = table.times_in("s", model.calendar);
  check_values(table, value, rules);
  std::vector<double> values = rules.unit.empty() ? table.values() : table.values_in(rules.unit);
  std::ranges::copy(table.notes(), std::back_inserter(model.notes));
  if (times.front() > 0 && values.front() != 0) {
    model.notes.push_back(fmt::format("{} starts at {} s; its first value, {}, holds until then",
                                      file.string(), times.front(), values.front()));
  }
  if (times.back() < model.end && values.back() != 0) {
    model.notes.push_back(fmt::format("{} ends at {} s; its last value, {}, holds from then on",
                                      file.string(), times.back(), values.back()));
  }
  using enum TimeSeries::Interpolation;
  const TimeSeries series(std::move(times), std::move(values), stepped ? step : linear);
  return model.series_files
      .emplace_back(SeriesFile{.key = value.name(), .file = source.held ? "" : file, .series = series})
      .series;
}

std::vector<TimeSeries> read_concentrations(const TomlValue& owner, Case& model) {
  const TomlValue given = owner["concentration"];
  if (given && model.solutes.empty()) given.fail("needs a [[solute]]");
  if (given && !given.is_table() && model.solutes.size() == 1) return {read_series(given, owner, {}, model)};
  std::vector<std::string> names;
  for (const Solute& solute : model.solutes) names.push_back(solute.name);
  given.allow_only(names);
  std::vector<TimeSeries> all;
  for (const std::string& name : names) {
    all.push_back(given[name] ? read_series(given[name], owner, {}, model) : TimeSeries(0));
  }
  return all;
}

/// The one key of `keys` that a table has.
TomlValue one_of(const TomlValue& table, const std::vector<std::string>& keys, const std::string& what) {
  std::vector<std::string> found;
  std::ranges::copy_if(keys, std::back_inserter(found), [&](const auto& key) { return table[key].exists(); });
  if (found.empty()) table.fail(fmt::format("has no {}; give one of {}", what, join(keys, ", ")));
  if (found.size() > 1) table.fail(fmt::format("has more than one {}: {}", what, join(found, " and ")));
  return table[found.front()];
}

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
  entry.fail(fmt::format("is no boundary of this terrain, which has {}{}", join(known, ", "),
                         suggestion(name, known)));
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
  condition.allow_only(
      {"discharge", "depth", "level", "type", "slope", "concentration", "interpolation", "x", "y"});
  const TomlValue value = one_of(condition, {"discharge", "depth", "level", "type"}, "condition");
  boundary.kind = value.key() == "type"    ? plain_kind(value)
                  : value.key() == "depth" ? BoundaryKind::depth
                  : value.key() == "level" ? BoundaryKind::level
                                           : BoundaryKind::discharge;
  if (boundary.kind == BoundaryKind::discharge && boundary.name == "nodata") {
    value.fail("cannot enter from cells without data; use an [[inflow]]");
  }
  if (const TomlValue slope = condition["slope"]) {
    if (boundary.kind != BoundaryKind::outflow) slope.fail("belongs to type = \"outflow\"");
    boundary.slope = slope.non_negative();
  }
  if (value.key() != "type") {
    const SeriesRules rules{
        .unit = boundary.kind == BoundaryKind::discharge ? series_discharge : series_metres,
        .signed_values = boundary.kind != BoundaryKind::depth};
    boundary.value = read_series(value, condition, rules, model);
    boundary.is_overfall = boundary.kind == BoundaryKind::depth && boundary.value.highest(0, model.end) <= 0;
  }
  boundary.concentrations = read_concentrations(condition, model);
  clip(condition, model.terrain, boundary.faces);
  return boundary;
}

/// A level that is held over lower water sends in a bore, whose crest and reflections stand above that level.
void note_sudden_start(const TomlValue& condition, const Boundary& boundary, Case& model) {
  constexpr double marked_rise = 0.25;
  if (boundary.kind != BoundaryKind::level) return;
  const Terrain& terrain = model.terrain;
  const int cell =
      std::ranges::min(boundary.faces, {}, [&](const Face& face) { return terrain.bed[face.cell]; }).cell;
  const double rise = boundary.value.at(0) - terrain.bed[cell] - model.depth[cell];
  if (rise < marked_rise) return;
  model.notes.push_back(
      fmt::format("{} starts {:.3g} m above the water or ground inside, so a surge enters that may "
                  "rise above it; to avoid that, give initial.level or a rising series",
                  condition.name(), rise));
}

FieldRules rain_rules(double unit, double period) {
  return {.measure = FieldRules::rain, .unit = unit, .period = period};
}

bool names_raster(const TomlValue& value) {
  if (!value.is_text()) return value.array() != nullptr;
  const std::string ending = to_lower(value.path().extension().string());
  return std::ranges::count(std::array{".tif", ".tiff", ".asc", ".vrt", ".img", ".nc", ".bil", ".flt"},
                            ending) > 0;
}

RainMap lasting_map(const TomlValue& value, const FieldRules& rules, Case& model) {
  if (value.array() != nullptr) return {.rules = rules, .given = read_field(value, rules, model)};
  return {.file = value.path(), .rules = rules};
}

/// 1 mm/h while the maps last. The last lasts as long as the one before it.
TimeSeries rate_of_maps(const std::vector<RainMap>& maps, const std::string& list, Case& model) {
  std::vector<double> times = {maps.front().start - 1, maps.front().start};
  std::vector<double> rates = {0, mm_per_hour};
  const double end = maps.back().start + maps.back().rules.period;
  if (maps.size() == 1) {
    model.notes.push_back(fmt::format("{} has one map, which holds from {} s on", list, end));
  } else if (end < model.end) {
    times.push_back(end);
    rates.push_back(0);
    model.notes.push_back(
        fmt::format("{}: its last map holds until {} s, and then the rain stops", list, end));
  }
  return {times, rates, TimeSeries::Interpolation::step};
}

/// Reads every map once, so that a fault shows before the run. The first note of a kind stands for all.
void check_rain_maps(Case& model) {
  RasterSampler sampler(model.terrain);
  std::set<std::string> kinds;
  for (const RainMap& map : model.rain.maps) {
    if (map.file.empty()) continue;
    model.files.push_back(map.file);
    std::vector<std::string> notes;
    sampler.read(map.file, map.rules, notes);
    model.raster_parts.insert(model.raster_parts.end(), sampler.parts().begin(), sampler.parts().end());
    for (const std::string& note : notes) {
      std::string kind = note.substr(map.file.string().size());
      std::erase_if(kind, [](unsigned char letter) { return std::isdigit(letter) != 0; });
      if (kinds.insert(kind).second) model.notes.push_back(note);
    }
  }
}

/// Each map lasts until the next.
std::vector<RainMap> read_rain_maps(const std::filesystem::path& list, Case& model) {
  model.files.push_back(list);
  formats::SeriesTable table(list, "", formats::SeriesTable::Values::text);
  const std::vector<double> times = table.times_in("s", model.calendar);
  std::ranges::copy(table.notes(), std::back_inserter(model.notes));
  std::vector<RainMap> maps;
  for (int row = 0; row < table.rows(); ++row) {
    const RainMap map{times[row], find_file(list.parent_path(), std::string(table.text(row))),
                      rain_rules(mm_per_hour, 0)};
    if (!exists(map.file)) throw InputError(table.location(row), "there is no file " + map.file.string());
    if (row > 0) maps.back().rules.period = map.start - maps.back().start;
    maps.push_back(map);
  }
  if (maps.size() > 1) maps.back().rules.period = maps[maps.size() - 2].rules.period;
  return maps;
}

Infiltration::Soil read_soil(const TomlValue& soil, InfiltrationLaw law, std::vector<std::string> keys) {
  if (law == InfiltrationLaw::green_ampt) {
    keys.insert(keys.end(), {"conductivity_mm_per_hour", "suction", "moisture_deficit"});
    soil.allow_only(keys);
    const double deficit = soil["moisture_deficit"].non_negative();
    if (deficit > 1) soil["moisture_deficit"].fail("is a fraction of the soil's volume, at most 1");
    return {soil["conductivity_mm_per_hour"].non_negative() * mm_per_hour,
            soil["suction"].non_negative() * deficit, 0};
  }
  const std::array<std::string, 3> names = {"final_mm_per_hour", "initial_mm_per_hour", "decay_per_hour"};
  const std::array units = {mm_per_hour, mm_per_hour, 1. / 3600};
  keys.insert(keys.end(), {"class", names[0], names[1], names[2]});
  soil.allow_only(keys);
  Infiltration::Soil values{};
  if (soil["class"]) values = horton_soil(soil["class"].choice(soil_class_names()));
  for (int k = 0; k < 3; ++k) {
    if (soil[names[k]] || !soil["class"]) values[k] = soil[names[k]].non_negative() * units[k];
  }
  return values;
}

}  // namespace

void read_boundaries(const TomlValue& section, Case& model) {
  std::map<Face, std::string> owners;
  for (const TomlValue& entry : section.entries()) {
    const std::vector<Face> faces = faces_named(entry, model.terrain);
    if (entry.items().empty()) entry.fail("has no condition");
    for (const TomlValue& condition : entry.items()) {
      Boundary boundary = read_condition(condition, {.name = entry.key(), .faces = faces}, model);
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
  model.inflows.push_back({inflow_cells(model.terrain, {section["x"].number(), section["y"].number()},
                                        section["radius"].non_negative(0), section.location()),
                           read_series(section["discharge"], section, {series_discharge}, model),
                           read_concentrations(section, model)});
}

void read_rain(const TomlValue& section, Case& model) {
  section.allow_only({"mm_per_hour", "mm_per_day", "pattern", "rasters", "concentration", "interpolation"});
  Rain& rain = model.rain;
  rain.concentrations = read_concentrations(section, model);
  if (!section) return;
  const TomlValue rate = one_of(section, {"mm_per_hour", "mm_per_day", "rasters"}, "rate");
  const double unit = rate.key() == "mm_per_day" ? mm_per_hour / 24 : mm_per_hour;
  if (rate.key() == "rasters") {
    rain.maps = read_rain_maps(rate.path(), model);
    rain.rate = rate_of_maps(rain.maps, rate.path().string(), model);
  } else if (names_raster(rate)) {
    rain.maps = {lasting_map(rate, rain_rules(unit, 1e-3 / unit), model)};
    rain.rate = unit;
  } else {
    rain.rate =
        read_series(rate, section, {rate.key() == "mm_per_day" ? "mm/day" : "mm/h"}, model).scaled(unit);
  }
  if (const TomlValue pattern = section["pattern"]) {
    if (!rain.maps.empty()) pattern.fail("multiplies a number or a series, not rain from rasters");
    rain.maps = {lasting_map(pattern, {}, model)};
  }
  check_rain_maps(model);
}

void read_infiltration(const TomlValue& section, Case& model) {
  if (!section) return;
  Infiltration& infiltration = model.infiltration;
  infiltration.law = section["model"].choice({"horton", "green_ampt"}) == "horton"
                         ? InfiltrationLaw::horton
                         : InfiltrationLaw::green_ampt;
  if (!section["map"] && !section["soil"]) {
    infiltration.soils[1] = read_soil(section, infiltration.law, {"model"});
    return;
  }
  section.allow_only({"model", "map", "soil"});
  const TomlValue map = section["map"];
  const FieldRules rules{.without_data = -1};
  infiltration.ids =
      map.array() != nullptr ? read_field(map, rules, model) : read_field(map.path(), rules, model);
  if (!section["soil"]) section.fail("has a map, and needs an [[infiltration.soil]] for each of its ids");
  for (const TomlValue& soil : section["soil"].items()) {
    const int id = static_cast<int>(soil["id"].integer(0));
    if (!infiltration.soils.emplace(id, read_soil(soil, infiltration.law, {"id"})).second) {
      soil["id"].fail("is that of an earlier soil");
    }
  }
  note_unknown_soils(model);
}

}  // namespace fluvia::flood
