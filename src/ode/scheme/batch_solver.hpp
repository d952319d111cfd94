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
  /// `capacity` is the most runs that a chunk will have.
  BatchSolver(device::Device& device, const Case& problem, int capacity);
  ~BatchSolver();

  /// Fills `chunk`, whose arrays are used again. After it has thrown Interrupted, the solver is of no more
  /// use.
  void solve(long long first_run, int runs, Chunk& chunk);

 private:
  struct Pass;

  /// Integrates the runs of the chunk that `rows` lists, or all if it is empty.
  void launch(const Pass& pass, const Chunk& chunk, RealView swept, View<const int> rows);

  device::Device& device_;
  const Case& problem_;
  RunWidths widths_;
  DeviceSweep sweep_;
  device::RealBuffer pieces_;
  device::RealBuffer atol_;
  device::RealBuffer least_atol_;
  device::RealBuffer save_times_;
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
