#include "reservoir/scheme/demand.hpp"

#include "reservoir/kernels/assembly.hpp"
#include "reservoir/scheme/case_features.hpp"

namespace fluvia::reservoir {

device::Demand demand_of(const Case& model) {
  const Features features = features_of(model);
  const std::size_t b = features.components();
  const std::size_t cells = model.grid.cell_count();
  const std::size_t per_cell = 12 * b * b + 248 * b + 4 * (b + 2) * FlowLayout(features).count + 460 +
                               16 * (features.hydrocarbons + 4) * features.hydrocarbons;
  return {cells * per_cell + 2 * model.grid.faces.size() * (4 * b * b + 28), cells};
}

}  // namespace fluvia::reservoir
