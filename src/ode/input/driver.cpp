#include "ode/input/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "formats/series.hpp"
#include "ode/input/spline.hpp"

namespace fluvia::ode {
namespace {

using formats::Series;
using formats::TomlValue;

Series read_points(const TomlValue& entry, std::vector<std::filesystem::path>& files) {
  if (entry["file"]) {
    if (entry["times"] || entry["values"]) entry.fail("takes a file, or times and values, but not both");
    return formats::read_series(files.emplace_back(entry["file"].path()), entry["column"].text(""));
  }
  Series series{entry["times"].numbers(), entry["values"].numbers()};
  if (series.times.empty() || series.times.size() != series.values.size()) {
    entry.fail(fmt::format("has {} times and {} values", series.times.size(), series.values.size()));
  }
  if (std::ranges::adjacent_find(series.times, std::greater_equal()) != series.times.end()) {
    entry["times"].fail("must ascend");
  }
  return series;
}

/// Makes the series end one period after its start, on its first value.
void close_cycle(Series& series, const TomlValue& entry, bool may_jump) {
  const double span = series.times.back() - series.times.front();
  const double period = entry["period"].positive(span);
  if (period == 0 || period < span * (1 - 1e-12)) {
    entry.fail(fmt::format("needs a period above 0, and of at least its series' length of {}", span));
  }
  if (period > span * (1 + 1e-12)) {
    series.times.push_back(series.times.front() + period);
    series.values.push_back(series.values.front());
  }
  const auto [lowest, highest] = std::ranges::minmax(series.values);
  if (!may_jump && std::abs(series.values.back() - series.values.front()) > 1e-6 * (highest - lowest)) {
    entry.fail(
        fmt::format("repeats, but starts at {} and ends at {}; make them equal, or give a longer period",
                    series.values.front(), series.values.back()));
  }
}

std::vector<Piece> pieces_of(const Series& series, const std::string& interpolation, bool periodic) {
  const std::vector<double>& times = series.times;
  const std::vector<double>& values = series.values;
  const bool cubic = (interpolation == "cubic" || interpolation == "monotone") && times.size() > 1;
  std::vector<double> slopes;
  if (cubic) slopes = (interpolation == "cubic" ? spline_slopes : monotone_slopes)(times, values, periodic);
  std::vector<Piece> pieces;
  if (!periodic) pieces.push_back({times.front(), times.front(), values.front()});
  for (std::size_t i = 0; i + 1 < times.size(); ++i) {
    const double width = times[i + 1] - times[i];
    const double secant = (values[i + 1] - values[i]) / width;
    if (cubic) {
      const double bend = (slopes[i] + slopes[i + 1] - 2 * secant) / width;
      pieces.push_back(
          {times[i + 1], times[i], values[i], slopes[i], (secant - slopes[i]) / width - bend, bend / width});
    } else {
      pieces.push_back({times[i + 1], times[i], values[i], interpolation == "step" ? 0 : secant});
    }
  }
  if (!periodic) pieces.push_back({std::numeric_limits<double>::infinity(), times.back(), values.back()});
  return pieces;
}

/// How far the pieces go beyond the range of the series, as a share of that range.
double overshoot(const std::vector<Piece>& pieces, const Series& series) {
  const auto [lowest, highest] = std::ranges::minmax(series.values);
  double most = 0;
  for (const Piece& piece : pieces) {
    const double width = piece[PieceColumn::end] - piece[PieceColumn::origin];
    if (!std::isfinite(width)) continue;
    for (const double share : {0.25, 0.5, 0.75}) {
      double value = 0;
      for (int k = PieceColumn::count - 1; k >= PieceColumn::coefficients; --k)
        value = value * share * width + piece[k];
      most = std::max({most, value - highest, lowest - value});
    }
  }
  return highest > lowest ? most / (highest - lowest) : 0;
}

}  // namespace

Driver read_driver(const TomlValue& entry, std::vector<std::filesystem::path>& files,
                   std::vector<std::string>& notes) {
  std::string interpolation = "monotone";
  bool periodic = false;
  Series series;
  if (entry.is_text()) {
    series = formats::read_series(files.emplace_back(entry.path()));
  } else {
    entry.allow_only({"file", "column", "times", "values", "interpolation", "periodic", "period"});
    interpolation = entry["interpolation"].choice({"monotone", "cubic", "linear", "step"}, interpolation);
    periodic = entry["periodic"].boolean(entry["period"].exists());
    series = read_points(entry, files);
    if (periodic) close_cycle(series, entry, interpolation == "step");
  }
  std::vector<Piece> pieces = pieces_of(series, interpolation, periodic);
  if (const double beyond = overshoot(pieces, series); beyond > 0.1) {
    notes.push_back(
        fmt::format("{}: the spline of {} leaves the range of its data by {:.3g} times that range; "
                    "interpolation = \"monotone\" stays within it",
                    entry.location().text(), entry.key(), beyond));
  }
  return {.name = entry.key(),
          .pieces = std::move(pieces),
          .period = periodic ? series.times.back() - series.times.front() : 0,
          .first_time = series.times.front(),
          .last_time = series.times.back()};
}

}  // namespace fluvia::ode
