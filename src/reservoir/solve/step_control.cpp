#include "reservoir/solve/step_control.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::reservoir {

namespace {

/// A step is taken again if its error is this many times what is allowed, so that it is twice too long.
constexpr double tolerable_excess = 4;

}  // namespace

StepControl::StepControl(const StepOptions& options, run::StateSet& state)
    : options_(options), next_(options.first.value_or(options.tolerance * 86400)) {
  state.add("next_step", next_);
  state.add("step_was_cut", just_cut_);
  state.add_later("step_bound", bound_, unlimited);
  state.add_later("step_after_change", after_change_, unlimited);
  state.add("last_step", last_);
  state.add("last_step_iterations", last_iterations_);
}

void StepControl::begin_report_step(const Tuning& tuning) {
  if (!tuning.next_step || options_.prescribed) return;
  next_ = std::min(next_, *tuning.next_step);
  bound_ = std::min(bound_, *tuning.next_step);
}

void StepControl::begin_step(double report_time, const Tuning& tuning, bool wells_changed) {
  report_time_ = report_time;
  resolution_ = 0.03 * std::min(options_.tolerance, StepOptions().tolerance) * report_time;
  wells_changed_ = wells_changed;
  if (!wells_changed || options_.prescribed) return;
  next_ = std::min(next_, after_change_);
  bound_ = std::min(bound_, tuning.step_after_well_change);
}

double StepControl::propose(double remaining, double to_test, const Tuning& tuning) const {
  double longest =
      std::min(options_.longest.value_or(std::max(365 * 86400.0, remaining / 20)), tuning.max_step);
  // Tests that are due very often wait for a step that is worth taking.
  if (!options_.prescribed) longest = std::min(longest, std::max(to_test, options_.tolerance * report_time_));
  longest = std::min(longest, bound_);
  const double step = std::min(next_, longest);
  if (remaining <= std::min(1.1 * step, longest * (1 + 1e-9))) return remaining;
  return remaining < 1.1 * step || (remaining < 2 * step && step != bound_) ? remaining / 2 : step;
}

double StepControl::fitting_step(double step, double error) const {
  if (options_.prescribed) return unlimited;
  // Lengths come from a ladder, two rungs to a doubling. A small change to a model then leaves its steps as
  // they are, so that differences of runs are smooth, and agree with the adjoint.
  const double rung = std::round(2 * std::log2(step / std::sqrt(error) / 86400));
  return std::max(86400 * std::exp2(rung / 2), resolution_);
}

bool StepControl::retakes(double step, const StepVerdict& verdict) {
  if (step <= 1.2 * resolution_) return false;
  if (verdict.well_dies) {
    next_ = std::max(step * options_.cut, resolution_);
    return true;
  }
  if (options_.prescribed) return false;
  const bool too_coarse = verdict.error > tolerable_excess;
  const bool too_late = step - verdict.event > resolution_;
  if (too_coarse) next_ = std::max(fitting_step(step, verdict.error), 0.05 * step);
  // A strain seldom runs straight, so the search narrows by no more than 20 times unless it starts beyond its
  // limit.
  if (too_late) bound_ = std::max(verdict.event, verdict.event > 0 ? 0.05 * step : 0) + resolution_ / 2;
  return too_coarse || too_late;
}

double StepControl::extrapolation(double step) const {
  if (!options_.extrapolate || just_cut_ || last_ == 0) return 0;
  // In a hard step, fronts pass through whole cells and do not come again.
  return std::min(step / last_, 1.0) * (last_iterations_ <= 3 ? 1 : 0.5);
}

void StepControl::accept(double step, int iterations, const StepVerdict& verdict, const Tuning& tuning) {
  last_ = step;
  last_iterations_ = iterations;
  const double slack = 1 - iterations / options_.target_iterations;
  const double most = std::min(tuning.max_growth.value_or(options_.max_growth),
                               just_cut_ ? tuning.growth_after_cut.value_or(1.5) : unlimited);
  // A step that a report time cut short says little about the next, unless it was hard.
  next_ = slack < 0 ? step / (1 - slack) : std::max(next_, step * std::min(1 + 3.2 * slack, most));
  just_cut_ = 0;
  const double fitting = fitting_step(step, verdict.error);
  next_ = std::min(next_, fitting);
  if (wells_changed_) after_change_ = options_.max_growth * fitting;
  const bool event_ahead = verdict.event > step && !options_.prescribed;
  bound_ = event_ahead ? verdict.event - step + resolution_ / 2 : unlimited;
}

bool StepControl::reject(double step, const Tuning& tuning) {
  next_ = step * tuning.cut_factor.value_or(options_.cut);
  just_cut_ = 1;
  return next_ >= options_.shortest;
}

}  // namespace fluvia::reservoir
