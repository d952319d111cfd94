#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "flood/input/sections.hpp"
#include "formats/raster_series.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::flood {
namespace {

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
  if (const NumberArray* const array = value.array())
    return {.rules = rules,
            .given = RasterSampler(model.terrain).take(*array, value.name(), rules, model.notes)};
  return {.file = value.path(), .rules = rules};
}

/// 1 mm/h while the maps last. The last lasts as long as the one before it.
TimeSeries rate_of_maps(const std::vector<RainMap>& maps, const std::string& list, Case& model) {
  std::vector<double> times = {maps.front().start - 1, maps.front().start};
  std::vector<double> rates = {0, mm_per_hour};
  const double end = maps.back().start + maps.back().rules.period;
  if (maps.size() == 1 && maps.back().rules.period == 0) {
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
    if (map.band == 1) model.files.push_back(map.file);
    std::vector<std::string> notes;
    sampler.read(map, notes);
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

/// The frames of a NetCDF file. Each lasts between its bounds or, without those, from its time to the next.
std::vector<RainMap> read_rain_frames(const TomlValue& section, Case& model) {
  const std::filesystem::path file = section["rasters"].path();
  const formats::RasterSeries series = formats::read_raster_series(file, section["variable"].text(""));
  const auto frames = std::make_shared<const formats::RasterFile>(series.file);
  const std::string unit = frames->read(1).unit;
  const bool is_total = formats::unit_factor(unit, "m") || formats::unit_factor(unit, "kg m-2");
  if (is_total && series.bounds.empty() && !section["stamps"]) {
    section["rasters"].fail(
        "gives a depth for each frame, but no bounds of its times; say with stamps = \"start\" or \"end\" "
        "when they are taken");
  }
  const std::size_t count = series.stamps.size();
  std::vector<double> edges = series.stamps;
  if (!series.bounds.empty()) {
    if (section["stamps"]) section["stamps"].fail("is not needed: the file gives the bounds of its times");
    for (std::size_t k = 0; k < count; ++k) {
      edges[k] = series.bounds[2 * k];
      if (k > 0 && std::abs(edges[k] - series.bounds[2 * k - 1]) > 1)
        section["rasters"].fail(
            fmt::format("has a gap before frame {}; fill it with frames of zeros", k + 1));
    }
    edges.push_back(series.bounds.back());
  } else if (count == 1) {
    edges.push_back(edges.back());
  } else if (section["stamps"].choice({"start", "end"}, "start") == "end") {
    edges.insert(edges.begin(), 2 * edges[0] - edges[1]);
  } else {
    edges.push_back(2 * edges[count - 1] - edges[count - 2]);
  }
  if (!model.calendar.seconds) {
    model.calendar.seconds = edges.front();
    model.calendar.taken_from = file.string();
  }
  const double start = *model.calendar.seconds;
  if (count > 1 && (edges.back() <= start || edges.front() >= start + model.end)) {
    section["rasters"].fail(
        fmt::format("lasts from {:.0f} s to {:.0f} s, so none of it falls in the run; check time.start",
                    edges.front() - start, edges.back() - start));
  }
  std::vector<RainMap> maps;
  for (std::size_t k = 0; k < count; ++k) {
    maps.push_back({.start = edges[k] - start,
                    .file = file,
                    .rules = rain_rules(mm_per_hour, edges[k + 1] - edges[k]),
                    .frames = frames,
                    .band = static_cast<int>(k) + 1});
  }
  return maps;
}

}  // namespace

void read_rain(const TomlValue& section, Case& model) {
  section.allow_only({"mm_per_hour", "mm_per_day", "pattern", "rasters", "variable", "stamps",
                      "concentration", "interpolation"});
  Rain& rain = model.rain;
  rain.concentrations = read_concentrations(section, model);
  if (!section) return;
  const TomlValue rate = one_of(section, {"mm_per_hour", "mm_per_day", "rasters"}, "rate");
  const double unit = rate.key() == "mm_per_day" ? mm_per_hour / 24 : mm_per_hour;
  const bool has_frames = rate.key() == "rasters" && formats::is_netcdf(rate.path());
  for (const TomlValue& key : {section["variable"], section["stamps"]}) {
    if (key && !has_frames) key.fail("belongs to rasters in a NetCDF file");
  }
  if (rate.key() == "rasters") {
    rain.maps = has_frames ? read_rain_frames(section, model) : read_rain_maps(rate.path(), model);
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

}  // namespace fluvia::flood
