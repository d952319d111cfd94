#include "ode/input/read_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "ode/input/named_values.hpp"

namespace fluvia::ode {
namespace {

using formats::TomlValue;

/// Single precision counts exactly up to here.
constexpr double max_samples = 1 << 24;

/// In the order of `Statistic`.
const std::vector<std::string> statistic_names = {
    "mean",  "std",     "rms",      "min",      "max",        "max_magnitude", "time_of_min", "time_of_max",
    "peaks", "troughs", "dxdt_min", "dxdt_max", "d2xdt2_min", "d2xdt2_max",    "apd50",       "apd90"};

double whole_intervals(double span, double interval) {
  return std::floor(span / interval * (1 + 1e-12) + 1e-9);
}

double begun_intervals(double span, double interval) { return std::ceil(span / interval * (1 - 1e-9)); }

int count_intervals(const TomlValue& every, double span, double interval) {
  const double count = whole_intervals(span, interval);
  if (count > max_samples)
    every.fail(fmt::format("gives {} samples a run, and the limit is {}", count, max_samples));
  return static_cast<int>(count);
}

std::vector<double> read_save_times(const TomlValue& section, double first, double end) {
  if (section["times"]) {
    if (section["every"]) section.fail("takes every or times, but not both");
    std::vector<double> times = section["times"].numbers();
    if (times.empty() || times.front() < first || times.back() > end ||
        std::ranges::adjacent_find(times, std::greater_equal()) != times.end()) {
      section["times"].fail(
          fmt::format("must ascend, from {} at the earliest to {} at the latest", first, end));
    }
    return times;
  }
  if (!section["every"]) return {end};
  const double every = section["every"].positive();
  const int count = count_intervals(section["every"], end - first, every);
  std::vector<double> times;
  for (int k = 0; k <= count; ++k) times.push_back(std::clamp(grid_time(first, every, k), first, end));
  return times;
}

Summary read_summary(const NamedValue& entry, const Dynamics& model, expr::Scope& scope) {
  Summary summary{{entry.name, model.finished(as_number(scope.get(entry.name, entry.value.location())))}};
  for (const TomlValue& item : entry.value.items()) {
    const auto found = std::ranges::find(statistic_names, item.choice(statistic_names));
    const auto statistic = static_cast<Statistic>(found - statistic_names.begin());
    if (std::ranges::count(summary.statistics, statistic) == 0) summary.statistics.push_back(statistic);
  }
  if (summary.statistics.empty()) entry.value.fail("names no statistic");
  return summary;
}

Summaries read_summaries(const TomlValue& section, const Dynamics& model, expr::Scope& scope, double first,
                         double end) {
  Summaries summaries{.start = first, .end = end};
  if (!section) return summaries;
  // A variable may share its name with a setting, and then holds no number.
  const auto setting = [&](const char* key) { return section[key].is_number() ? section[key] : section[""]; };
  const std::vector<std::string> settings = {"every", "window", "max_peaks"};
  for (const NamedValue& entry : named_values(section)) {
    if (!entry.value.is_number()) {
      summaries.variables.push_back(read_summary(entry, model, scope));
    } else if (std::ranges::count(settings, entry.name) == 0) {
      entry.value.fail("must be a list of statistics; the settings are every, window and max_peaks");
    }
  }
  if (summaries.variables.empty()) section.fail("names no variable; write, say, x = [\"mean\"]");
  summaries.windowed = setting("window").exists();
  const double window = setting("window").positive(end - first);
  summaries.max_peaks = static_cast<int>(setting("max_peaks").integer(0, 10000, 5));
  summaries.sampled = setting("every").exists();
  if (!summaries.sampled) {
    summaries.interval = window;
    count_intervals(section["window"], end - first, window);
    summaries.samples = static_cast<int>(begun_intervals(end - first, window));
    return summaries;
  }
  summaries.interval = setting("every").positive();
  summaries.samples = count_intervals(section["every"], end - first, summaries.interval);
  if (summaries.samples == 0) section["every"].fail("is longer than the time that is summarised");
  const double per_window = whole_intervals(window, summaries.interval);
  if (summaries.windowed && std::abs(per_window * summaries.interval - window) > 1e-9 * window) {
    section["window"].fail("must be a whole multiple of summaries.every");
  }
  summaries.window_samples = static_cast<int>(std::min<double>(per_window, summaries.samples));
  return summaries;
}

}  // namespace

const std::string& statistic_name(Statistic statistic) {
  return statistic_names[static_cast<int>(statistic)];
}

std::vector<std::string> Summaries::columns() const {
  std::vector<std::string> names;
  for (const auto& [quantity, statistics] : variables) {
    for (const Statistic statistic : statistics) {
      const std::string name = quantity.name + "_" + statistic_name(statistic);
      names.push_back(name);
      for (int k = 1; k < width(statistic); ++k)
        names.push_back(fmt::format("{}_{}", name.substr(0, name.size() - 1), k));
    }
  }
  return names;
}

double grid_time(double start, double interval, long long count) {
  const double offset = static_cast<double>(count) * interval;
  const double time = start + offset;
  if (count == 0 || time == 0) return time;
  const int decimals = 14 - static_cast<int>(std::floor(std::log10(std::max(std::abs(start), offset))));
  if (decimals < 0 || decimals > 22) return time;
  const double scale = std::pow(10.0, decimals);
  return std::round(time * scale) / scale + 0.0;
}

Outputs read_outputs(const TomlValue& root, const Dynamics& model, expr::Scope& scope, double first,
                     double end) {
  const TomlValue section =
      root["output"].allow_only({"save", "every", "times", "format", "final", "ensemble"});
  Outputs outputs{.hdf5 = section["format"].choice({"csv", "hdf5"}, "csv") == "hdf5",
                  .finals = section["final"].boolean(!section["ensemble"])};
  if (section["ensemble"] && model.noise.count == 0)
    section["ensemble"].fail("needs paths, which [noise] makes");
  for (const TomlValue& item : section["ensemble"].items()) {
    const auto found = std::ranges::find(statistic_names, item.choice({"mean", "std", "min", "max"}));
    const auto statistic = static_cast<Statistic>(found - statistic_names.begin());
    if (std::ranges::count(outputs.ensemble, statistic) == 0) outputs.ensemble.push_back(statistic);
  }
  std::set<std::string> listed = {"t"};
  for (const TomlValue& item : section["save"].items()) {
    if (!listed.insert(item.text()).second) continue;
    outputs.saved.push_back(
        {item.text(), model.finished(as_number(scope.get(item.text(), item.location())))});
  }
  const bool needs_series = section["ensemble"] || (root["sobol"] && !root["summaries"]);
  if (!section["save"] && (section["every"] || section["times"] || needs_series)) {
    for (const State& state : model.states) {
      if (state.kind != State::Kind::counter) outputs.saved.push_back({state.name, state.variable});
    }
  }
  if (needs_series && outputs.saved.empty()) section["save"].fail("must name what to analyse");
  if (root["time"]["end"].is_text() && !outputs.saved.empty() && !section["every"] && !section["times"])
    section.fail("needs every or times, since the runs end at different times");
  if (!outputs.saved.empty()) outputs.save_times = read_save_times(section, first, end);
  outputs.summaries = read_summaries(root["summaries"], model, scope, first, end);
  return outputs;
}

void sample_windows(Summaries& summaries, int samples) {
  if (summaries.sampled || summaries.variables.empty()) return;
  summaries.sampled = true;
  summaries.interval /= samples;
  summaries.samples =
      static_cast<int>(std::max(whole_intervals(summaries.end - summaries.start, summaries.interval), 0.0));
  summaries.window_samples = samples;
}

void cut_outputs(Outputs& outputs, double end) {
  std::erase_if(outputs.save_times, [&](double time) { return time > end; });
  Summaries& summaries = outputs.summaries;
  summaries.end = end;
  const double samples =
      (summaries.sampled ? whole_intervals : begun_intervals)(end - summaries.start, summaries.interval);
  summaries.samples = static_cast<int>(std::clamp<double>(samples, 0, summaries.samples));
}

}  // namespace fluvia::ode
