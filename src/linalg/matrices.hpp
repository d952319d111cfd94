#pragma once

#include <utility>

#include <memory>
#include <string>
#include "linalg/sharing.hpp"
#include "linalg/sliced_pattern.hpp"

namespace fluvia::linalg {

/// The `Spec` of kernels that work on a block matrix.
std::string block_spec(int block_size);

/// A square sparse matrix of dense blocks with a symmetric pattern, on a device. It starts as zero.
class BlockMatrix {
 public:
  BlockMatrix(device::Device& device, const Graph& graph, const std::vector<int>& stage_starts,
              int block_size, std::shared_ptr<Sharing> sharing = std::make_shared<Sharing>());

  int rows() const { return pattern_.rows(); }
  /// Those before the ghosts.
  int own_rows() const { return rows() - sharing_->ghost_count(); }
  Sharing& sharing() const { return *sharing_; }
  int block_size() const { return block_size_; }
  int unknowns() const { return rows() * block_size_; }
  const SlicedPattern& pattern() const { return pattern_; }
  BlockMatrixView view() { return {pattern_.view(), mirror_, diagonal_, off_diagonal_}; }

  device::Buffer<double>& diagonal() { return diagonal_; }
  device::Buffer<float>& off_diagonal() { return off_diagonal_; }

 private:
  SlicedPattern pattern_;
  int block_size_;
  std::shared_ptr<Sharing> sharing_;
  device::Buffer<int> mirror_;
  device::Buffer<double> diagonal_;
  device::Buffer<float> off_diagonal_;
};

/// A square sparse matrix in single precision, on a device. It starts as zero.
struct ScalarMatrix {
  ScalarMatrix(device::Device& device, SlicedPattern layout)
      : pattern(std::move(layout)),
        diagonal(device::Buffer<float>::zeros(device, pattern.rows())),
        off_diagonal(device::Buffer<float>::zeros(device, pattern.places())) {}

  ScalarMatrixView view() { return {pattern.view(), diagonal, off_diagonal}; }

  SlicedPattern pattern;
  device::Buffer<float> diagonal;
  device::Buffer<float> off_diagonal;
};

}  // namespace fluvia::linalg
