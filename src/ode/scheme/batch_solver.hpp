#pragma once

#include <memory>

#include "base/side_thread.hpp"
#include "device/buffer.hpp"
#include "ode/input/case.hpp"
#include "ode/scheme/chunk.hpp"
#include "ode/scheme/device_sweep.hpp"

namespace fluvia::ode {

/// Integrates a case's runs on a device, a chunk at a time.
class BatchSolver {
 public:
  /// For the runs of the case's sweep. `capacity` is the most that a chunk will have.
  BatchSolver(device::Device& device, const Case& problem, int capacity);
  /// For runs whose values the caller gives.
  BatchSolver(device::Device& device, const Case& problem);
  ~BatchSolver();

  /// Fills `chunk`, whose arrays are used again. After it has thrown Interrupted, the solver is of no more
  /// use.
  void solve(long long first_run, int runs, Chunk& chunk);
  /// The same for given values: [swept name][run].
  void solve(std::span<const double> swept, int runs, Chunk& chunk);
  /// The same for values on the device. It fetches only the final results.
  void integrate(RealView swept, int runs, Chunk& chunk);
  const RunWidths& widths() const { return widths_; }
  /// Where the last chunk's results are, until the next.
  RealView finals() const { return finals_; }
  RealView series() const { return series_; }

  /// Takes the place of the case's save times.
  void set_save_times(const std::vector<double>& times);
  /// Under ABC, these set the `Batch`'s members of their names.
  void set_measurements(const std::vector<double>& measurements);
  void set_largest_sum(double sum) { largest_sum_ = sum; }

 private:
  struct Pass;

  BatchSolver(device::Device& device, const Case& problem, std::unique_ptr<DeviceSweep> sweep);
  void make_room(int runs);
  void fetch_samples(Chunk& chunk) const;
  /// Integrates the runs of the chunk that `rows` lists, or all if it is empty.
  void launch(const Pass& pass, const Chunk& chunk, RealView swept, View<const int> rows);

  device::Device& device_;
  const Case& problem_;
  RunWidths widths_;
  std::unique_ptr<DeviceSweep> sweep_;
  device::RealBuffer given_;
  device::RealBuffer pieces_;
  device::RealBuffer atol_;
  device::RealBuffer least_atol_;
  device::RealBuffer save_times_;
  device::RealBuffer measurements_;
  double largest_sum_ = HUGE_VAL;
  device::RealBuffer finals_;
  device::RealBuffer series_;
  device::RealBuffer summaries_;
  device::Buffer<int> rows_;
  device::Buffer<int> cancelled_;
  SideThread side_thread_;
  std::unique_ptr<Pass> first_pass_;
  std::unique_ptr<Pass> stiff_pass_;  ///< Compiled when a run first needs it.
};

}  // namespace fluvia::ode
