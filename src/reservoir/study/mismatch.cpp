#include "reservoir/study/mismatch.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace fluvia::reservoir {
namespace {

/// Calls `f(label, index, weight)` for each number of the response that measurement `k` of a series reads.
template <class F>
void for_each_reading(const Series& series, std::size_t k, const std::vector<double>& days, const F& f) {
  if (!series.cells.empty()) {
    f(series.label, series.cells[k], 1.0);
    if (!series.baseline.empty()) f(series.baseline, series.cells[k], -1.0);
    return;
  }
  const double day = series.days[k];
  const int n =
      static_cast<int>(std::lower_bound(days.begin(), days.end() - 1, day * (1 - 1e-12)) - days.begin());
  const double back = n > 0 && days[n] > day * (1 + 1e-12) ? (days[n] - day) / (days[n] - days[n - 1]) : 0;
  if (back > 0) f(series.label, n - 1, back);
  f(series.label, n, 1 - back);
}

}  // namespace

std::vector<double> Mismatch::observed() const {
  std::vector<double> values;
  for (const Series& series : all_) values.insert(values.end(), series.values.begin(), series.values.end());
  return values;
}

std::vector<double> Mismatch::errors() const {
  std::vector<double> values;
  for (const Series& series : all_) values.insert(values.end(), series.values.size(), series.error);
  return values;
}

std::vector<double> Mismatch::predict(const Response& response) const {
  std::vector<double> values;
  for (const Series& series : all_) {
    for (std::size_t k = 0; k < series.values.size(); ++k) {
      double& value = values.emplace_back();
      for_each_reading(series, k, response.days, [&](const std::string& label, int index, double weight) {
        if (!response.curves.contains(label)) throw Error("the run has ended before the map " + label);
        value += weight * response.curves.at(label)[index];
      });
    }
  }
  return values;
}

double Mismatch::last_day() const {
  double last = 0;
  for (const Series& series : all_) last = std::max(last, std::ranges::max(series.days));
  return last;
}

Objective Mismatch::to(std::vector<double> values) const {
  std::set<std::string> labels;
  for (const Series& series : all_) labels.insert({series.label, series.baseline});
  labels.erase("");
  const auto evaluate = [this, wanted = std::move(values)](const Response& response, Curves& slopes) {
    const std::vector<double> predicted = predict(response);
    double sum = 0;
    std::size_t next = 0;
    for (const Series& series : all_) {
      for (std::size_t k = 0; k < series.values.size(); ++k, ++next) {
        const double residual = (predicted[next] - wanted[next]) / series.error;
        sum += residual * residual;
        for_each_reading(series, k, response.days, [&](const std::string& label, int index, double weight) {
          slopes.at(label)[index] += 2 * residual * weight / series.error;
        });
      }
    }
    return sum;
  };
  return {{labels.begin(), labels.end()}, evaluate};
}

double Mismatch::mean_square(const Response& response) const {
  const std::vector<double> values = observed();
  Curves unused = response.curves;
  return to(values).evaluate(response, unused) / static_cast<double>(values.size());
}

}  // namespace fluvia::reservoir
