#include <fmt/core.h>

#include <numbers>
#include <numeric>

#include "cfd/scheme/device_group.hpp"
#include "cfd/scheme/implicit.hpp"

namespace fluvia::cfd {
namespace {

/// The rows of Butcher's tableau, up to the diagonal. The last stage is the result.
using Tableau = std::vector<std::vector<double>>;

Tableau tableau_of(Scheme scheme) {
  if (scheme == Scheme::euler) return {{1}};
  if (scheme == Scheme::trapezium) return {{0}, {0.5, 0.5}};
  if (scheme == Scheme::trbdf2) {  // Hosea and Shampine, Appl. Numer. Math. 20 (1996) 21.
    constexpr double w = std::numbers::sqrt2 / 4;
    constexpr double d = 1 - 2 * w;
    return {{0}, {d, d}, {w, w, d}};
  }
  // Kvaerno, BIT 44 (2004) 489. The third stage is a result too, of second order.
  constexpr double g = 0.43586652150845899942;
  return {{0},
          {g, g},
          {(-4 * g * g + 6 * g - 1) / (4 * g), (1 - 2 * g) / (4 * g), g},
          {(6 * g - 1) / (12 * g), -1 / ((24 * g - 12) * g), (-6 * g * g + 6 * g - 1) / (6 * g - 3), g}};
}

class ImplicitRungeKutta final : public ImplicitMethod {
 public:
  ImplicitRungeKutta(Solver& solver, run::StateSet& state)
      : ImplicitMethod(solver, state),
        timing_(solver.model().timing),
        tableau_(tableau_of(timing_.scheme)),
        before_(vectors_.zeros()),
        last_stage_(vectors_.zeros()) {
    for (std::size_t i = 1; i < tableau_.size(); ++i) slopes_.push_back(vectors_.zeros());
    if (!timing_.newton.preconditioned) return;
    linearised_.reserve(vectors_.groups());
    for (int g = 0; g < vectors_.groups(); ++g) {
      const DeviceGroup& group = solver.group(g);
      linearised_.push_back(zeros(solver.device(), solver.precision(), group.registers[0].size()));
      state.add(fmt::format("linearised_{}", g), linearised_.back(), group.solution_share);
      state.mark_as_later();
    }
    state.add_later("linearised_time", built_.time, 0.0);
    state.add_later("linearised_step", built_.step, 0.0);
    state.add_later("fresh_iterations", built_.iterations, 0.0);
    state.add_later("wasted_iterations", built_.wasted, 0.0);
  }

  bool attempt(double time, double step) override {
    const double diagonal = tableau_.back().back() * step;
    const bool fits = diagonal < 2 * built_.step && built_.step < 2 * diagonal;
    const bool renews = !linearised_.empty() && (!fits || built_.wasted > newton_.setup_cost());
    if (renews) linearise(time, diagonal);
    if (run_stages(time, step)) return true;
    if (renews || linearised_.empty()) return false;
    linearise(time, diagonal);
    return run_stages(time, step);
  }

 private:
  /// The preconditioner serves many steps. A checkpoint keeps what it was built from.
  struct Built {
    double time = 0;
    double step = 0;
    double iterations = 0;  ///< Of a linear solve, in its first step.
    double wasted = 0;      ///< Iterations beyond that, since.
  };

  void linearise(double time, double diagonal) {
    for (int g = 0; g < vectors_.groups(); ++g) linearised_[g].copy_from(solver_.group(g).registers[0]);
    built_ = {.time = time, .step = diagonal};
    is_built_ = false;
  }

  void build() {
    for (int g = 0; g < vectors_.groups(); ++g) solver_.group(g).registers[1].copy_from(linearised_[g]);
    vectors_.load(Register::stage, newton_.x);
    newton_.time = built_.time;
    newton_.step = built_.step;
    newton_.evaluate();
    newton_.precondition();
    is_built_ = true;
  }

  bool run_stages(double time, double step) {
    if (!is_built_ && !linearised_.empty()) build();
    const long long solves_before = newton_.newton_iterations();
    const long long iterations_before = newton_.krylov_iterations();
    vectors_.load(Register::solution, before_);
    newton_.x.copy_from(before_);
    for (std::size_t i = 0; i < tableau_.size(); ++i) {
      const std::vector<double>& row = tableau_[i];
      last_stage_.copy_from(newton_.x);
      newton_.base.copy_from(before_);
      for (std::size_t j = 0; j < i; ++j)
        vectors_.add(1, newton_.base, row[j] * step, slopes_[j], newton_.base);
      newton_.time = time + std::accumulate(row.begin(), row.end(), 0.0) * step;
      newton_.step = row[i] * step;
      if (!std::isfinite(newton_.evaluate().norm) || (row[i] != 0 && !converge())) return false;
      solver_.book_outflow(newton_.time, i == 0, tableau_.back()[i] * step);
      finish_stage(i);
    }
    const auto solves = static_cast<double>(newton_.newton_iterations() - solves_before);
    const auto iterations = static_cast<double>(newton_.krylov_iterations() - iterations_before);
    if (built_.iterations == 0) built_.iterations = iterations / solves;
    built_.wasted = std::max(0.0, built_.wasted + iterations - built_.iterations * solves);
    vectors_.store(newton_.x, timing_.control ? Register::stage : Register::solution);
    if (!timing_.control) return true;
    vectors_.add(1, newton_.x, -1, last_stage_, last_stage_);
    vectors_.store(last_stage_, Register::error);
    return true;
  }

  bool converge() {
    const double goal = timing_.newton.reduction * newton_.imbalance().norm;
    for (int k = 0; k < timing_.newton.iterations; ++k) {
      const Newton::Iteration done = newton_.iterate();
      if (done.rounding || newton_.imbalance().norm <= goal || newton_.imbalance().in_tolerances <= 1)
        return true;
      if (done.share == 0) break;
    }
    return false;
  }

  void finish_stage(std::size_t stage) {
    if (newton_.step == 0) return slopes_[stage].copy_from(newton_.rate());
    // An inexact solve gains or loses a little mass. One factor for all variables gives it back, and changes
    // neither velocity nor temperature.
    const Newton::Imbalance& left = newton_.imbalance();
    vectors_.add(1, newton_.x, left.lacking_mass / left.mass, newton_.x, newton_.x);
    // The rate itself would magnify what Newton's method has left by the stiffness.
    if (stage < slopes_.size())
      vectors_.add(1 / newton_.step, newton_.x, -1 / newton_.step, newton_.base, slopes_[stage]);
  }

  const Timing& timing_;
  Tableau tableau_;
  Vector before_;
  Vector last_stage_;
  std::vector<Vector> slopes_;
  std::vector<device::RealBuffer> linearised_;  ///< Empty without a preconditioner.
  Built built_;
  bool is_built_ = false;
};

}  // namespace

std::unique_ptr<ImplicitMethod> implicit_runge_kutta(Solver& solver, run::StateSet& state) {
  return std::make_unique<ImplicitRungeKutta>(solver, state);
}

}  // namespace fluvia::cfd
