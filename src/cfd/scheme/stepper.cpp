#include "cfd/scheme/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::cfd {

Stepper::Stepper(const Timing& timing, Solver& solver, run::StateSet& state)
    : timing_(timing),
      method_(timing),
      solver_(solver),
      time_(timing.start),
      next_length_(timing.control ? std::min(timing.step, timing.control->longest_step) : timing.step) {
  state.add("time", time_);
  state.add("next_step", next_length_);
  state.add("last_error", last_error_);
  state.add("accepted_steps", steps_);
  state.add("rejected_steps", rejections_);
}

void Stepper::step(double limit) {
  attempts_.clear();
  // A resumed run may have other settings than its checkpoint.
  next_length_ = timing_.control ? std::min(next_length_, timing_.control->longest_step) : timing_.step;
  while (true) {
    // Round-off in the sum of the steps must not leave a sliver of a step.
    const bool arrives = limit - time_ <= next_length_ * (1 + 1e-5);
    Attempt& attempt =
        attempts_.emplace_back(Attempt{time_, arrives ? limit - time_ : next_length_, {}, true});
    for (const Stage& stage : method_.stages)
      solver_.run_stage(stage, &stage == method_.stages.data(), time_, attempt.length);
    if (!timing_.control || judge(attempt)) {
      solver_.accept();
      time_ = arrives ? limit : time_ + attempt.length;
      ++steps_;
      return;
    }
    if (attempt.length <= timing_.shortest_step * (1 + 1e-4)) {
      throw Error(fmt::format("at t = {:.6g} even a step of dt-min = {} misses atol and rtol", time_,
                              timing_.shortest_step));
    }
    solver_.reject();
    ++rejections_;
  }
}

// The PI controller of Gustafsson, ACM Trans. Math. Softw. 17 (1991) 533.
bool Stepper::judge(Attempt& attempt) {
  const StepControl& control = *timing_.control;
  const double error = std::max(solver_.error_norm(), 1e-30);
  const double factor = control.safety * std::pow(error, -control.alpha / method_.order) *
                        std::pow(last_error_, control.beta / method_.order);
  attempt.error = error;
  attempt.accepted = error < 1;
  if (attempt.accepted) last_error_ = error;
  const double most = attempt.accepted ? control.most_factor : 0.99;
  next_length_ = std::max(timing_.shortest_step,
                          std::min(control.longest_step,
                                   attempt.length * std::min(most, std::max(control.least_factor, factor))));
  return attempt.accepted;
}

}  // namespace fluvia::cfd
