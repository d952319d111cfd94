#include "run/report/comparison.hpp"

#include <algorithm>
#include <tuple>

#include "fluvia/error.hpp"

namespace fluvia::run::report {
namespace {

/// The chart of one title in one run.
struct Contribution {
  int run = 0;
  Chart chart;
};

std::string last_parts(const std::filesystem::path& folder, int count) {
  const auto parts = std::distance(folder.begin(), folder.end());
  std::filesystem::path name;
  for (auto part = std::next(folder.begin(), std::max<std::ptrdiff_t>(parts - count, 0));
       part != folder.end(); ++part)
    name /= *part;
  return name;
}

std::string family_or_name(const Curve& curve) { return curve.family.empty() ? curve.name : curve.family; }

/// With one subject, colours tell the runs apart. With several, colours tell the subjects and dashes the
/// runs.
Chart merged(std::vector<Contribution> parts, const std::vector<std::string>& names) {
  std::set<std::string> subjects;
  bool all_dated = true;
  for (const auto& [run, chart] : parts) {
    for (const Curve& curve : chart.curves) subjects.insert(family_or_name(curve));
    all_dated = all_dated && chart.start.has_value();
  }
  const Chart& first = parts.front().chart;
  Chart whole{.section = first.section,
              .title = first.title,
              .x_label = first.x_label,
              .dots = first.dots,
              .start = all_dated ? first.start : std::nullopt,
              .from_zero = first.from_zero};
  for (auto& [run, chart] : parts) {
    const double shift = all_dated ? chart.start.value_or(0) - whole.start.value_or(0) : 0;
    for (Curve& curve : chart.curves) {
      for (double& x : curve.x) x += shift;
      const bool by_run = subjects.size() == 1 || chart.dots;
      curve.family = by_run ? names[run] : "of " + family_or_name(curve);
      curve.dashes = run;
      curve.marks = curve.marks || curve.name == "measured";
      curve.name =
          curve.name.empty() || curve.name == chart.title ? names[run] : names[run] + ": " + curve.name;
      whole.curves.push_back(std::move(curve));
    }
  }
  return whole;
}

}  // namespace

std::vector<std::string> names_of_runs(const std::vector<std::filesystem::path>& folders) {
  std::vector<std::filesystem::path> places;
  for (const std::filesystem::path& folder : folders) {
    const std::filesystem::path place = std::filesystem::canonical(folder);
    if (std::ranges::count(places, place) > 0)
      throw InputError({folder.string()}, "this run is named twice; compare it with another");
    places.push_back(place);
  }
  for (int count = 1;; ++count) {
    std::vector<std::string> names;
    names.reserve(places.size());
    for (const std::filesystem::path& place : places) names.push_back(last_parts(place, count));
    if (std::set(names.begin(), names.end()).size() == names.size()) return names;
  }
}

std::vector<Chart> compared_charts(const std::vector<Run>& runs, const std::vector<std::string>& names) {
  std::vector<std::vector<Contribution>> alike;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> places;
  for (int run = 0; run < std::ssize(runs); ++run) {
    for (Chart& chart : read_charts(runs[run])) {
      const auto [place, is_new] =
          places.try_emplace({chart.section, chart.title, chart.x_label}, alike.size());
      if (is_new) alike.emplace_back();
      alike[place->second].push_back({run, std::move(chart)});
    }
  }
  std::vector<Chart> charts;
  charts.reserve(alike.size());
  for (std::vector<Contribution>& parts : alike) charts.push_back(merged(std::move(parts), names));
  return charts;
}

}  // namespace fluvia::run::report
