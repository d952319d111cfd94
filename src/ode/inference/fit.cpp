#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "ode/inference/findings.hpp"
#include "ode/inference/numerics.hpp"
#include "ode/inference/profiles.hpp"
#include "ode/kernels/sweep.hpp"

namespace fluvia::ode {
namespace {

class Fitter {
 public:
  explicit Fitter(Runner& runner)
      : runner_(runner),
        inference_(runner.inference()),
        unknowns_(inference_.unknowns),
        size_(static_cast<int>(unknowns_.size())),
        freedom_(static_cast<int>(runner.data().measurements.size()) - size_),
        scatter_(size_, inference_.seed) {}

  Findings run() {
    runner_.with_solver([&](BatchSolver& solver) { solver.set_save_times(runner_.data().times); });
    search_from_all_starts();
    if (best_.has_failed()) return failure();
    find_uncertainties();
    write_best();
    write_residuals();
    write_curves();
    return std::move(findings_);
  }

 private:
  /// The first is the one that the case gives.
  Point start(int index) const {
    Point point;
    for (int k = 0; k < size_; ++k) {
      const Unknown& unknown = unknowns_[k];
      const bool is_given = unknown.start && (index == 0 || !unknown.is_bounded());
      point.push_back(is_given ? unknown.coordinate(*unknown.start)
                               : unknown.at_share(index == 0 ? 0.5 : scatter_(index, k)));
    }
    return point;
  }

  void search_from_all_starts() {
    const int group = std::clamp(4'000'000 / (size_ * size_), 256, 1 << 16);
    for (int first = 0; first < inference_.starts; first += group) {
      std::vector<Search> searches;
      for (int k = first; k < std::min(first + group, inference_.starts); ++k)
        searches.push_back({.point = start(k)});
      minimise(runner_, searches, [&](std::size_t going) {
        const std::size_t done = first + searches.size() - going;
        runner_.show_progress(static_cast<double>(done) / inference_.starts,
                              fmt::format("{} of {} starts", done, inference_.starts));
      });
      for (const Search& search : searches) {
        findings_.new_row("starts.csv")
            .add(static_cast<double>(minima_.size()), search.status(), search.misfit.chi_square,
                 search.iterations)
            .add_all(values_at(inference_, search.point));
        minima_.push_back(search.misfit.chi_square);
        if (search.misfit.chi_square < best_.misfit.chi_square) best_ = search;
      }
    }
  }

  Findings failure() {
    const std::string cause = runner_.explain_failure(start(0));
    findings_.failure =
        "no start can be compared with the data. The first " +
        (cause.empty() ? "stops before their last time, or a measured name or its derivative is not finite"
                       : "fails with " + cause);
    findings_.new_row("fit.csv")
        .add(best_.status())
        .add_all(runner_.swept_values())
        .add_all(Point(4 * size_ + 3, NAN));
    return std::move(findings_);
  }

  /// That of a residual. Without sigmas it is estimated from the fit.
  double variance() const {
    if (inference_.knows_sigma) return 1;
    return freedom_ > 0 ? best_.misfit.chi_square / freedom_ : NAN;
  }

  void find_uncertainties() {
    const bool is_estimated = !inference_.knows_sigma && freedom_ > 0;
    const double quantile =
        two_sided_quantile(inference_.confidence, is_estimated ? std::optional(freedom_) : std::nullopt);
    std::vector<Point> covariance = covariance_of(best_.misfit);
    std::vector<ProfileSide> sides;
    // A profile may come upon a better fit than any start has.
    constexpr int most_tries = 4;
    for (int tries = 1; inference_.profiles && variance() > 0; ++tries) {
      sides = follow_profiles(runner_, best_, covariance, quantile * quantile * variance());
      if (tries == most_tries || !improve_from(sides)) break;
      covariance = covariance_of(best_.misfit);
    }
    for (int k = 0; k < size_; ++k) {
      const Unknown& unknown = unknowns_[k];
      const double at = best_.point[k];
      const double error = std::sqrt(variance() * covariance[k][k]);
      errors_.push_back(error * unknown.stretch(at));
      lows_.push_back(unknown.value(sides.empty() ? at - quantile * error : sides[2 * k].edge));
      highs_.push_back(unknown.value(sides.empty() ? at + quantile * error : sides[2 * k + 1].edge));
      if (!sides.empty()) write_profile(k, sides[2 * k], sides[2 * k + 1]);
    }
  }

  bool improve_from(const std::vector<ProfileSide>& sides) {
    std::vector<Search> restart = {best_};
    for (const ProfileSide& side : sides) {
      for (const Search& search : side.points) {
        if (search.misfit.chi_square < restart[0].misfit.chi_square) restart[0] = search;
      }
    }
    if (restart[0].misfit.chi_square > best_.misfit.chi_square - 0.01 * variance()) return false;
    restart = {{.point = restart[0].point}};
    minimise(runner_, restart);
    best_ = restart[0];
    return true;
  }

  void write_profile(int k, const ProfileSide& lower, const ProfileSide& upper) {
    std::vector<Search> points(lower.points.rbegin(), lower.points.rend() - 1);
    points.insert(points.end(), upper.points.begin(), upper.points.end());
    for (const Search& search : points)
      findings_.new_row("profiles.csv")
          .add(unknowns_[k].name, unknowns_[k].value(search.point[k]), search.misfit.chi_square);
  }

  void write_best() {
    const double least = best_.misfit.chi_square;
    const double slack = 0.01 * (variance() > 0 ? variance() : least);
    const auto agreeing =
        std::ranges::count_if(minima_, [&](double minimum) { return minimum <= least + slack; });
    findings_.new_row("fit.csv")
        .add(best_.status())
        .add_all(runner_.swept_values())
        .add_all(values_at(inference_, best_.point))
        .add_all(errors_)
        .add_all(lows_)
        .add_all(highs_)
        .add(least, freedom_ + size_, static_cast<double>(agreeing));

    std::vector<std::string> at_bound;
    std::vector<std::string> open;
    for (int k = 0; k < size_; ++k) {
      const double at = best_.point[k];
      if (at <= unknowns_[k].lowest() || at >= unknowns_[k].highest()) {
        at_bound.push_back(unknowns_[k].name);
      } else if (std::isnan(lows_[k] + highs_[k])) {
        open.push_back(unknowns_[k].name);
      }
    }
    std::vector<std::string>& notes = findings_.notes;
    if (!best_.converged) notes.emplace_back("the best fit has not converged; raise fit.max_iterations");
    if (!at_bound.empty())
      notes.push_back(fmt::format("the best fit has {} at a bound", join(at_bound, ", ")));
    if (!open.empty())
      notes.push_back(fmt::format("the data do not confine {} on both sides", join(open, ", ")));
    if (inference_.starts > 1 && agreeing < 2 && least > 0 && inference_.knows_sigma)
      notes.emplace_back(
          "no two starts agree on the best fit, so there may be a better one; raise fit.starts");
  }

  /// The measured names in the best fit: [time][quantity]. They are NaN where the run does not get.
  std::vector<double> best_series(std::size_t times) {
    const std::size_t quantities = inference_.quantities;
    return runner_.evaluate(
        {best_.point}, times * quantities, [&](const Chunk& chunk, int run, std::span<double> out) {
          const auto reached = static_cast<std::size_t>(chunk.final(run, FinalColumn::samples));
          for (std::size_t k = 0; k < out.size(); ++k)
            out[k] = k / quantities < reached
                         ? chunk.series_of(run)[k / quantities * quantities * (size_ + 1) + k % quantities]
                         : NAN;
        });
  }

  void write_residuals() {
    const Data& data = runner_.data();
    const std::vector<double> series = best_series(data.times.size());
    for (const Measurement& measured : data.measurements) {
      const double fitted = series[measured.time * inference_.quantities + measured.quantity];
      findings_.new_row("residuals.csv")
          .add(runner_.problem().outputs.saved[measured.quantity].name, data.times[measured.time],
               measured.value, fitted, (measured.value - fitted) / measured.sigma);
    }
  }

  void write_curves() {
    constexpr int intervals = 200;
    const Case& problem = runner_.problem();
    std::vector<double> times;
    for (int k = 0; k <= intervals; ++k)
      times.push_back(evenly_spaced(problem.start, problem.end, k, intervals + 1));
    runner_.with_solver([&](BatchSolver& solver) { solver.set_save_times(times); });
    const std::vector<double> series = best_series(times.size());
    for (std::size_t k = 0; k < times.size(); ++k)
      findings_.new_row("series.csv")
          .add(times[k])
          .add_all(std::span(series).subspan(k * inference_.quantities, inference_.quantities));
  }

  Runner& runner_;
  const Inference& inference_;
  const std::vector<Unknown>& unknowns_;
  int size_;
  int freedom_;  ///< The measurements less the unknowns.
  HaltonPoints scatter_;
  Findings findings_;
  Search best_;
  std::vector<double> minima_;  ///< Of each start.
  std::vector<double> errors_;
  std::vector<double> lows_;
  std::vector<double> highs_;
};

}  // namespace

TableColumns fit_tables(const Case& problem) {
  std::vector<std::string> best = own_swept_columns(problem);
  best.insert(best.begin(), "status");
  add_unknown_columns(problem, {"", "_error", "_low", "_high"}, best);
  best.insert(best.end(), {"chi_square", "measurements", "starts_at_best"});
  TableColumns tables = {{"fit.csv", best},
                         {"starts.csv", {"start", "status", "chi_square", "iterations"}},
                         {"residuals.csv", {"name", "t", "measured", "fitted", "residual"}},
                         {"series.csv", {"t"}}};
  add_unknown_columns(problem, {""}, tables["starts.csv"]);
  for (int k = 0; k < problem.inference.quantities; ++k)
    tables["series.csv"].push_back(problem.outputs.saved[k].name);
  if (problem.inference.profiles) tables["profiles.csv"] = {"parameter", "value", "chi_square"};
  return tables;
}

Findings fit(Runner& runner) { return Fitter(runner).run(); }

}  // namespace fluvia::ode
