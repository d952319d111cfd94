#pragma once

#include <utility>

namespace fluvia::run {

/// Says when a checkpoint is due. All times are in seconds, on a clock that starts with the run.
class CheckpointTimer {
 public:
  /// A signal may cut a long step short, and with it all work since the last checkpoint. With
  /// `guards_long_steps`, such steps get as many checkpoints as a small share of the time pays for.
  CheckpointTimer(double interval, bool guards_long_steps)
      : interval_(interval), guards_long_steps_(guards_long_steps) {}

  /// Call before the first step, with the bytes of the run's memory.
  void start(double now, double bytes) {
    step_began_ = now;
    cost_ = bytes / guessed_bytes_per_second;
  }

  bool due_after_step(double now) {
    const bool long_step = now - std::exchange(step_began_, now) > long_step_seconds;
    const double unsaved = now - saved_;
    return unsaved >= interval_ || (guards_long_steps_ && long_step && share_of_time * unsaved >= cost_);
  }

  void count_checkpoint(double began, double now) {
    cost_ = now - began;
    saved_ = step_began_ = now;
  }

 private:
  static constexpr double long_step_seconds = 0.5;
  static constexpr double share_of_time = 0.01;
  static constexpr double guessed_bytes_per_second = 1e9;  ///< It serves until a checkpoint has been timed.

  double interval_;
  bool guards_long_steps_;
  double cost_ = 0;
  double saved_ = 0;
  double step_began_ = 0;
};

}  // namespace fluvia::run
