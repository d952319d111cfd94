#include "run/report/curves.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::run::report {

bool is_zero(const Curve& curve) {
  return std::ranges::all_of(curve.y, [](double value) { return value == 0 || std::isnan(value); });
}

void add(std::vector<Chart>& charts, Chart like, Curve curve) {
  const auto same = [&](const Chart& chart) {
    return chart.section == like.section && chart.title == like.title;
  };
  const auto chart = std::ranges::find_if(charts, same);
  (chart == charts.end() ? charts.emplace_back(std::move(like)) : *chart).curves.push_back(std::move(curve));
}

std::vector<Curve> by_key(const Table& table, int time, int column) {
  std::vector<Curve> curves;
  std::map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < table.keys.size(); ++row) {
    const auto [place, is_new] = places.try_emplace(table.keys[row], curves.size());
    if (is_new) curves.push_back({table.keys[row], {}, {}});
    curves[place->second].x.push_back(table.columns[time][row]);
    curves[place->second].y.push_back(table.columns[column][row]);
  }
  return curves;
}

std::vector<std::string> families_of(const Chart& chart) {
  std::vector<std::string> families;
  std::set<std::string> seen;
  for (const Curve& curve : chart.curves) {
    if (!curve.family.empty() && seen.insert(curve.family).second) families.push_back(curve.family);
  }
  return families;
}

}  // namespace fluvia::run::report
