#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fluvia/keys.hpp"
#include "fluvia/run.hpp"
#include "ode/output/datasets.hpp"
#include "ode/scheme/batch_solver.hpp"

namespace fluvia::ode {

/// A batch that stays compiled on its device, to be solved again and again with other swept values, as in a
/// fit. It is one chunk, and writes no files.
class ResidentBatch {
 public:
  /// Reads the case. Of the options, the device, the threads and the precision count.
  ResidentBatch(const CaseKeys& keys, RunOptions options);

  const Case& problem() const { return problem_; }
  const std::vector<Dataset>& datasets() const { return datasets_; }

  /// `swept` has a row for each of the case's runs, and a column for each swept name. The result lasts until
  /// the next call. Throws Error if all runs fail.
  const Chunk& solve(std::span<const double> swept);
  /// For the user: those of the case, and one on the runs that have just failed.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  RunOptions options_;
  Case problem_;
  std::vector<Dataset> datasets_;
  std::unique_ptr<device::Device> device_;
  std::optional<BatchSolver> solver_;
  Chunk chunk_;
  std::vector<std::string> notes_;
};

}  // namespace fluvia::ode
