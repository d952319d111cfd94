#pragma once

#include "reservoir/input/schedule.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

struct StepOptions {
  double first = 86400;
  std::optional<double>
      longest;  ///< Empty: a year, or a twentieth of the way to a report time that is far off.
  double shortest = 1e-3;
  double max_growth = 3;
  double cut = 1.0 / 3;
  double target_iterations = 7;
  /// Saves iterations, but makes what Newton's method leaves a rougher function of the input.
  bool extrapolate = true;
};

/// Chooses time steps from the number of Newton iterations that the last one took.
class StepControl {
 public:
  StepControl(const StepOptions& options, run::StateSet& state);

  void begin_period(const Tuning& tuning);
  /// The next step, which is all of `remaining` or leaves no sliver of it.
  double propose(double remaining, const Tuning& tuning) const;
  /// The share of the last step's change that a step is expected to repeat.
  double extrapolation(double step) const;
  /// No extrapolation until another step has been accepted.
  void forget_trend() { last_ = 0; }
  void accept(double step, int iterations, const Tuning& tuning);
  /// False if the step cannot be cut further.
  bool reject(double step, const Tuning& tuning);

 private:
  StepOptions options_;
  double next_;
  int just_cut_ = 0;
  double last_ = 0;
  int last_iterations_ = 0;
};

}  // namespace fluvia::reservoir
