#include "reservoir/adjoint/backward_sweep.hpp"

#include <fmt/core.h>

#include "reservoir/adjoint/differences.hpp"

namespace fluvia::reservoir {

BackwardSweep::BackwardSweep(const Case& model, Simulator& simulator, Trajectory& trajectory,
                             Observer& observer, const std::set<InputPlane>& wanted, double linear_reduction,
                             run::PhaseTimes& phases)
    : model_(model),
      cells_(simulator.cells()),
      wells_(simulator.wells()),
      equations_(simulator.equations()),
      trajectory_(trajectory),
      observer_(observer),
      linear_reduction_(linear_reduction),
      phases_(phases),
      cell_adjoint_(model, simulator, wanted),
      well_adjoint_(cells_, wells_),
      linear_(cells_.device(), equations_.matrix(), equations_.pressure_weights(), &well_adjoint_,
              {linalg::Preconditioning::cpr, 500, true}),
      multipliers_(device::Buffer<double>::zeros(cells_.device(), equations_.matrix().unknowns())),
      next_multipliers_(device::Buffer<double>::zeros(cells_.device(), multipliers_.size())) {
  const std::size_t report_steps = model.schedule.step_count();
  bars_[{Input::factor, 0}].resize(report_steps * wells_.layout().slot_count());
  bars_[{Input::limit, 0}].resize(report_steps * wells_.layout().well_count() * control_count);
}

Inputs BackwardSweep::run(const Curves& slopes, const std::function<void(int)>& after_step) {
  const auto timer = phases_("adjoint");
  for (int step = static_cast<int>(observer_.steps().size()) - 1; step >= 0; --step) {
    ReportBars reported = observer_.pull_back(step, slopes);
    for (int k = 0; k < region_sum_count; ++k) reported.field[k] += std::exchange(field_bars_[k], 0);
    cell_adjoint_.pull_back_reports(reported);
    well_adjoint_.add_output_bars(reported.wells, reported.connections);
    linearize(step);
    pull_back_equations(step);
    pull_back_beginning(step);
    after_step(step);
  }
  pull_back_start();
  cell_adjoint_.fetch(bars_);
  return std::move(bars_);
}

bool BackwardSweep::begin(int step) {
  trajectory_.restore(step);
  cells_.flash();
  cells_.limit_transfer(in_force(std::max(step - 1, 0))->transfer, 0);
  return wells_.open_wells(in_force(step), {cells_, observer_.field_before(step)});
}

void BackwardSweep::linearize(int step) {
  WellSystem& system = wells_.system();
  if (begin(step)) {
    system.solve(true);
    system.compute_heads();
  }
  const StepRecord& record = observer_.steps()[step];
  const double length = record.results.step_length;
  trajectory_.restore(step + 1, {"unknowns", "meanings", "flash_history", "well_unknowns", "well_modes"});
  cells_.flash();
  cells_.limit_transfer(in_force(step)->transfer, length);
  equations_.begin_step(in_force(step), record.results.time - length, length);
  equations_.linearize_cells();
  for (int w = 0; cells_.hydrocarbons() != nullptr && w < std::ssize(record.gauges); ++w) {
    const WellGauge& gauge = record.gauges[w];
    if (gauge.well != nullptr && gauge.well->producer && gauge.report.mode != no_flow)
      take_marginal_yields(w, gauge.report.rate);
  }
  system.evaluate_sandfaces();
  reports_ = system.solve(false);
  system.add_flows(equations_.system());
  for (int w = 0; w < std::ssize(reports_); ++w) {
    if (record.gauges[w].well == nullptr ||
        (reports_[w].converged && reports_[w].mode == record.gauges[w].report.mode))
      continue;
    throw Error(fmt::format(
        "after {:.8g} days, well {} stands between two controls, where the objective has no gradient",
        record.results.time / units::day, model_.schedule.well_names[w]));
  }
}

/// Newton's method holds a separator's yields fixed. With the marginal ones a well has the same solution,
/// since surface rates grow in proportion to a stream, and its linearisation is exact.
void BackwardSweep::take_marginal_yields(int well, Amounts amounts) {
  Hydrocarbons::Yields yields;
  for (const Phase phase : {oil, gas}) {
    Amounts slopes{};
    add_slopes(amounts.data, slopes.data,
               [&] { return wells_.meter().separators.separate(true, amounts)[phase]; });
    for (int i = 0; i < cells_.features().hydrocarbons; ++i)
      (phase == oil ? yields.oil : yields.gas)
          .push_back(slopes[cells_.features().has(water) + i] * cells_.view().amount_scale[oil]);
  }
  wells_.set_yields(well, yields);
  wells_.system().upload_settings();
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

void BackwardSweep::pull_back_equations(int step) {
  const Multipliers next{next_multipliers_, next_inverse_step_};
  const Multipliers own{multipliers_, 1 / observer_.steps()[step].results.step_length};
  const SeedSet& unknowns = cell_adjoint_.unknowns();
  cell_adjoint_.turn_memory_back();
  cell_adjoint_.pull_back_step(unknowns, {multipliers_, 0}, next);
  well_adjoint_.pull_back_solution({}, unknowns.bars);
  solve_for_multipliers(step);

  // What the unknowns get from here on is what the multipliers cancel.
  well_adjoint_.pull_back_solution(multipliers_, unknowns.bars);
  cell_adjoint_.clear_unknown_bars();
  collect_factors(step);
  collect_limits(step, reports_);
  cell_adjoint_.pull_back_faces(multipliers_);
  for (const SeedSet& set : cell_adjoint_.others()) {
    cell_adjoint_.pull_back_step(set, own, next);
    cell_adjoint_.pull_back_transport(set, multipliers_);
    cell_adjoint_.evaluate_sandfaces(set);
    well_adjoint_.pull_back_solution(multipliers_, set.bars);
  }
  next_inverse_step_ = own.inverse_step;
  std::swap(multipliers_, next_multipliers_);
}

void BackwardSweep::pull_back_beginning(int step) {
  if (begin(step)) {
    // The heads came from a solution at the beginning of the step, which had the first heads.
    const std::vector<WellReport> reports = wells_.system().solve(true);
    pull_back_heads(step);
    for (const SeedSet& set : cell_adjoint_.all()) {
      cell_adjoint_.evaluate_sandfaces(set);
      well_adjoint_.pull_back_solution({}, set.bars);
    }
    collect_factors(step);
    collect_limits(step, reports);
    begin(step);
  }
  pull_back_heads(step);
}

void BackwardSweep::pull_back_heads(int step) {
  for (const SeedSet& set : cell_adjoint_.all()) {
    cell_adjoint_.evaluate_sandfaces(set);
    well_adjoint_.pull_back_heads(set.bars);
  }
  collect_factors(step);
}

/// Before the first step, the cells remember their initial state, and then their amounts are taken.
void BackwardSweep::pull_back_start() {
  ReportBars reported;
  for (int k = 0; k < region_sum_count; ++k)
    reported.field[k] = field_bars_[k] + observer_.initial_field_bars()[k];
  cell_adjoint_.pull_back_reports(reported);
  const Multipliers none{multipliers_, 0};
  for (const SeedSet& set : cell_adjoint_.all())
    cell_adjoint_.pull_back_step(set, none, {next_multipliers_, next_inverse_step_}, false);
  cell_adjoint_.turn_memory_back();
  cells_.forget();
  for (const SeedSet& set : cell_adjoint_.all()) cell_adjoint_.pull_back_step(set, none, none);
}

void BackwardSweep::collect_factors(int step) {
  const std::vector<ConnectionInputBars> inputs = well_adjoint_.connection_inputs();
  double* bars =
      bars_[{Input::factor, 0}].data() + observer_.steps()[step].results.current_step * inputs.size();
  for (int slot = 0; slot < std::ssize(inputs); ++slot)
    bars[slot] += wells_.system().is_open(slot) ? inputs[slot].factor : 0;
}

void BackwardSweep::collect_limits(int step, const std::vector<WellReport>& reports) {
  const std::vector<WellInputBars> inputs = well_adjoint_.well_inputs();
  double* bars = bars_[{Input::limit, 0}].data() +
                 observer_.steps()[step].results.current_step * inputs.size() * control_count;
  Sums field = observer_.field_before(step);
  for (int w = 0; w < std::ssize(inputs); ++w) {
    if (inputs[w].limit == 0) continue;
    bars[w * control_count + reports[w].mode] += inputs[w].limit;
    if (reports[w].mode != reservoir_rate) continue;
    const WellGauge gauge = wells_.gauge(w, reports[w]);
    const Rates surface = wells_.meter().separators.separate(gauge.well->producer, gauge.report.rate);
    const auto room = [&] {
      const Voidage voidage(cells_, field);
      return inputs[w].limit *
             (voidage_limit(*gauge.well, gauge.pvt_region, voidage) -
              rate_of(reservoir_rate, surface, voidage.weights(gauge.pvt_region, gauge.well->producer)));
    };
    add_slopes(field, field_bars_, room, field.pore_volume());
  }
}

}  // namespace fluvia::reservoir
