#pragma once

#include "kernel/launch.hpp"
#include "kernel/math.hpp"
#include "ode/kernels/layout.hpp"

// Between a program's arrays, which have a row for each run, and those of a `Batch`.

namespace fluvia::ode {

struct TakeRows {
  using Launch = Items<>;
  RealView rows;     ///< [run][name]
  RealView columns;  ///< [name][run]
  int runs;
  int names;

  template <class Spec>
  FLUVIA_FN void run(int run) const {
    using Scalar = typename Spec::Scalar;
    for (int k = 0; k < names; ++k)
      columns.as<Scalar>()[k * runs + run] = rows.as<const Scalar>()[run * names + k];
  }
};

/// Copies the series, with NaN for the samples that a run has not reached.
struct GiveSeries {
  using Launch = Items<>;
  RealView finals;
  RealView series;
  RealView out;
  int runs;
  int times;
  int saved;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    using Scalar = typename Spec::Scalar;
    const int sample = item / saved;
    const Scalar reached = finals.as<const Scalar>()[FinalColumn::samples * runs + sample / times];
    out.as<Scalar>()[item] =
        Scalar(sample % times) < reached ? series.as<const Scalar>()[item] : infinity<Scalar>() * 0;
  }
};

}  // namespace fluvia::ode
