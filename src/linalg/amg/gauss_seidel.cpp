#include "linalg/amg/level.hpp"
#include "linalg/kernels/multigrid.hpp"

namespace fluvia::linalg {
namespace {

class GaussSeidelMethod final : public LevelMethod {
 public:
  explicit GaussSeidelMethod(device::Module& module) : module_(module) {}

  void find_factors(const Level& level) const override {
    invert_diagonal_(level.factors.size, {.diagonal = level.matrix->diagonal, .inverse = level.factors});
  }

  void recompute_coarse_matrix(const Level& level, View<float> values, View<float> work) const override {
    CoarseSpace& space = *level.below;
    const RowValues product{space.product_starts, values};
    multiply_by_interpolation_(level.matrix->pattern.rows(), {.matrix = level.matrix->view(),
                                                              .interpolation = space.interpolation_values,
                                                              .recipes = space.by_recipe.product.view(),
                                                              .product = product});
    restrict_product_(space.coarse->pattern.rows(), {.restriction = space.restriction->pattern.view().lower,
                                                     .weights = space.restriction->weights,
                                                     .product = product,
                                                     .recipes = space.by_recipe.coarse.view(),
                                                     .rows = space.by_recipe.coarse_rows_in_order,
                                                     .work = work,
                                                     .coarse = space.coarse->view()});
  }

  void smooth_from_zero(const Level& level) const override {
    const ScalarMatrixView matrix = level.matrix->view();
    for (const Stage& stage : level.matrix->pattern.stages()) {
      if (level.rows->is_ghost(stage.first)) continue;
      sweep_from_zero_(stage.count(), {matrix, level.factors, level.right_side, level.guess, stage});
    }
    level.rows->halo().exchange({level.guess});
    residual_(matrix.pattern.rows, {.matrix = matrix, .x = level.guess, .residual = level.residual});
  }

  void restrict_residual(const Level& level, View<float> coarse) const override {
    const auto& restriction = *level.below->restriction;
    transfer_(coarse.size, {.pattern = restriction.pattern.view().lower,
                            .weights = restriction.weights,
                            .x = level.residual,
                            .y = coarse,
                            .add = false});
  }

  void smooth_again(const Level& level) const override {
    const ScalarMatrixView matrix = level.matrix->view();
    const std::vector<Stage>& stages = level.matrix->pattern.stages();
    for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) {
      if (level.rows->is_ghost(stage->first)) continue;
      sweep_(stage->count(), {matrix, level.factors, level.right_side, level.solution, *stage});
    }
  }

 private:
  device::Module& module_;
  device::Kernel<InvertDiagonal> invert_diagonal_{module_};
  device::Kernel<MultiplyByInterpolation> multiply_by_interpolation_{module_};
  device::Kernel<RestrictProduct> restrict_product_{module_};
  device::Kernel<Relax<lower_terms>> sweep_from_zero_{module_};
  device::Kernel<Relax<lower_terms | upper_terms>> sweep_{module_};
  device::Kernel<ResidualAfterSweep> residual_{module_};
  device::Kernel<Transfer> transfer_{module_};
};

}  // namespace

std::unique_ptr<LevelMethod> gauss_seidel_method(device::Module& module) {
  return std::make_unique<GaussSeidelMethod>(module);
}

}  // namespace fluvia::linalg
