#include "reservoir/solve/newton_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reservoir/solve/newton_progress.hpp"

namespace fluvia::reservoir {
namespace {

/// Recomputing the coarse matrices costs three linear iterations, and they age slowly. A step starts with
/// that once they have served this many.
constexpr int coarse_matrix_life = 24;

}  // namespace

NewtonSolver::NewtonSolver(const Case& model, Cells& cells, Equations& equations, linalg::Border* wells,
                           const NewtonOptions& options, run::StateSet& state, run::PhaseTimes& phases)
    : cells_(cells),
      equations_(equations),
      options_(options),
      phases_(phases),
      pore_volume_(cells.typical_pore_volume()),
      round_off_(1e-14 * std::accumulate(model.grid.pore_volume.begin(), model.grid.pore_volume.end(), 0.0)),
      linear_(cells.device(), equations.matrix(), equations.pressure_weights(), wells, options.linear),
      solution_(cells.device(), equations.matrix().unknowns()) {
  state.add("newton_iterations", iterations_);
  state.add("linear_iterations", linear_iterations_);
  state.add("multigrid_setups", multigrid_setups_);
  linalg::LinearSolver::History& history = linear_.history();
  state.add("linear_setup_values", history.setup_values, run::StateSet::Spread::own);
  state.add_on_demand("linear_coarse_values", history.coarse_values, [this] { linear_.complete_history(); });
  state.add("linear_coarse_age", coarse_age_);
  state.add("linear_layout", history.layout);
  state.add("linear_pressure_stage", history.pressure_stage);
  state.add("linear_solves", history.solves);
  state.add("linear_sampled_iterations", history.iterations);
  state.add("linear_sampled_digits", history.digits);
  state.add("linear_wasted_iterations", history.wasted);
}

double NewtonSolver::error_of(const Imbalance& imbalance) const {
  const bool relaxed = imbalance.volume_in_error < options_.relaxed_share * pore_volume_;
  double error = imbalance.largest / (relaxed ? options_.relaxed_cell_tolerance : options_.cell_tolerance);
  const Features& features = cells_.features();
  for (int c = 0; c < features.components(); ++c) {
    double volume = pore_volume_;
    // A stored gas fills a tiny share of the pores, and is what the run is about.
    if (features.storage && c == features.component(gas))
      volume = std::clamp(0.03 * imbalance.stored_gas, 1e-6 * pore_volume_, pore_volume_);
    // The components of a mixture share the pores, and their errors add up in its phases.
    if (features.hydrocarbons > 0 && c >= features.has(water)) volume /= features.hydrocarbons;
    const double total = imbalance.total[c];
    const double allowed = std::max(options_.balance_tolerance * volume, round_off_);
    error = std::isnan(total) ? total : std::max(error, std::abs(total) / allowed);
  }
  return error;
}

NewtonResult NewtonSolver::solve(const Tuning& tuning, double extrapolation,
                                 const std::function<BookEntry(const Imbalance&)>& check_books) {
  const int max_iterations = tuning.max_newton_iterations.value_or(options_.max_iterations);
  UpdateLimits limits{options_.max_pressure_change, options_.max_saturation_change, 1};
  {
    const auto timer = phases_("update");
    cells_.extrapolate(extrapolation, limits);
  }
  CycleBreaker cycle_breaker;
  BookKeeper books;
  int extra = 0;
  for (int iteration = 0;; ++iteration) {
    const bool wells_solved = equations_.linearize(iteration);
    const Imbalance imbalance = equations_.imbalance(options_.cell_tolerance);
    const double error = error_of(imbalance);
    if (!std::isfinite(error)) return {false, iteration, "the equations have no finite value"};
    const bool is_last = iteration == max_iterations;
    const BookEntry entry = check_books(imbalance);
    const bool converged =
        iteration > 0 && error <= 1 && wells_solved && books.accepts(entry.excess, is_last);
    if (converged && (extra == options_.extra_iterations || is_last))
      return {true, iteration - extra - books.refusals()};
    extra += converged;
    if (is_last) return {false, iteration, "Newton's method does not converge"};
    limits.damping = cycle_breaker.damping_after(imbalance.largest);

    ++iterations_;
    if (!solve_linear_system(iteration == 0, linear_reduction(std::max(error, entry.use))))
      return {false, iteration, "the linear solver does not converge"};
    const auto timer = phases_("update");
    cells_.update(solution_, limits);
    const auto flash_timer = phases_(cells_.features().hydrocarbons > 0 ? "flash" : "update");
    cells_.flash();
  }
}

double NewtonSolver::linear_reduction(double error) const {
  // The iteration that is expected to be the last need not go far beyond the tolerances.
  constexpr double margin = 0.2;
  if (error <= 1) return options_.linear_reduction;
  return std::clamp(margin / error, options_.linear_reduction, std::min(10 * options_.linear_reduction, 0.4));
}

void NewtonSolver::prepare_linear_solver() {
  const auto timer = phases_("linear_setup");
  if (!linear_.prepare()) return;
  const auto setup_timer = phases_("multigrid_setup");
  linear_.set_up_multigrid();
  ++multigrid_setups_;
}

bool NewtonSolver::solve_linear_system(bool first, double reduction) {
  prepare_linear_solver();
  const auto timer = phases_("linear_solve");
  const bool renew = first && coarse_age_ >= coarse_matrix_life;
  const linalg::SolveResult result = linear_.solve(equations_.residual(), solution_, reduction, renew);
  coarse_age_ = (renew ? 0 : coarse_age_) + result.iterations;
  linear_iterations_ += result.iterations;
  return result.reduction < 0.5;
}

}  // namespace fluvia::reservoir
