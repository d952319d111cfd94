#include "reservoir/wells/productivity.hpp"

namespace fluvia::reservoir {

double productivity_index(const Cells& cells, const Well& well, const std::vector<const Connection*>& open) {
  if (open.empty()) return 0;
  std::vector<int> listed;
  for (const Connection* connection : open) listed.push_back(connection->cell);
  const Features& features = cells.features();
  const Phase own = well.phase;
  double index = 0;
  for (const Phase phase : {water, oil, gas}) {
    if (!features.has(phase) || !features.has(own)) continue;
    if (well.producer && !features.carries(phase, features.component(own))) continue;
    // What is injected moves with the mobility of all phases.
    const std::vector<double> mobility = cells.sample(SampleProperty::mobility, phase, listed);
    const std::vector<double> shrinkage =
        cells.sample(SampleProperty::shrinkage, well.producer ? phase : own, listed);
    std::vector<double> ratio(listed.size(), 1);
    if (well.producer && phase != own)
      ratio =
          cells.sample(own == gas ? SampleProperty::dissolved_gas : SampleProperty::vaporised_oil, 0, listed);
    for (std::size_t k = 0; k < listed.size(); ++k)
      index += open[k]->factor * mobility[k] * shrinkage[k] * ratio[k];
  }
  return index;
}

}  // namespace fluvia::reservoir
