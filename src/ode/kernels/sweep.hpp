#pragma once

#include "kernel/launch.hpp"

// The swept values of a chunk's runs, made where they are used.

namespace fluvia::ode {

/// Point `index` of `count` that are evenly spaced, with exact ends. No product feeds a sum, so no compiler
/// fuses two operations, and the host and every device get the same bits.
FLUVIA_FN double evenly_spaced(double from, double to, long index, long count) {
  if (index == 0) return from;
  if (index == count - 1) return to;
  return from + (to - from) * static_cast<double>(index) / static_cast<double>(count - 1);
}

/// How the runs of a chunk go through one axis of the sweep: `stride` runs stay on each of its points.
struct AxisWalk {
  long stride;
  long runs_before;  ///< Of earlier chunks, on the point where this one starts.

  /// How many points a run of the chunk lies after the chunk's first.
  FLUVIA_FN long points_passed(int run) const { return (runs_before + run) / stride; }
};

/// Fills the column of an evenly spaced axis.
struct SweepRange {
  using Launch = Items<>;
  AxisWalk walk;
  long first_point;
  long count;
  Number from;
  Number to;
  RealView column;

  template <class Spec>
  FLUVIA_FN void run(int run) const {
    using Scalar = typename Spec::Scalar;
    const long point = (first_point + walk.points_passed(run)) % count;
    const double value = evenly_spaced(from.as<double>(), to.as<double>(), point, count);
    column.as<Scalar>()[run] = static_cast<Scalar>(value);
  }
};

/// Fills the columns of any other axis from those of its points that the chunk meets.
struct SweepPoints {
  using Launch = Items<>;
  AxisWalk walk;
  RealView points;  ///< [point][name], from the chunk's first point on. The walk goes round them.
  int point_count;
  int names;
  RealView columns;  ///< [name][run]
  int runs;

  template <class Spec>
  FLUVIA_FN void run(int run) const {
    using Scalar = typename Spec::Scalar;
    const int point = static_cast<int>(walk.points_passed(run) % point_count);
    for (int k = 0; k < names; ++k)
      columns.as<Scalar>()[k * runs + run] = points.as<const Scalar>()[point * names + k];
  }
};

}  // namespace fluvia::ode
