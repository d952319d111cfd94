#include "reservoir/wells/recycling.hpp"

#include "reservoir/summary/quantities.hpp"

namespace fluvia::reservoir {

Recycling::Recycling(const Case& model, const StoredLayout& stored, run::StateSet& state)
    : model_(model), produced_(model.schedule.group_names.size() * model.solute_count(), -1) {
  state.add_later("produced_concentrations", produced_, produced_);
  state.relocate("produced_concentrations",
                 stored.sources({.per_group = static_cast<int>(model.solute_count())}));
}

double Recycling::concentration(const Well& well, int solute) const {
  if (const auto group = well.recycled_groups.find(solute); group != well.recycled_groups.end()) {
    const double produced = produced_[group->second * model_.solute_count() + solute];
    if (produced >= 0) return produced;
  }
  const auto given = well.concentrations.find(solute);
  return given == well.concentrations.end() ? 0 : given->second;
}

void Recycling::end_step(const std::vector<GroupResult>& groups) {
  auto next = produced_.begin();
  for (const GroupResult& group : groups) {
    for (int solute = 0; solute < std::ssize(group.solutes); ++solute, ++next) {
      const double carrying = carrier_rate(model_, solute, group, true);
      if (carrying > 0) *next = std::max(group.solutes[solute].produced_rate, 0.0) / carrying;
    }
  }
}

}  // namespace fluvia::reservoir
