#include "ode/inference/least_squares.hpp"

#include <algorithm>
#include <numeric>

#include "ode/inference/numerics.hpp"

namespace fluvia::ode {
namespace {

std::vector<Misfit> misfits_at(Runner& runner, const std::vector<Point>& points) {
  const Inference& inference = runner.inference();
  const Data& data = runner.data();
  const auto n = static_cast<int>(inference.unknowns.size());
  const int quantities = inference.quantities;
  // Each point gives the lower triangle of [r J]^T [r J].
  const std::size_t width = static_cast<std::size_t>(n + 1) * (n + 2) / 2;
  std::vector<double> row(n + 1);
  const auto sum_products = [&](const Chunk& chunk, int run, std::span<double> sums) {
    if (chunk.final(run, FinalColumn::samples) < static_cast<double>(data.times.size()) ||
        chunk.status(run) != Status::ok) {
      sums[0] = HUGE_VAL;
      return;
    }
    for (const Measurement& measured : data.measurements) {
      const auto sample =
          chunk.series_of(run).subspan(measured.time * (n + 1) * quantities + measured.quantity);
      const double weight = 1 / measured.sigma;
      row[0] = weight * (sample[0] - measured.value);
      for (int k = 1; k <= n; ++k) row[k] = weight * sample[static_cast<std::size_t>(k) * quantities];
      for (int i = 0, at = 0; i <= n; ++i) {
        for (int j = 0; j <= i; ++j) sums[at++] += row[i] * row[j];
      }
    }
  };
  const std::vector<double> all = runner.evaluate(points, width, sum_products);

  std::vector<Misfit> misfits(points.size());
  for (std::size_t p = 0; p < points.size(); ++p) {
    const auto sums = std::span(all).subspan(p * width, width);
    if (!std::isfinite(std::reduce(sums.begin(), sums.end()))) continue;
    for (int k = 0; k < n; ++k) row[k] = inference.unknowns[k].stretch(points[p][k]);
    Misfit& misfit = misfits[p] = {sums[0], Point(n), Point(static_cast<std::size_t>(n) * n)};
    for (int i = 0, at = 1; i < n; ++i) {
      misfit.gradient[i] = row[i] * sums[at++];
      for (int j = 0; j <= i; ++j)
        misfit.curvature[i * n + j] = misfit.curvature[j * n + i] = row[i] * row[j] * sums[at++];
    }
  }
  return misfits;
}

/// Proposes a search's steps and learns from their outcome. The damping follows Nielsen (1999).
class Descent {
 public:
  Descent(Search& search, const Case& problem)
      : search_(&search),
        inference_(&problem.inference),
        size_(static_cast<int>(search.point.size())),
        resolution_(std::max(1e-3 * problem.stepping.rtol, 1e-14)),
        scales_(size_) {}

  /// The next point to try, or none if the search is over.
  std::optional<Point> propose() {
    if (search_->has_failed() || search_->converged) return {};
    const Misfit& misfit = search_->misfit;
    const Point undamped = step(least_damping);
    search_->converged = damping_ > most_damping ||
                         (!undamped.empty() && gain_of(undamped) <= resolution_ * misfit.chi_square);
    if (search_->converged || search_->iterations >= inference_->max_iterations) return {};
    for (; damping_ <= most_damping; damping_ *= 4) {
      Point change = step(damping_);
      if (change.empty()) continue;
      const Point trial = bounded(change);
      for (int k = 0; k < size_; ++k) change[k] = trial[k] - search_->point[k];
      expected_gain_ = gain_of(change);
      if (expected_gain_ > 0) return trial;
    }
    search_->converged = true;
    return {};
  }

  void learn(Point trial, Misfit misfit) {
    ++search_->iterations;
    const double ratio = (search_->misfit.chi_square - misfit.chi_square) / expected_gain_;
    if (!(ratio > 0)) {
      // The error of the integration hides so small a gain.
      search_->converged = expected_gain_ <= resolution_ * search_->misfit.chi_square;
      damping_ *= growth_;
      growth_ *= 2;
      return;
    }
    damping_ = std::max(damping_ * std::max(1.0 / 5, 1 - std::pow(2 * ratio - 1, 3)), least_damping);
    growth_ = 2;
    for (int k = 0; k < size_; ++k)
      scales_[k] = std::max(scales_[k], search_->misfit.curvature[k * size_ + k]) / 2;
    search_->point = std::move(trial);
    search_->misfit = std::move(misfit);
  }

 private:
  static constexpr double least_damping = 1e-12;
  static constexpr double most_damping = 1e30;

  /// An unknown stays where it is fixed, or where the descent presses it against a bound.
  bool is_held(int k) const {
    const Unknown& unknown = inference_->unknowns[k];
    const double slope = search_->misfit.gradient[k];
    return k == search_->fixed || search_->misfit.curvature[k * size_ + k] == 0 ||
           (slope > 0 ? search_->point[k] <= unknown.lowest() : search_->point[k] >= unknown.highest());
  }

  /// It is empty if rounding leaves the damped matrix indefinite.
  Point step(double damping) const {
    std::vector<double> matrix = search_->misfit.curvature;
    Point downhill(size_);
    for (int k = 0; k < size_; ++k) {
      double& diagonal = matrix[k * size_ + k];
      diagonal += damping * std::max(diagonal, damping > least_damping ? scales_[k] : 0);
      downhill[k] = -search_->misfit.gradient[k];
      if (!is_held(k)) continue;
      for (int j = 0; j < size_; ++j) matrix[k * size_ + j] = matrix[j * size_ + k] = j == k ? 1 : 0;
      downhill[k] = 0;
    }
    const std::optional<Cholesky> factor = Cholesky::of(std::move(matrix), size_);
    return factor ? factor->solve(std::move(downhill)) : Point();
  }

  /// The fall of chi square, if the model were linear.
  double gain_of(const Point& change) const {
    double gain = 0;
    for (int i = 0; i < size_; ++i) {
      gain -= 2 * change[i] * search_->misfit.gradient[i];
      for (int j = 0; j < size_; ++j)
        gain -= change[i] * search_->misfit.curvature[i * size_ + j] * change[j];
    }
    return gain;
  }

  /// Far from the data a model is flat in some unknowns, and an unchecked step would lose them in a corner.
  /// So one step takes an unknown over a part of its range, or by a factor of 10, at most.
  Point bounded(const Point& change) const {
    Point trial = search_->point;
    for (int k = 0; k < size_; ++k) {
      const Unknown& unknown = inference_->unknowns[k];
      const double longest =
          std::min((unknown.highest() - unknown.lowest()) / 4, unknown.logarithmic ? std::log(10) : HUGE_VAL);
      trial[k] = std::clamp(trial[k] + std::clamp(change[k], -longest, longest), unknown.lowest(),
                            unknown.highest());
    }
    return trial;
  }

  Search* search_;
  const Inference* inference_;
  int size_;
  double resolution_;  ///< The share of chi square that counts as no gain.
  Point scales_;       ///< A fading memory of the curvature's diagonal.
  double damping_ = 1e-2;
  double growth_ = 2;
  double expected_gain_ = 0;
};

}  // namespace

std::string Search::status() const {
  if (has_failed()) return "failed";
  return converged ? "ok" : "not_converged";
}

void minimise(Runner& runner, std::vector<Search>& searches,
              const std::function<void(std::size_t)>& after_iteration) {
  std::vector<Point> trials;
  for (const Search& search : searches) trials.push_back(search.point);
  std::vector<Misfit> misfits = misfits_at(runner, trials);
  std::vector<Descent> descents;
  for (std::size_t k = 0; k < searches.size(); ++k) {
    searches[k].misfit = std::move(misfits[k]);
    descents.emplace_back(searches[k], runner.problem());
  }
  while (true) {
    std::vector<Descent> going;
    trials.clear();
    for (Descent& descent : descents) {
      std::optional<Point> trial = descent.propose();
      if (!trial) continue;
      trials.push_back(std::move(*trial));
      going.push_back(std::move(descent));
    }
    if (going.empty()) return;
    descents = std::move(going);
    misfits = misfits_at(runner, trials);
    for (std::size_t k = 0; k < descents.size(); ++k)
      descents[k].learn(std::move(trials[k]), std::move(misfits[k]));
    if (after_iteration) after_iteration(descents.size());
  }
}

std::vector<Point> covariance_of(const Misfit& misfit) {
  // A little on the diagonal lets a singular matrix be inverted, and then shows which unknowns make it so.
  constexpr double ridge = 1e-13;
  constexpr double most_inflation = 1e-2 / ridge;
  const auto n = static_cast<int>(misfit.gradient.size());
  std::vector<double> matrix = misfit.curvature;
  for (int k = 0; k < n; ++k) matrix[k * n + k] = matrix[k * n + k] > 0 ? matrix[k * n + k] * (1 + ridge) : 1;
  const std::optional<Cholesky> factor = Cholesky::of(std::move(matrix), n);
  std::vector<Point> covariance(n, Point(n, NAN));
  for (int k = 0; k < n && factor; ++k) {
    Point unit(n);
    unit[k] = 1;
    Point row = factor->solve(unit);
    const double inflation = row[k] * misfit.curvature[k * n + k];
    if (inflation > 0 && inflation < most_inflation) covariance[k] = std::move(row);
  }
  return covariance;
}

}  // namespace fluvia::ode
