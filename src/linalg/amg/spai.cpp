#include "linalg/amg/level.hpp"
#include "linalg/kernels/galerkin_entries.hpp"
#include "linalg/kernels/multigrid.hpp"

namespace fluvia::linalg {
namespace {

class SpaiMethod final : public LevelMethod {
 public:
  explicit SpaiMethod(device::Module& module) : module_(module) {}

  void find_factors(const Level& level) const override {
    const RowTeams teams = level.matrix->pattern.teams();
    find_factors_(teams.teams.size,
                  {.teams = teams, .matrix = level.matrix->view(), .factors = level.factors});
  }

  void recompute_coarse_matrix(const Level& level, View<float> values, View<float> /*work*/) const override {
    CoarseSpace& space = *level.below;
    const ProductView product{space.product_starts, space.by_entry.product_columns, values};
    sum_product_(space.product_entries, {.matrix = level.matrix->view(),
                                         .interpolation = space.interpolation_values,
                                         .interpolation_columns = space.by_entry.interpolation_columns,
                                         .rows = space.by_entry.product_rows,
                                         .product = product});
    const SlicedPattern& pattern = space.coarse->pattern;
    sum_coarse_(pattern.places() + pattern.rows(), {.restriction = space.restriction->pattern.view().lower,
                                                    .weights = space.restriction->weights,
                                                    .product = product,
                                                    .slices = space.by_entry.coarse_slices,
                                                    .coarse = space.coarse->view()});
  }

  void smooth_from_zero(const Level& level) const override {
    const ScalarMatrixView matrix = level.matrix->view();
    const Stage all{0, matrix.pattern.rows};
    relax_from_zero_(all.count(), {matrix, level.factors, level.right_side, level.guess, all});
    level.rows->halo().exchange({level.guess});
    relax(level, {}, level.residual);
  }

  void restrict_residual(const Level& level, View<float> coarse) const override {
    const auto& restriction = *level.below->restriction;
    const RowTeams teams = restriction.pattern.teams();
    restrict_(teams.teams.size, {.teams = teams,
                                 .pattern = restriction.pattern.view().lower,
                                 .weights = restriction.weights,
                                 .fine = level.residual,
                                 .coarse = coarse});
  }

  void smooth_again(const Level& level) const override { relax(level, level.factors, level.solution); }

 private:
  void relax(const Level& level, View<const float> factors, View<float> result) const {
    const RowTeams teams = level.matrix->pattern.teams();
    relax_(teams.teams.size, {.teams = teams,
                              .matrix = level.matrix->view(),
                              .factors = factors,
                              .right_side = level.right_side,
                              .x = level.guess,
                              .result = result});
  }

  device::Module& module_;
  device::Kernel<SpaiFactors> find_factors_{module_};
  device::Kernel<SumProductEntry> sum_product_{module_};
  device::Kernel<SumCoarseEntry> sum_coarse_{module_};
  device::Kernel<Relax<no_terms>> relax_from_zero_{module_};
  device::Kernel<RelaxTogether> relax_{module_};
  device::Kernel<RestrictTogether> restrict_{module_};
};

}  // namespace

std::unique_ptr<LevelMethod> spai_method(device::Module& module) {
  return std::make_unique<SpaiMethod>(module);
}

}  // namespace fluvia::linalg
