#include "reservoir/scheme/step_control.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::reservoir {

StepControl::StepControl(const StepOptions& options, run::StateSet& state)
    : options_(options), next_(options.first) {
  state.add("next_step", next_);
  state.add("step_was_cut", just_cut_);
  state.add("last_step", last_);
  state.add("last_step_iterations", last_iterations_);
}

void StepControl::begin_period(const Tuning& tuning) { next_ = tuning.next_step.value_or(next_); }

double StepControl::propose(double remaining, const Tuning& tuning) const {
  const double longest =
      std::min(options_.longest.value_or(std::max(365 * 86400.0, remaining / 20)), tuning.max_step);
  const double step = std::min(next_, longest);
  if (remaining <= std::min(1.1 * step, longest * (1 + 1e-9))) return remaining;
  return remaining < 2 * step ? remaining / 2 : step;
}

double StepControl::extrapolation(double step) const {
  if (!options_.extrapolate || just_cut_ || last_ == 0) return 0;
  // In a hard step, fronts pass through whole cells and do not come again.
  return std::min(step / last_, 1.0) * (last_iterations_ <= 3 ? 1 : 0.5);
}

void StepControl::accept(double step, int iterations, const Tuning& tuning) {
  last_ = step;
  last_iterations_ = iterations;
  const double slack = 1 - iterations / options_.target_iterations;
  const double most = std::min(tuning.max_growth.value_or(options_.max_growth), just_cut_ ? 1.5 : unlimited);
  // A step that a report time cut short says little about the next, unless it was hard.
  next_ = slack < 0 ? step / (1 - slack) : std::max(next_, step * std::min(1 + 3.2 * slack, most));
  just_cut_ = 0;
}

bool StepControl::reject(double step, const Tuning& tuning) {
  next_ = step * tuning.cut_factor.value_or(options_.cut);
  just_cut_ = 1;
  return next_ >= options_.shortest;
}

}  // namespace fluvia::reservoir
