#pragma once

#include <memory>
#include <span>
#include <string>

#include "fluvia/keys.hpp"
#include "fluvia/run.hpp"
#include "ode/kernels/exchange.hpp"
#include "ode/scheme/batch_solver.hpp"

namespace fluvia::ode {

/// A model that is compiled once, and gives its series for any number of rows of swept values. It is for the
/// inner loop of another program's optimiser or sampler.
class ResidentSolver {
 public:
  /// Of the options, the device, the threads and the precision count.
  ResidentSolver(const CaseKeys& keys, const RunOptions& options);

  const Case& problem() const { return problem_; }
  /// Whoever keeps a result must keep its device too.
  const std::shared_ptr<device::Device>& device() const { return device_; }

  /// `rows` is [run][swept name], on the device. The result is [run][time][saved], and NaN where a run has
  /// not got. It is complete on return.
  device::RealBuffer solve(RealView rows, int runs);
  /// The same on the host.
  std::vector<double> solve(std::span<const double> rows, int runs);
  /// The final results of the last call.
  const Chunk& last() const { return chunk_; }

 private:
  Case problem_;
  std::shared_ptr<device::Device> device_;
  device::Module module_;
  device::Kernel<TakeRows> take_rows_{module_};
  device::Kernel<GiveSeries> give_series_{module_};
  std::unique_ptr<BatchSolver> solver_;
  Chunk chunk_;
};

}  // namespace fluvia::ode
