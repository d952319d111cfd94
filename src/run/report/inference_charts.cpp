#include "run/report/inference_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "base/text.hpp"

namespace fluvia::run::report {
namespace {

constexpr std::size_t most_names = 16;

/// The rows of run 0, as text. The names in these tables hold no comma and no quote.
class FirstRun {
 public:
  explicit FirstRun(const std::filesystem::path& file) {
    constexpr std::size_t most_rows = 200'000;
    std::ifstream stream(file);
    std::string line;
    if (std::getline(stream, line)) names_ = cells_of(line);
    while (rows_.size() < most_rows && std::getline(stream, line) && line.starts_with("0,")) {
      rows_.push_back(cells_of(line));
      rows_.back().resize(names_.size());
    }
  }

  const std::vector<std::string>& names() const { return names_; }
  std::size_t rows() const { return rows_.size(); }

  std::string text(std::size_t row, const std::string& name) const {
    const std::size_t column = std::ranges::find(names_, name) - names_.begin();
    return column < names_.size() ? rows_[row][column] : "";
  }
  double number(std::size_t row, const std::string& name) const {
    return parse_number(text(row, name)).value_or(NAN);
  }

  /// Of the rows whose column `key` has that `value`, or of all.
  Curve curve(const std::string& name, const std::string& x, const std::string& y,
              const std::string& key = "", const std::string& value = "") const {
    Curve found{name, {}, {}};
    for (std::size_t row = 0; row < rows(); ++row) {
      if (text(row, key) != value) continue;
      found.x.push_back(number(row, x));
      found.y.push_back(number(row, y));
    }
    return found;
  }

  /// The first few different texts of a column.
  std::vector<std::string> keys(const std::string& name) const {
    std::vector<std::string> found;
    for (std::size_t row = 0; row < rows() && found.size() < most_names; ++row) {
      if (std::ranges::count(found, text(row, name)) == 0) found.push_back(text(row, name));
    }
    return found;
  }

 private:
  static std::vector<std::string> cells_of(const std::string& line) {
    std::vector<std::string> cells;
    std::istringstream stream(line);
    for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
    return cells;
  }

  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> rows_;
};

void add_fit(const Run& run, std::vector<Chart>& charts) {
  const FirstRun residuals(run.file("residuals.csv"));
  if (residuals.rows() == 0) return;
  const FirstRun series(run.file("series.csv"));
  for (const std::string& name : residuals.keys("name"))
    charts.push_back(
        {"Fit",
         name,
         "t",
         {series.curve("fitted", "t", name), residuals.curve("measured", "t", "measured", "name", name)}});
  const FirstRun profiles(run.file("profiles.csv"));
  for (const std::string& name : profiles.keys("parameter"))
    charts.push_back({"Profiles",
                      "chi square against " + name,
                      name,
                      {profiles.curve("", "value", "chi_square", "parameter", name)}});
  Curve minima = FirstRun(run.file("starts.csv")).curve("", "start", "chi_square");
  std::erase_if(minima.y, [](double minimum) { return !(minimum > 0); });
  std::ranges::sort(minima.y);
  minima.x.resize(minima.y.size());
  // Starts that have found one optimum differ in their last digits, which the chart's scale would magnify.
  for (double& minimum : minima.y) minimum = std::round(1000 * std::log10(minimum)) / 1000;
  if (minima.y.size() > 1)
    charts.push_back({"Starts", "log10 of chi square", "starts, from the best to the worst", {minima}});
}

/// `x` are values, and `y` their weights.
Curve density_of(const Curve& particles) {
  constexpr int bins = 20;
  const auto [lowest, highest] = std::ranges::minmax(particles.x);
  const double width = (highest - lowest) / bins;
  if (!(width > 0)) return {};
  std::vector<double> weights(bins);
  for (std::size_t k = 0; k < particles.x.size(); ++k) {
    if (std::isfinite(particles.x[k]))
      weights[std::min(static_cast<int>((particles.x[k] - lowest) / width), bins - 1)] += particles.y[k];
  }
  Curve steps;
  for (int bin = 0; bin < bins; ++bin) {
    steps.x.insert(steps.x.end(), {lowest + bin * width, lowest + (bin + 1) * width});
    steps.y.insert(steps.y.end(), 2, weights[bin] / width);
  }
  return steps;
}

void add_posterior(const Run& run, std::vector<Chart>& charts) {
  constexpr std::size_t first_unknown = 3;
  constexpr std::size_t most_paired = 5;
  const FirstRun posterior(run.file("posterior.csv"));
  if (posterior.rows() == 0) return;
  const std::vector<std::string>& names = posterior.names();
  for (std::size_t k = first_unknown; k < std::min(names.size(), first_unknown + most_names); ++k)
    charts.push_back({"Posterior",
                      "density of " + names[k],
                      names[k],
                      {density_of(posterior.curve("", names[k], "weight"))}});
  for (std::size_t k = first_unknown; k < std::min(names.size(), first_unknown + most_paired); ++k) {
    for (std::size_t other = first_unknown; other < k; ++other)
      charts.push_back(
          {"Particles", names[k], names[other], {posterior.curve("", names[other], names[k])}, true});
  }
  charts.push_back({"Generations",
                    "tolerance",
                    "generation",
                    {FirstRun(run.file("generations.csv")).curve("", "generation", "tolerance")}});
}

void add_sobol(const Run& run, std::vector<Chart>& charts) {
  const FirstRun indices(run.file("sobol.csv"));
  const std::vector<std::string> parameters = indices.keys("parameter");
  for (const std::string& output : indices.keys("output")) {
    for (const char* kind : {"first", "total"}) {
      Chart chart{"Sobol indices", fmt::format("{}: {}", output, kind), "t"};
      for (const std::string& parameter : parameters) chart.curves.push_back({parameter, {}, {}});
      for (std::size_t row = 0; row < indices.rows(); ++row) {
        const auto curve = std::ranges::find(chart.curves, indices.text(row, "parameter"), &Curve::name);
        if (curve == chart.curves.end() || indices.text(row, "output") != output) continue;
        curve->x.push_back(indices.number(row, "t"));
        curve->y.push_back(indices.number(row, kind));
      }
      charts.push_back(std::move(chart));
    }
  }
}

void add_ensemble(const Run& run, std::vector<Chart>& charts) {
  constexpr std::size_t first_statistic = 3;
  const FirstRun ensemble(run.file("ensemble.csv"));
  const std::size_t swept = std::max(run.swept_names - 1, 0);
  for (std::size_t k = first_statistic;
       k + swept < ensemble.names().size() && k < first_statistic + 4 * most_names; ++k) {
    const std::string& column = ensemble.names()[k];
    const std::string name = column.substr(0, column.rfind('_'));
    if (k == first_statistic || charts.back().title != name) charts.push_back({"Ensemble", name, "t"});
    charts.back().curves.push_back(ensemble.curve(column, "t", column));
  }
}

}  // namespace

std::vector<Chart> read_inference_charts(const Run& run) {
  std::vector<Chart> charts;
  for (const auto add : {add_fit, add_posterior, add_sobol, add_ensemble}) add(run, charts);
  return charts;
}

}  // namespace fluvia::run::report
