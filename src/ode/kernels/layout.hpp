#pragma once

#include "kernel/view.hpp"

// What the host and the kernel agree on.

namespace fluvia::ode {

enum class Family { explicit_, diagonally_implicit, rosenbrock, radau };

enum class Controller { fixed, i, pi, pid, gustafsson };

/// `stiff` is an explicit method handing its run over; no result has it.
enum class Status {
  ok,
  not_finite,
  step_too_small,
  too_many_steps,
  events_accumulate,
  inconsistent,
  not_steady,
  stiff
};

/// A run's final results: these, then the count and the last time of each event, then the states.
struct FinalColumn {
  enum : int { status, time, steps, rejected_steps, samples, windows, events };
};

/// One polynomial of a driver, in powers of t - origin. It holds until `end`.
struct PieceColumn {
  enum : int { end, origin, coefficients, count = coefficients + 4 };
};

/// A row of `Spec::Drivers`. The period of a series that does not repeat is 0. If runs have series of their
/// own, the swept value number `selector` picks one of the `variants`, whose rows follow the last piece.
struct DriverColumn {
  enum : int { first_piece, last_piece, start_piece, start_cycle, period, selector, variants };
};

/// Such a row. The keys ascend.
struct VariantColumn {
  enum : int { key, first_piece };
};

/// What a saved name is compared with at one time. The weight is 0 where nothing was measured.
struct MeasurementColumn {
  enum : int { weight, value, count };
};

/// `peaks` and `troughs` take a column for their count and `Spec::max_peaks` for their times.
// clang-format off
enum class Statistic {
  mean, std, rms, min, max, max_magnitude, time_of_min, time_of_max, peaks, troughs,
  dxdt_min, dxdt_max, d2xdt2_min, d2xdt2_max, apd50, apd90, count
};
// clang-format on

/// A chunk of runs. What every run has once is stored by column, so that neighbouring runs share lines of
/// memory.
struct Batch {
  int chunk_runs;  ///< The length of a column.
  int runs;        ///< How many to integrate.
  int runs_per_lane;
  View<const int> rows;  ///< Which ones; if empty, the first `runs`.
  RealView swept;        ///< [swept name][run]
  RealView pieces;       ///< [piece][PieceColumn]
  View<const int> tape;  ///< The formulas of a large model; see `Tape`.
  RealView tape_numbers;
  unsigned seed;

  Number start;
  Number end;
  Number rtol;
  RealView atol;  ///< For each state, with `least_atol` as in `Stepping`.
  RealView least_atol;
  Number first_step;  ///< 0 to estimate it. Under fixed steps, the step.
  Number min_step;
  Number max_step;
  Number max_steps;
  Number cycle_tolerance;
  int max_cycles;

  RealView save_times;
  RealView measurements;  ///< [time][saved][MeasurementColumn]
  Number largest_sum;     ///< Of the squared differences from those, beyond which a run ends.
  Number summary_start;   ///< One interval before the first sample.
  Number summary_interval;
  int summary_samples;
  int window_samples;
  int windows;

  RealView finals;     ///< [FinalColumn][run]
  RealView series;     ///< [run][time][saved], or each run's sum if there are measurements
  RealView summaries;  ///< [run][window][column]
};

}  // namespace fluvia::ode
