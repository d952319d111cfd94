#pragma once

#include "reservoir/model/schedule.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

struct StepOptions {
  /// Empty: `tolerance` times a day. Wells start with a surge, on which a longer step is mostly wasted.
  std::optional<double> first;
  std::optional<double>
      longest;  ///< Empty: a year, or a twentieth of the way to a report time that is far off.
  /// The share of a field total by which the length of the steps may move it.
  double tolerance = 0.01;
  /// The caller ends each step, and only a failure shortens one.
  bool prescribed = false;
  double shortest = 1e-3;
  double max_growth = 3;
  double cut = 1.0 / 3;
  double target_iterations = 7;
  /// Saves iterations, but makes what Newton's method leaves a rougher function of the input.
  bool extrapolate = true;
};

/// What is known of a step whose equations have converged.
struct StepVerdict {
  double error = 0;  ///< Its estimated error, over what is allowed.
  /// When a well or a group reaches an economic limit, in seconds from the step's start. It may lie beyond
  /// the end.
  double event = unlimited;
  bool well_dies = false;  ///< A well that flowed at its start cannot last through it.
};

/// Chooses time steps by their error, by the events that are near, and by the number of Newton iterations
/// that the last one took.
class StepControl {
 public:
  StepControl(const StepOptions& options, run::StateSet& state);

  void begin_report_step(const Tuning& tuning);
  /// Call before each step. `wells_changed` tells whether the rates may jump as it starts.
  void begin_step(double report_time, const Tuning& tuning, bool wells_changed);
  /// The next step, which is all of `remaining` or leaves no sliver of it. `to_test` is the time until a
  /// closed well is due for a test.
  double propose(double remaining, double to_test, const Tuning& tuning) const;
  /// The share of the last step's change that a step is expected to repeat.
  double extrapolation(double step) const;
  /// No extrapolation until another step has been accepted.
  void forget_trend() { last_ = 0; }

  /// Whether a converged step must be taken again. If so, the next that is proposed is shorter.
  bool retakes(double step, const StepVerdict& verdict);
  void accept(double step, int iterations, const StepVerdict& verdict, const Tuning& tuning);
  /// After a step that did not converge. False if it cannot be cut further.
  bool reject(double step, const Tuning& tuning);

 private:
  /// The step whose error would be just within what is allowed.
  double fitting_step(double step, double error) const;

  StepOptions options_;
  double resolution_ =
      0;  ///< No step is made shorter than this for its error, and events are found to within it.
  double report_time_ = 0;
  bool wells_changed_ = false;
  double next_;
  double bound_ = unlimited;         ///< On the next step alone, from an event or from the deck.
  double after_change_ = unlimited;  ///< Bounds the step after a change, by how the last such step went.
  int just_cut_ = 0;
  double last_ = 0;
  int last_iterations_ = 0;
};

}  // namespace fluvia::reservoir
