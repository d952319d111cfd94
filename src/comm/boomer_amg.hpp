#pragma once

#include <memory>
#include <span>
#include <vector>

#include "comm/communicator.hpp"

namespace fluvia::comm {

/// hypre's algebraic multigrid for a matrix that all ranks hold together, on the host. The library is opened
/// on first use, since loading it would slow the start of every run.
class BoomerAmg {
 public:
  /// One rank's rows. They follow those of the rank before, and columns count over all ranks.
  struct Rows {
    int first = 0;
    std::vector<int> lengths;
    std::vector<int> columns;
    std::vector<double> values;
  };

  BoomerAmg(const Communicator& ranks, const Rows& rows);
  ~BoomerAmg();

  /// Replaces this rank's part of a right side by the result of one V-cycle from zero.
  void cycle(std::span<double> values);

 private:
  struct Objects;
  std::unique_ptr<Objects> objects_;
};

}  // namespace fluvia::comm
