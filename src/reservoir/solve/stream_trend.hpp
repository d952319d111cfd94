#pragma once

namespace fluvia::reservoir {

/// How the rate of a produced or injected stream stands and moves, from which its total is foreseen.
struct StreamTrend {
  double rate = 0;
  double slope = 0;  ///< Of the rate, per second.
  /// The seconds that `decline_time` gains each second, which is Arps's exponent: 0 for a tank that drains,
  /// and 2 or more while a well's drawdown still spreads.
  double slowing = 0;
  double ceiling = 0;  ///< A rate that rises, as water does after breakthrough, tends to this one.

  /// The rate over its fall, in seconds. It is infinite for a rate that does not fall.
  double decline_time() const;
  /// What flows in the next `horizon` seconds.
  double yield(double horizon) const;
};

}  // namespace fluvia::reservoir
