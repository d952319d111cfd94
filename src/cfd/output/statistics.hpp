#pragma once

#include <span>

namespace fluvia::cfd {

/// A signal's mean over an interval of time.
struct Interval {
  double duration;
  double value;
};

struct Estimate {
  double mean;
  double half_width;  ///< Of the 95% confidence interval. NaN if the signal is too short to tell.
};

/// How many intervals to drop as the transient of the start: those, within the first half, whose loss gives
/// the mean of the rest its least standard error (White, Simulation 69 (1997) 323).
std::size_t transient_of(std::span<const Interval> signal);

/// The mean over time. Successive values are correlated, so its error comes from the means of ten long
/// batches.
Estimate estimate_mean(std::span<const Interval> signal);

}  // namespace fluvia::cfd
