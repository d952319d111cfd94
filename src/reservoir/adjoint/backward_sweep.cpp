#include "reservoir/adjoint/backward_sweep.hpp"

#include <fmt/format.h>

#include "reservoir/adjoint/schedule_bars.hpp"

namespace fluvia::reservoir {

BackwardSweep::BackwardSweep(const Case& model, Simulator& simulator, Trajectory& trajectory,
                             Observer& observer, const std::set<InputPlane>& wanted, double linear_reduction,
                             run::PhaseTimes& phases)
    : model_(model),
      simulator_(simulator),
      cells_(simulator.cells()),
      equations_(simulator.equations()),
      trajectory_(trajectory),
      observer_(observer),
      linear_reduction_(linear_reduction),
      phases_(phases),
      cell_adjoint_(model, simulator, wanted),
      wells_(model, simulator, observer, cell_adjoint_, bars_),
      linear_(cells_.device(), equations_.matrix(), equations_.pressure_weights(), &wells_.border(),
              {linalg::Preconditioning::cpr, 500, true}),
      multipliers_(device::Buffer<double>::zeros(cells_.device(), equations_.matrix().unknowns())),
      next_multipliers_(device::Buffer<double>::zeros(cells_.device(), multipliers_.size())) {
  if (cells_.features().multipoint && !cells_.ranks().alone())
    throw InputError("the adjoint does not cover consistent fluxes on several ranks");
  if (equations_.aquifers() != nullptr) aquifers_.emplace(model, cells_, *equations_.aquifers(), bars_);
  if (model.thermal && !model.thermal->surroundings.empty()) surroundings_.emplace(model, cells_);
}

Inputs BackwardSweep::run(const Curves& slopes, const std::function<void(int)>& after_step) {
  const auto timer = phases_("adjoint");
  for (int step = static_cast<int>(observer_.steps().size()) - 1; step >= 0; --step) {
    const ReportBars reported = pull_back_reports(step, slopes);
    linearize(step);
    pull_back_equations(step, reported);
    move_to_start(step);
    wells_.pull_back_start();
    after_step(step);
  }
  pull_back_start(slopes);
  cell_adjoint_.fetch(bars_);
  return bars_;
}

ReportBars BackwardSweep::pull_back_reports(int step, const Curves& slopes) {
  const FieldControl& field = simulator_.field();
  const bool is_last = step + 1 == std::ssize(observer_.steps());
  Demands demands;
  wells_.add_demands(step, demands);
  pull_back_quantities(field.quantities(), record(step), is_last ? nullptr : &record(step + 1),
                       observer_.quantity_bars(step, slopes), wells_.quantity_bars(), demands);
  ReportBars reported = observer_.pull_back(step, slopes, demands);
  pull_back_productivities(model_, field.own_commands(), record(step).results.time,
                           bars_.at({Input::factor, 0}), reported.probes);
  cell_adjoint_.pull_back_reports(reported);
  return reported;
}

void BackwardSweep::move_to_start(int step) {
  trajectory_.restore(step);
  cells_.flash();
  cells_.limit_transfer(record(std::max(step - 1, 0)).in_force->transfer, 0);
}

void BackwardSweep::linearize(int step) {
  const StepRecord& own = record(step);
  const double length = own.results.step_length;
  trajectory_.restore(step);
  trajectory_.restore_unknowns(step + 1);
  cells_.flash();
  cells_.limit_transfer(own.in_force->transfer, length);
  equations_.scale_faces(*own.in_force);
  equations_.begin_step(own.in_force, own.tape.time, length);
  equations_.linearize_cells();
  wells_.linearize(step, equations_.system());
}

void BackwardSweep::solve_for_multipliers(int step) {
  const auto timer = phases_("adjoint_solve");
  if (linear_.prepare()) linear_.set_up_multigrid();
  // New coarse matrices cost about four iterations, and are computed once as many have been lost.
  const bool renew = lost_iterations_ >= 4;
  const linalg::SolveResult result =
      linear_.solve(cell_adjoint_.unknowns().bars, multipliers_, linear_reduction_, renew);
  fewest_iterations_ = renew ? result.iterations : std::min(fewest_iterations_, result.iterations);
  lost_iterations_ = renew ? 0 : lost_iterations_ + result.iterations - fewest_iterations_;
  linear_iterations_ += result.iterations;
  if (result.reduction <= linear_reduction_) return;
  throw Error(
      fmt::format("after {:.8g} days, the adjoint's linear solver reaches {:.2g} and not adjoint.reduction",
                  observer_.steps()[step].results.time / units::day, result.reduction));
}

void BackwardSweep::pull_back_equations(int step, const ReportBars& reported) {
  const Multipliers next{next_multipliers_, next_inverse_step_};
  const Multipliers own{multipliers_, 1 / record(step).results.step_length};
  cell_adjoint_.turn_memory_back();
  cell_adjoint_.pull_back_step(cell_adjoint_.unknowns(), {multipliers_, 0}, next);
  wells_.pull_back_reports(reported.wells);
  ReportBars outside;
  if (aquifers_) {
    const auto earlier = step > 0 ? record(step - 1).results.analytic_aquifers : std::vector<AquiferResult>();
    aquifers_->add_probes(record(step), earlier, reported.aquifers, outside.probes);
  }
  if (surroundings_) surroundings_->add_probes(record(step), outside.probes);
  cell_adjoint_.pull_back_reports(outside);

  solve_for_multipliers(step);
  wells_.pull_back_end(multipliers_);
  cell_adjoint_.clear_unknown_bars();  // The multipliers cancel them.
  if (aquifers_) aquifers_->pull_back_step(multipliers_.download());
  if (surroundings_) surroundings_->pull_back_step(record(step), multipliers_.download());
  cell_adjoint_.pull_back_faces(multipliers_);
  for (const SeedSet& set : cell_adjoint_.others()) {
    cell_adjoint_.pull_back_step(set, own, next);
    cell_adjoint_.pull_back_transport(set, multipliers_);
  }
  next_inverse_step_ = own.inverse_step;
  std::swap(multipliers_, next_multipliers_);
}

/// Before the first step, the cells remember their initial state, and then their amounts are taken.
void BackwardSweep::pull_back_start(const Curves& slopes) {
  ReportBars reported = observer_.pull_back_start(slopes);
  for (int k = 0; k < region_sum_count; ++k) reported.field[k] += wells_.field_bars()[k];
  pull_back_productivities(model_, simulator_.field().own_commands(), model_.schedule.begin,
                           bars_.at({Input::factor, 0}), reported.probes);
  if (aquifers_) aquifers_->add_initial_probes(reported.probes);
  cell_adjoint_.pull_back_reports(reported);
  const Multipliers none{multipliers_, 0};
  for (const SeedSet& set : cell_adjoint_.all())
    cell_adjoint_.pull_back_step(set, none, {next_multipliers_, next_inverse_step_}, false);
  cell_adjoint_.turn_memory_back();
  cells_.forget();
  for (const SeedSet& set : cell_adjoint_.all()) cell_adjoint_.pull_back_step(set, none, none);
}

}  // namespace fluvia::reservoir
