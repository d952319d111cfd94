#include "reservoir/wells/productivity.hpp"

namespace fluvia::reservoir {

double IndexTerm::value() const {
  double product = factor;
  for (const Sample& sample : samples) product *= sample.value;
  return product;
}

std::vector<IndexTerm> productivity_terms(const Cells& cells, const Well& well,
                                          const std::vector<const Connection*>& open) {
  if (open.empty()) return {};
  std::vector<int> listed;
  for (const Connection* connection : open) listed.push_back(connection->cell);
  const Features& features = cells.features();
  const Phase own = well.phase;
  std::vector<IndexTerm> terms;
  for (const Phase phase : {water, oil, gas}) {
    if (!features.has(phase) || !features.has(own)) continue;
    if (well.producer && !features.carries(phase, features.component(own))) continue;
    const std::size_t first = terms.size();
    for (const Connection* connection : open)
      terms.push_back({.cell = connection->cell, .factor = connection->factor});
    const auto multiply_by = [&](SampleProperty::Property property, int of_phase) {
      const std::vector<double> values = cells.sample(property, of_phase, listed);
      for (std::size_t k = 0; k < values.size(); ++k)
        terms[first + k].samples.push_back({property, of_phase, values[k]});
    };
    // What is injected moves with the mobility of all phases.
    multiply_by(SampleProperty::mobility, phase);
    multiply_by(SampleProperty::shrinkage, well.producer ? phase : own);
    if (well.producer && phase != own)
      multiply_by(own == gas ? SampleProperty::dissolved_gas : SampleProperty::vaporised_oil, 0);
  }
  return terms;
}

double productivity_index(const std::vector<IndexTerm>& terms) {
  double index = 0;
  for (const IndexTerm& term : terms) index += term.value();
  return index;
}

}  // namespace fluvia::reservoir
