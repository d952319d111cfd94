#pragma once

#include <memory>

#include "linalg/amg/host_matrix.hpp"
#include "linalg/kernels/galerkin.hpp"
#include "linalg/matrices.hpp"

namespace fluvia::linalg {

/// The step from one multigrid level to the next, on the device: the transfer operators, the coarse
/// matrix, and the recipes by which kernels compute its numbers.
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

  /// Replaces `matrix` by the coarse one. With `coloured`, its rows are ordered for Gauss-Seidel.
  /// `weights` interpolates the rank's own `rows` from its `own_rows` coarse ones.
  CoarseSpace(device::Device& device, HostMatrix& matrix, HostMatrix weights, int own_rows, Sharing& rows,
              bool coloured);

  std::unique_ptr<ScalarMatrix> coarse;
  Sharing sharing;  ///< Of its rows.
  std::unique_ptr<TransferMatrix> interpolation;
  std::unique_ptr<TransferMatrix> restriction;

  device::Buffer<float> interpolation_values;
  device::Buffer<int> product_starts;
  int product_entries = 0;
  RecipeBuffers product_recipes;
  RecipeBuffers coarse_recipes;
  device::Buffer<int> coarse_rows_in_order;
};

}  // namespace fluvia::linalg
