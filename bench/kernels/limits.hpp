#pragma once

#include "kernel/launch.hpp"

namespace fluvia::bench {

/// STREAM's triad (McCalpin 1995), in place so that no line is read only to be overwritten.
struct Triad {
  static constexpr int bytes = 32;
  using Launch = Lanes<double>;
  View<double> sum;
  View<const double> a;
  View<const double> b;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    lane.store(sum, lane.load(sum) + lane.load(a) * lane.load(b));
  }
};

/// Enough independent chains of multiply-adds to hide their latency, and few enough for 16 registers.
struct Chains {
  static constexpr int chains = 12;
  static constexpr int length = 512;
  static constexpr int operations = 2 * chains * length;
  using Launch = Lanes<double, Work::heavy>;
  View<double> x;
  double factor;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    Array<typename Lane::Real, chains> values;
    for (int k = 0; k < chains; ++k) values[k] = lane.load(x) + k;
    for (int link = 0; link < length; ++link) {
      FLUVIA_UNROLL
      for (int k = 0; k < chains; ++k) values[k] = values[k] * factor + factor;
    }
    for (int k = 1; k < chains; ++k) values[0] += values[k];
    lane.store(x, values[0]);
  }
};

}  // namespace fluvia::bench
