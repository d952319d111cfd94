#include "reservoir/state/demand.hpp"

#include "linalg/linear_solver.hpp"
#include "reservoir/discretise/case_features.hpp"
#include "reservoir/kernels/assembly.hpp"

namespace fluvia::reservoir {

std::size_t deepest_stack(int components) {
  const std::size_t b = components;
  return 1024 + 200 * b * b;
}

device::Demand demand_of(const Case& model) {
  const Features features = features_of(model);
  const std::size_t b = features.components();
  const std::size_t cells = model.grid.cell_count();
  const std::size_t per_cell = 12 * b * b + 248 * b + 4 * (b + 2) * FlowLayout(features).count + 460 +
                               16 * (features.hydrocarbons + 4) * features.hydrocarbons;
  // Each further direction of the Krylov basis is kept in double precision, and preconditioned in single.
  const std::size_t longer_basis =
      12 * b * (linalg::LinearSolver::long_basis - linalg::LinearSolver::short_basis);
  return {.bytes = cells * per_cell +
                   2 * (model.grid.faces.size() + model.grid.couplings.size()) * (4 * b * b + 28) +
                   32 * model.grid.flux_terms.size(),
          .items = cells,
          .further_bytes_on_gpu = cells * longer_basis,
          .stack_bytes = deepest_stack(features.components())};
}

}  // namespace fluvia::reservoir
