#include "run/report/chart_pages.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "run/report/curves.hpp"

namespace fluvia::run::report {
namespace {

constexpr std::size_t most_charts = 80;
constexpr std::size_t most_curves = 24;
constexpr std::size_t most_points = 100'000;
constexpr std::size_t most_points_of_curve = 1200;

/// Adds the places of the lowest and the highest value in a stretch, and of its first gap.
void keep_extremes(std::span<const double> y, int first, int end, std::vector<int>& kept) {
  std::optional<int> low;
  std::optional<int> high;
  std::optional<int> gap;
  for (int k = first; k < end; ++k) {
    if (std::isnan(y[k])) {
      gap = gap.value_or(k);
      continue;
    }
    if (!low || y[k] < y[*low]) low = k;
    if (!high || y[k] >= y[*high]) high = k;
  }
  std::set<int> places;
  for (const std::optional<int>& place : {low, high, gap}) {
    if (place) places.insert(*place);
  }
  kept.insert(kept.end(), places.begin(), places.end());
}

/// Pairs of x and y. A long line keeps its ends, and the extremes of each stretch.
std::vector<double> thinned(std::span<const double> x, std::span<const double> y, std::size_t most,
                            bool dots) {
  const std::size_t count = y.size();
  std::vector<int> kept = spread(std::ssize(y), static_cast<long long>(most));
  if (count > most && !dots) {
    kept = {0};
    const bool has_gaps = std::ranges::any_of(y, [](double value) { return std::isnan(value); });
    const std::size_t stretches = (most - 2) / (has_gaps ? 3 : 2);
    const auto start = [&](std::size_t stretch) { return static_cast<int>(stretch * count / stretches); };
    for (std::size_t stretch = 0; stretch < stretches; ++stretch)
      keep_extremes(y, start(stretch), start(stretch + 1), kept);
    kept.push_back(static_cast<int>(count) - 1);
  }
  std::vector<double> pairs;
  for (const int k : kept) pairs.insert(pairs.end(), {x[k], y[k]});
  return pairs;
}

/// Leaves at most `most_curves`: whole families where there are such, spread evenly over all.
void drop_surplus_curves(Chart& chart) {
  const std::vector<std::string> families = families_of(chart);
  if (chart.curves.size() > most_curves && !families.empty()) {
    const std::size_t room = std::max<std::size_t>(most_curves * families.size() / chart.curves.size(), 1);
    std::set<std::string> chosen;
    for (const int k : spread(std::ssize(families), static_cast<long long>(room))) chosen.insert(families[k]);
    std::erase_if(chart.curves, [&](const Curve& curve) { return !chosen.contains(curve.family); });
  }
  std::vector<Curve> kept;
  for (const int k : spread(std::ssize(chart.curves), most_curves))
    kept.push_back(std::move(chart.curves[k]));
  chart.curves = std::move(kept);
}

Json describe_curve(const Curve& curve, bool dots, std::size_t most, Blob& blob) {
  const auto points = [&](const std::vector<double>& y) { return blob.add(thinned(curve.x, y, most, dots)); };
  Json description{{"name", curve.name},
                   {"family", curve.family},
                   {"marks", curve.marks},
                   {"dashes", curve.dashes},
                   {"points", points(curve.y)}};
  if (!curve.low.empty()) description["band"] = Json::array({points(curve.low), points(curve.high)});
  return description;
}

}  // namespace

Json describe_charts(std::vector<Chart> charts, Blob& blob) {
  std::erase_if(charts, [](const Chart& chart) { return chart.curves.empty(); });
  const std::size_t all_charts = charts.size();
  charts.resize(std::min(all_charts, most_charts));
  Json list = Json::array();
  std::size_t lines = 1;
  for (Chart& chart : charts) {
    list.push_back({{"section", chart.section},
                    {"title", chart.title},
                    {"x_label", chart.x_label},
                    {"start", chart.start ? Json(*chart.start) : Json()},
                    {"dots", chart.dots},
                    {"from_zero", chart.from_zero},
                    {"all_curves", chart.curves.size()}});
    drop_surplus_curves(chart);
    for (const Curve& curve : chart.curves) lines += curve.low.empty() ? 1 : 3;
  }
  const std::size_t most = std::min(most_points / lines, most_points_of_curve);
  for (std::size_t k = 0; k < charts.size(); ++k) {
    for (const Curve& curve : charts[k].curves)
      list[k]["curves"].push_back(describe_curve(curve, charts[k].dots || curve.marks, most, blob));
  }
  return {{"all", all_charts}, {"shown", std::move(list)}};
}

}  // namespace fluvia::run::report
