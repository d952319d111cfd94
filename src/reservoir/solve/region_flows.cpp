#include "reservoir/solve/region_flows.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fluvia::reservoir {

RegionFlows::RegionFlows(const Case& model, const Cells& cells, Equations& equations, run::StateSet& state)
    : cells_(cells),
      equations_(equations),
      rates_(model.reporting.region_pairs.size() * 2 * phase_count),
      totals_(rates_) {
  state.add_later("region_flow_totals", totals_, totals_);
  std::map<std::pair<int, int>, int> pairs;
  for (const std::pair<int, int>& pair : model.reporting.region_pairs) pairs.emplace(pair, pairs.size());
  const linalg::Graph graph = cells.domain().graph(model.grid);
  const FacePlaces place_of(graph, equations.matrix().pattern(), cells.ordering());
  const std::vector<int>& region_of = model.regions.fluid_in_place;
  std::vector<int> entries(equations.matrix().pattern().places(), -1);
  for (const Face& face : model.grid.faces) {
    for (const auto& [own, other] :
         {std::pair(face.first, face.second), std::pair(face.second, face.first)}) {
      const auto pair = pairs.find({region_of[own], region_of[other]});
      if (pair == pairs.end() || !cells.domain().owns(own)) continue;
      entries[place_of(own, other)] = static_cast<int>(pair_of_entry_.size());
      pair_of_entry_.push_back(pair->second);
    }
  }
  entries_ = {cells.device(), entries};
  fluxes_ = {cells.device(), pair_of_entry_.size() * cells.features().components()};
}

void RegionFlows::end_step(double step) {
  const Features& features = cells_.features();
  list_(cells_.domain().own_count(), {.flow = equations_.flow(),
                                      .faces = equations_.faces(),
                                      .pattern = equations_.matrix().pattern().view(),
                                      .entries = entries_,
                                      .fluxes = fluxes_});
  const std::vector<double> fluxes = fluxes_.download();
  std::ranges::fill(rates_, 0);
  for (std::size_t entry = 0; entry < pair_of_entry_.size(); ++entry) {
    for (const Phase phase : {water, oil, gas}) {
      if (!features.has(phase)) continue;
      const double rate = fluxes[entry * features.components() + features.component(phase)] /
                          cells_.view().amount_scale[phase];
      rates_[(2 * pair_of_entry_[entry] + (rate < 0 ? 1 : 0)) * phase_count + phase] += std::abs(rate);
    }
  }
  cells_.ranks().sum(rates_);
  for (std::size_t k = 0; k < rates_.size(); ++k) totals_[k] += step * rates_[k];
}

std::vector<RegionFlow> RegionFlows::results() const {
  std::vector<RegionFlow> flows(rates_.size() / 2 / phase_count);
  std::size_t next = 0;
  for (RegionFlow& flow : flows) {
    for (int direction = 0; direction < 2; ++direction) {
      for (int phase = 0; phase < phase_count; ++phase, ++next) {
        flow.rate[direction][phase] = rates_[next];
        flow.total[direction][phase] = totals_.at(next);
      }
    }
  }
  return flows;
}

}  // namespace fluvia::reservoir
