#include "formats/raster_series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::formats {
namespace {

RasterFile open_variable(const std::filesystem::path& path, const std::string& variable) {
  return RasterFile(path, fmt::format("NETCDF:\"{}\":{}", path.string(), variable));
}

RasterFile choose_variable(const std::filesystem::path& path, const std::string& variable) {
  RasterFile whole(path);
  std::vector<std::string> names;
  if (whole.bands() > 0) names.push_back(whole.metadata("NETCDF_VARNAME", 1));
  for (int k = 1; whole.bands() == 0; ++k) {
    const std::string part = whole.metadata(fmt::format("SUBDATASET_{}_NAME", k), 0, "SUBDATASETS");
    if (part.empty()) break;
    if (!RasterFile(path, part).metadata("NETCDF_DIM_EXTRA").empty())
      names.push_back(part.substr(part.rfind(':') + 1));
  }
  if (names.empty()) throw InputError({path.string()}, "the file has no variable over x, y and time");
  if (variable.empty() ? names.size() > 1 : std::ranges::count(names, variable) == 0)
    throw InputError({path.string()}, "name one of the file's maps as the variable: " + join(names, ", "));
  if (whole.bands() > 0) return whole;
  return open_variable(path, variable.empty() ? names.front() : variable);
}

/// The conventions allow a date without its leading zeros, as in "1900-1-1 0:0:0".
std::optional<double> parse_origin(const std::string& text) {
  if (const auto stamp = parse_time_stamp(text)) return stamp;
  Date date;
  int hour = 0;
  int minute = 0;
  int used = 0;
  const char* const whole = "%7d-%2d-%2d %n%2d:%2d:%lf %n";
  // NOLINTNEXTLINE(cert-err34-c): the widths bound the numbers, and `used` shows how far it got.
  std::sscanf(text.c_str(), whole, &date.year, &date.month, &date.day, &used, &hour, &minute, &date.seconds,
              &used);
  date.seconds += 3600 * hour + 60 * minute;
  const std::string zone = text.substr(used);
  if (used == 0 || !date.exists() || !(zone.empty() || zone == "UTC" || zone == "Z")) return {};
  return date.seconds_since({});
}

struct TimeAxis {
  std::string name;
  double unit;    ///< In seconds.
  double origin;  ///< In seconds from 1970.
};

TimeAxis time_axis(const RasterFile& file, const Location& where) {
  constexpr std::string_view since = " since ";
  std::string axes = file.metadata("NETCDF_DIM_EXTRA");  // Such as "{time,height}".
  std::erase_if(axes, [](char letter) { return letter == '{' || letter == '}'; });
  for (std::size_t first = 0; first < axes.size();) {
    const std::string name = axes.substr(first, axes.find(',', first) - first);
    first += name.size() + 1;
    const std::string units = file.metadata(name + "#units");
    const std::size_t split = units.find(since);
    if (split == std::string::npos) continue;
    const auto unit = unit_factor(units.substr(0, split), "s");
    const auto origin = parse_origin(units.substr(split + since.size()));
    if (!unit || !origin) throw InputError(where, fmt::format("cannot read the unit of time \"{}\"", units));
    const std::string calendar = to_lower(file.metadata(name + "#calendar"));
    const bool is_gregorian = calendar.empty() || calendar == "standard" || calendar == "gregorian";
    const bool before_reform = *origin < Date{.year = 1582, .month = 10, .day = 15}.seconds_since({});
    if (calendar != "proleptic_gregorian" && (!is_gregorian || before_reform)) {
      throw InputError(where, fmt::format("the times, \"{}\" in the calendar \"{}\", are no Gregorian dates; "
                                          "convert them, as with cdo setcalendar and setreftime",
                                          units, calendar));
    }
    return {name, *unit, *origin};
  }
  throw InputError(where, "the variable has no axis of time, with units such as \"hours since 2020-01-01\"");
}

}  // namespace

bool is_netcdf(const std::filesystem::path& path) {
  return std::ranges::count(std::array{".nc", ".nc4", ".cdf"}, to_lower(path.extension().string())) > 0;
}

RasterSeries read_raster_series(const std::filesystem::path& path, const std::string& variable) {
  const Location where{path.string()};
  RasterSeries series{choose_variable(path, variable)};
  const TimeAxis axis = time_axis(series.file, where);
  for (int band = 1; band <= series.file.bands(); ++band) {
    const auto time = parse_number(series.file.metadata("NETCDF_DIM_" + axis.name, band));
    if (!time) throw InputError(where, fmt::format("frame {} has no time", band));
    const double stamp = axis.origin + axis.unit * *time;
    if (band > 1 && stamp <= series.stamps.back()) {
      throw InputError(where, fmt::format("frame {} is no later than the one before it; keep one level or "
                                          "member, and sort the times",
                                          band));
    }
    series.stamps.push_back(stamp);
  }
  if (const std::string bounds = series.file.metadata(axis.name + "#bounds"); !bounds.empty()) {
    for (const double time : open_variable(path, bounds).numbers())
      series.bounds.push_back(axis.origin + axis.unit * time);
    std::ranges::sort(series.bounds);  // GDAL may turn the rows over.
    if (series.bounds.size() != 2 * series.stamps.size())
      throw InputError(where, fmt::format("{} does not give two bounds for each time", bounds));
  }
  return series;
}

}  // namespace fluvia::formats
