#pragma once

#include "kernel/view.hpp"

// What the host and the kernel agree on.

namespace fluvia::ode {

enum class Family { explicit_, diagonally_implicit, rosenbrock, radau };

enum class Controller { fixed, i, pi, pid, gustafsson };

/// `stiff` is an explicit method handing its run over; no result has it.
enum class Status { ok, not_finite, step_too_small, too_many_steps, events_accumulate, stiff };

/// A run's final results: these, then the count and the last time of each event, then the states.
struct FinalColumn {
  enum : int { status, time, steps, rejected_steps, samples, windows, events };
};

/// One polynomial of a driver, in powers of t - origin. It holds until `end`.
struct PieceColumn {
  enum : int { end, origin, coefficients, count = coefficients + 4 };
};

/// A row of `Spec::Drivers`. The period of a series that does not repeat is 0.
struct DriverColumn {
  enum : int { first_piece, last_piece, start_piece, start_cycle, period };
};

/// `peaks` and `troughs` take a column for their count and `Spec::max_peaks` for their times.
// clang-format off
enum class Statistic {
  mean, std, rms, min, max, max_magnitude, time_of_min, time_of_max, peaks, troughs,
  dxdt_min, dxdt_max, d2xdt2_min, d2xdt2_max, count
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

  Number start;
  Number end;
  Number rtol;
  RealView atol;  ///< For each state, with `least_atol` as in `Stepping`.
  RealView least_atol;
  Number first_step;  ///< 0 to estimate it. Under fixed steps, the step.
  Number min_step;
  Number max_step;
  Number max_steps;

  RealView save_times;
  Number summary_start;  ///< One interval before the first sample.
  Number summary_interval;
  int summary_samples;
  int window_samples;
  int windows;

  RealView finals;     ///< [FinalColumn][run]
  RealView series;     ///< [run][time][saved]
  RealView summaries;  ///< [run][window][column]
};

}  // namespace fluvia::ode
