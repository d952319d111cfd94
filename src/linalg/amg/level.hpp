#pragma once

#include <memory>

#include "device/module.hpp"
#include "linalg/amg/coarse_space.hpp"

namespace fluvia::linalg {

/// One level of a multigrid.
struct Level {
  ScalarMatrix* matrix;
  Sharing* rows;
  View<float> right_side;
  View<float> solution;
  device::Buffer<float> vectors;  ///< What the views above and below point into.
  View<float> factors;            ///< By which relaxation scales each row's residual.
  View<float> residual;
  View<float> guess;  ///< The solution before the last sweep.
  std::unique_ptr<CoarseSpace> below;
};

/// The work on a level that a CPU and a GPU do in different ways.
class LevelMethod {
 public:
  virtual ~LevelMethod() = default;

  virtual void find_factors(const Level& level) const = 0;
  /// `product` and `work` are as long as the level's coarse space asks.
  virtual void recompute_coarse_matrix(const Level& level, View<float> product, View<float> work) const = 0;
  /// Leaves `guess` and its `residual`.
  virtual void smooth_from_zero(const Level& level) const = 0;
  virtual void restrict_residual(const Level& level, View<float> coarse) const = 0;
  /// From `guess` to `solution`.
  virtual void smooth_again(const Level& level) const = 0;
};

/// For a CPU: symmetric Gauss-Seidel, stage by stage, and coarse matrices by recipe.
std::unique_ptr<LevelMethod> gauss_seidel_method(device::Module& module);

/// For a GPU: SPAI(0), which relaxes all rows at once, with several threads on a long row.
std::unique_ptr<LevelMethod> spai_method(device::Module& module);

}  // namespace fluvia::linalg
