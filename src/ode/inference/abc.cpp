#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ode/inference/findings.hpp"
#include "ode/inference/numerics.hpp"

// Approximate Bayesian computation by sequential Monte Carlo: Toni et al. (2009), with the normal kernel of
// Beaumont et al. (2009). The prior is uniform in the coordinates.

namespace fluvia::ode {
namespace {

struct Particle {
  Point point;
  double distance;
  double weight = 1;
};

using Population = std::vector<Particle>;

/// Draws a particle by its weight, and moves it by a normal step that has the population's shape.
class Perturbation {
 public:
  /// There is none if the population has collapsed.
  static std::optional<Perturbation> of(const Population& parents) {
    const auto n = static_cast<int>(parents[0].point.size());
    Point mean(n);
    for (const Particle& parent : parents) {
      for (int i = 0; i < n; ++i) mean[i] += parent.weight * parent.point[i];
    }
    // Twice the variance is best for one unknown. With more, so long a step would nearly always miss.
    const double share = 2.0 / n;
    std::vector<double> covariance(static_cast<std::size_t>(n) * n);
    for (const Particle& parent : parents) {
      for (int k = 0; k < n * n; ++k)
        covariance[k] +=
            share * parent.weight * (parent.point[k / n] - mean[k / n]) * (parent.point[k % n] - mean[k % n]);
    }
    std::optional<Cholesky> shape = Cholesky::of(std::move(covariance), n);
    if (!shape) return {};
    return Perturbation(parents, std::move(*shape));
  }

  Point draw(Random& random) const {
    const auto parent =
        std::ranges::lower_bound(cumulative_, random.uniform() * cumulative_.back()) - cumulative_.begin();
    Point point = whitened_[parent];
    for (double& coordinate : point) coordinate += random.normal();
    return shape_.times_factor(point);
  }

  /// Up to a constant factor.
  double density(const Point& point) const {
    const Point here = shape_.over_factor(point);
    double sum = 0;
    for (std::size_t k = 0; k < whitened_.size(); ++k) {
      double squares = 0;
      for (std::size_t i = 0; i < here.size(); ++i)
        squares += (here[i] - whitened_[k][i]) * (here[i] - whitened_[k][i]);
      sum += weights_[k] * std::exp(-squares / 2);
    }
    return sum;
  }

 private:
  Perturbation(const Population& parents, Cholesky shape) : shape_(std::move(shape)) {
    for (const Particle& parent : parents) {
      whitened_.push_back(shape_.over_factor(parent.point));
      weights_.push_back(parent.weight);
    }
    std::partial_sum(weights_.begin(), weights_.end(), std::back_inserter(cumulative_));
  }

  Cholesky shape_;
  std::vector<Point> whitened_;  ///< The parents, in units in which a step has variance 1.
  std::vector<double> weights_;
  std::vector<double> cumulative_;
};

class AbcSampler {
 public:
  explicit AbcSampler(Runner& runner)
      : runner_(runner), inference_(runner.inference()), random_(inference_.seed) {}

  Findings run() {
    give_data_to_kernel();
    std::string status = "not_converged";
    for (double tolerance = HUGE_VAL; generation_ < inference_.generations; tolerance = next_tolerance()) {
      if (!breed(tolerance)) {
        status = "stalled";
        break;
      }
      if (!has_arrived()) continue;
      status = "ok";
      break;
    }
    if (population_.empty()) return failure();
    const bool has_goal = inference_.tolerance > 0 || !is_noisy();
    if (!has_goal) status = "ok";
    if (status != "ok") {
      findings_.notes.push_back(fmt::format(
          "ABC has stopped at a tolerance of {:.4g}, above its goal of {:.4g}; {}", tolerance_, goal(),
          status == "stalled" ? "lower abc.least_acceptance, if the model can come that close"
                              : "raise abc.generations"));
    }
    write_posterior(status);
    return std::move(findings_);
  }

 private:
  bool is_noisy() const { return runner_.problem().model.noise.count > 0; }

  /// Repeated measurements become their weighted mean, and a constant part of the squared distance.
  void give_data_to_kernel() {
    const Data& data = runner_.data();
    std::vector<double> table(data.times.size() * inference_.quantities * MeasurementColumn::count);
    for (const Measurement& measured : data.measurements) {
      double* const entry =
          &table[static_cast<std::size_t>(measured.time * inference_.quantities + measured.quantity) *
                 MeasurementColumn::count];
      const double weight = 1 / (measured.sigma * measured.sigma);
      const double deviation = measured.value - entry[MeasurementColumn::value];
      entry[MeasurementColumn::weight] += weight;
      entry[MeasurementColumn::value] += deviation * (weight / entry[MeasurementColumn::weight]);
      scatter_ += weight * deviation * (measured.value - entry[MeasurementColumn::value]);
    }
    runner_.with_solver([&](BatchSolver& solver) {
      solver.set_save_times(data.times);
      solver.set_measurements(table);
    });
  }

  /// Without noise, the particles would close in on the least-squares fit. Points that are uniform in the
  /// ellipsoid where chi square has risen by n + 2 have the covariance of a normal posterior of n unknowns.
  double last_rise() const {
    const auto n = static_cast<double>(inference_.unknowns.size());
    const double freedom = std::max(static_cast<double>(runner_.data().measurements.size()) - n, 1.0);
    return (n + 2) * (inference_.knows_sigma ? 1 : nearest_ * nearest_ / freedom);
  }

  double goal() const {
    return inference_.tolerance > 0 || is_noisy() ? inference_.tolerance
                                                  : std::sqrt(nearest_ * nearest_ + last_rise());
  }

  bool has_arrived() const {
    if (inference_.tolerance > 0 || is_noisy()) return tolerance_ <= inference_.tolerance;
    return tolerance_ * tolerance_ <= nearest_ * nearest_ + 1.1 * last_rise();
  }

  double next_tolerance() const {
    std::vector<double> distances;
    for (const Particle& particle : population_) distances.push_back(particle.distance);
    std::ranges::sort(distances);
    return std::max(distances[distances.size() / 3], goal());
  }

  /// Draws until the point lies within the prior.
  Point propose(const std::optional<Perturbation>& perturbation) {
    Point point;
    if (!perturbation) {
      for (const Unknown& unknown : inference_.unknowns) point.push_back(unknown.at_share(random_.uniform()));
      return point;
    }
    for (bool inside = false; !inside;) {
      point = perturbation->draw(random_);
      inside = true;
      for (std::size_t k = 0; k < point.size(); ++k)
        inside = inside && point[k] >= inference_.unknowns[k].lowest() &&
                 point[k] <= inference_.unknowns[k].highest();
    }
    return point;
  }

  /// The distance of each point. It is infinite for a run that has ended early, and NaN for one that has
  /// failed.
  std::vector<double> distances_of(const std::vector<Point>& points) {
    const auto times = static_cast<double>(runner_.data().times.size());
    return runner_.evaluate(points, 1, [&](const Chunk& chunk, int run, std::span<double> out) {
      out[0] = chunk.status(run) == Status::ok ? HUGE_VAL : NAN;
      if (chunk.status(run) == Status::ok && chunk.final(run, FinalColumn::samples) == times)
        out[0] = std::sqrt(chunk.series[run] + scatter_);
    });
  }

  /// Makes the next generation, unless that takes too many proposals.
  bool breed(double tolerance) {
    std::optional<Perturbation> perturbation;
    if (!population_.empty()) perturbation = Perturbation::of(population_);
    if (!population_.empty() && !perturbation) return false;
    runner_.with_solver(
        [&](BatchSolver& solver) { solver.set_largest_sum(tolerance * tolerance - scatter_); });
    const auto wanted = static_cast<std::size_t>(inference_.particles);
    Population children;
    double proposals = 0;
    double ended_early = 0;
    while (children.size() < wanted) {
      const double accepted = static_cast<double>(children.size());
      if (proposals * inference_.least_acceptance > std::min(2 * accepted + 10, static_cast<double>(wanted)))
        return false;
      const double expected = (static_cast<double>(wanted) - accepted) * (proposals + 1) / (accepted + 1);
      std::vector<Point> points(static_cast<std::size_t>(
          std::clamp(expected, 256.0, std::max(4 * proposals, 1.0 * inference_.particles + 256))));
      for (Point& point : points) point = propose(perturbation);
      const std::vector<double> distances = distances_of(points);
      for (std::size_t k = 0; k < points.size() && children.size() < wanted; ++k) {
        proposals += 1;
        ended_early += std::isinf(distances[k]) ? 1 : 0;
        if (std::isfinite(distances[k]) && distances[k] <= tolerance)
          children.push_back({points[k], distances[k]});
      }
      runner_.show_progress(1.0 * generation_ / inference_.generations,
                            fmt::format("generation {}, tolerance {:.4g}", generation_ + 1, tolerance));
    }
    const double effective_size = weigh(children, perturbation);
    population_ = std::move(children);
    tolerance_ = tolerance;
    nearest_ = std::min(nearest_, std::ranges::min(population_, {}, &Particle::distance).distance);
    findings_.new_row("generations.csv")
        .add(++generation_, tolerance, proposals, ended_early, effective_size);
    return true;
  }

  /// Returns how many particles of equal weight the children are worth.
  static double weigh(Population& children, const std::optional<Perturbation>& perturbation) {
    double total = 0;
    for (Particle& child : children) {
      if (perturbation) child.weight = 1 / perturbation->density(child.point);
      total += child.weight;
    }
    double squares = 0;
    for (Particle& child : children) {
      child.weight /= total;
      squares += child.weight * child.weight;
    }
    return 1 / squares;
  }

  Findings failure() {
    const std::string cause = runner_.explain_failure(propose({}));
    findings_.failure = "hardly any point of the prior can be compared with the data" +
                        (cause.empty() ? "" : ". One fails with " + cause);
    findings_.new_row("abc.csv")
        .add(std::string("failed"))
        .add_all(runner_.swept_values())
        .add_all(Point(4 * inference_.unknowns.size() + 2, NAN));
    return std::move(findings_);
  }

  void write_posterior(const std::string& status) {
    for (const Particle& particle : population_)
      findings_.new_row("posterior.csv")
          .add(particle.weight, particle.distance)
          .add_all(values_at(inference_, particle.point));
    const std::size_t n = inference_.unknowns.size();
    Point means(n);
    Point deviations(n);
    Point lows(n);
    Point highs(n);
    for (std::size_t k = 0; k < n; ++k) {
      std::vector<std::pair<double, double>> weighted;
      for (const Particle& particle : population_)
        weighted.emplace_back(inference_.unknowns[k].value(particle.point[k]), particle.weight);
      std::ranges::sort(weighted);
      for (const auto& [value, weight] : weighted) means[k] += weight * value;
      double below = 0;
      for (const auto& [value, weight] : weighted) {
        deviations[k] += weight * (value - means[k]) * (value - means[k]);
        if (below <= 0.025) lows[k] = value;
        if (below <= 0.975) highs[k] = value;
        below += weight;
      }
      deviations[k] = std::sqrt(deviations[k]);
    }
    findings_.new_row("abc.csv")
        .add(status)
        .add_all(runner_.swept_values())
        .add_all(means)
        .add_all(deviations)
        .add_all(lows)
        .add_all(highs)
        .add(tolerance_, generation_);
  }

  Runner& runner_;
  const Inference& inference_;
  Random random_;
  Findings findings_;
  Population population_;
  int generation_ = 0;
  double tolerance_ = HUGE_VAL;  ///< Of the population.
  double nearest_ = HUGE_VAL;    ///< The least distance so far.
  double scatter_ = 0;           ///< Of repeated measurements about their means.
};

}  // namespace

TableColumns abc_tables(const Case& problem) {
  std::vector<std::string> summary = own_swept_columns(problem);
  summary.insert(summary.begin(), "status");
  add_unknown_columns(problem, {"_mean", "_std", "_low", "_high"}, summary);
  summary.insert(summary.end(), {"tolerance", "generations"});
  TableColumns tables = {
      {"abc.csv", summary},
      {"posterior.csv", {"weight", "distance"}},
      {"generations.csv", {"generation", "tolerance", "proposals", "ended_early", "effective_size"}}};
  add_unknown_columns(problem, {""}, tables["posterior.csv"]);
  return tables;
}

Findings abc(Runner& runner) { return AbcSampler(runner).run(); }

}  // namespace fluvia::ode
