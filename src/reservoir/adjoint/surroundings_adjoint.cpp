#include "reservoir/adjoint/surroundings_adjoint.hpp"

#include "reservoir/physics/rock_heat.hpp"

namespace fluvia::reservoir {

SurroundingsAdjoint::SurroundingsAdjoint(const Case& model, const Cells& cells)
    : model_(model), cells_(cells) {
  for (const SurroundingRock& rock : model.thermal->surroundings) {
    for (const auto& [cell, area] : rock.contacts) {
      if (cells.domain().owns(cell)) contacts_.push_back({&rock, cell, area});
    }
  }
}

double SurroundingsAdjoint::integral(const Contact& contact, const StepRecord& step, double rise,
                                     double last_rise, double last_integral) const {
  const RockProfile profile{.diffusivity = contact.rock->conductivity / contact.rock->heat_capacity,
                            .time = step.results.time - model_.schedule.begin,
                            .step = step.results.step_length,
                            .last_rise = last_rise,
                            .last_integral = last_integral};
  return profile.integral(rise);
}

void SurroundingsAdjoint::add_probes(const StepRecord& step, std::vector<Probe>& probes) const {
  for (const Contact& contact : contacts_) {
    const double bar = contact.rise_bar + integral(contact, step, contact.integral_bar, 0, 0);
    probes.push_back({contact.cell, SampleProperty::unknown, cells_.features().energy_component(), bar});
  }
}

void SurroundingsAdjoint::pull_back_step(const StepRecord& step, const std::vector<double>& multipliers) {
  const int first = cells_.features().energy_component() * cells_.count();
  for (Contact& contact : contacts_) {
    const double loss_per_growth =
        energy_scale * contact.rock->heat_capacity * contact.area / step.results.step_length;
    const double growth_bar =
        -multipliers[first + cells_.ordering().renumbered[contact.cell]] * loss_per_growth;
    const double bar = contact.integral_bar + growth_bar;
    contact.rise_bar = integral(contact, step, 0, bar, 0);
    contact.integral_bar = integral(contact, step, 0, 0, bar) - growth_bar;
  }
}

}  // namespace fluvia::reservoir
