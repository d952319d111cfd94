#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

// What Newton's method concludes from the errors of its iterations within one step.

namespace fluvia::reservoir {

/// Shortens the updates while the iterations go round in a cycle.
class CycleBreaker {
 public:
  /// Takes an iteration's error, and returns the share of the next update that is to be applied.
  double damping_after(double error) {
    const bool has_returned = std::abs(error - earlier_[0]) < 0.2 * error;
    const bool has_escaped = error < 0.6 * least_;
    if (has_returned) damping_ = std::max(damping_ - damping_change, least_damping);
    if (has_escaped) damping_ = std::min(damping_ + damping_change, 1.0);
    earlier_ = {earlier_[1], error};
    least_ = std::min(least_, error);
    return damping_;
  }

 private:
  static constexpr double damping_change = 0.1;
  static constexpr double least_damping = 0.5;

  double least_ = std::numeric_limits<double>::infinity();
  std::array<double, 2> earlier_ = {least_, least_};  ///< Two iterations ago, and one.
  double damping_ = 1;
};

/// Holds back iterates that meet the step's own tolerances, until the whole run is in balance too or the
/// imbalance falls no further.
class BookKeeper {
 public:
  /// `excess` is the imbalance over what is allowed. No iteration can follow one that `is_last`.
  bool accepts(double excess, bool is_last) {
    // A phase that appears can throw an iterate far back, and that error would stay in the books for good.
    const bool is_setback = excess > 2 * least_;
    const bool has_stalled = refusals_ >= patience && excess > least_ / 2;
    if (excess <= 1 || (!is_setback && (has_stalled || is_last))) return true;
    least_ = std::min(least_, excess);
    ++refusals_;
    return false;
  }

  int refusals() const { return refusals_; }

 private:
  static constexpr int patience = 4;

  double least_ = std::numeric_limits<double>::infinity();
  int refusals_ = 0;
};

}  // namespace fluvia::reservoir
