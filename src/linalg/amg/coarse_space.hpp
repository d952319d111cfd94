#pragma once

#include <memory>

#include "linalg/amg/host_matrix.hpp"
#include "linalg/kernels/galerkin.hpp"
#include "linalg/matrices.hpp"

namespace fluvia::linalg {

/// The step from one multigrid level to the next, on the device: the transfer operators, the coarse
/// matrix, and what kernels need to compute its numbers.
struct CoarseSpace {
  struct TransferMatrix {
    TransferMatrix(device::Device& device, const HostMatrix& matrix)
        : pattern(device, matrix), weights(device, pattern.laid_out(matrix, matrix.values)) {}

    SlicedPattern pattern;
    device::Buffer<float> weights;
  };

  struct RecipeBuffers {
    device::Buffer<int> starts;
    device::Buffer<unsigned char> bytes;

    Recipes view() const { return {starts, bytes}; }
  };

  /// For the kernels of kernels/galerkin.hpp, on a CPU.
  struct ByRecipe {
    RecipeBuffers product;
    RecipeBuffers coarse;
    device::Buffer<int> coarse_rows_in_order;
  };

  /// For those of kernels/galerkin_entries.hpp, on a GPU.
  struct ByEntry {
    device::Buffer<int> interpolation_columns;
    device::Buffer<int> product_rows;
    device::Buffer<int> product_columns;
    device::Buffer<int> coarse_slices;
  };

  /// Replaces `matrix` by the coarse one, whose rows are ordered for Gauss-Seidel or, on a massively parallel
  /// device, by length. `weights` interpolates the rank's own `rows` from its `own_rows` coarse ones.
  CoarseSpace(device::Device& device, HostMatrix& matrix, HostMatrix weights, int own_rows, Sharing& rows);

  std::unique_ptr<ScalarMatrix> coarse;
  Sharing sharing;  ///< Of its rows.
  /// Where they are sorted by length: the rows in the order of the fine ones that they stand for.
  std::vector<int> rows_by_position;
  std::unique_ptr<TransferMatrix> interpolation;
  std::unique_ptr<TransferMatrix> restriction;

  device::Buffer<float> interpolation_values;
  device::Buffer<int> product_starts;
  int product_entries = 0;
  int work_entries = 0;
  ByRecipe by_recipe;
  ByEntry by_entry;
};

}  // namespace fluvia::linalg
