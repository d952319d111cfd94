#include "reservoir/solve/surroundings.hpp"

#include <array>

namespace fluvia::reservoir {

Surroundings::Surroundings(const Case& model, const Cells& cells, run::StateSet& state)
    : model_(model), cells_(cells) {
  std::vector<RockContact> contacts;
  for (const SurroundingRock& rock : model.thermal->surroundings) {
    for (const auto& [cell, area] : rock.contacts) {
      if (!cells.domain().owns(cell)) continue;
      contacts.push_back({.cell = cells.ordering().renumbered[cell],
                          .area = area,
                          .temperature = rock.temperature.value_or(model.initial.temperature[cell])});
    }
    first_contact_.push_back(static_cast<int>(contacts.size()));
  }
  contacts_ = {cells.device(), contacts};
  losses_ = {cells.device(), contacts.size()};
  profiles_ =
      device::Buffer<double>::zeros(cells.device(), 2 * model.thermal->surroundings.size() * cells.count());
  state.add("rock_profiles", profiles_, cells.domain().share());
}

void Surroundings::begin_step(double time, double step) {
  time_ = time + step - model_.schedule.begin;
  step_ = step;
}

void Surroundings::launch(const FlowView& flow, const SystemView& system, bool ends_step) {
  const int n = cells_.count();
  for (int number = 0; number + 1 < std::ssize(first_contact_); ++number) {
    const SurroundingRock& rock = model_.thermal->surroundings[number];
    const int first = first_contact_[number];
    const int count = first_contact_[number + 1] - first;
    lose_heat_(count, {.flow = flow,
                       .system = system,
                       .contacts = contacts_.view().slice(first, count),
                       .rises = profiles_.view().slice(2 * number * n, n),
                       .integrals = profiles_.view().slice((2 * number + 1) * n, n),
                       .losses = losses_.view().slice(first, count),
                       .diffusivity = rock.conductivity / rock.heat_capacity,
                       .heat_capacity = rock.heat_capacity,
                       .time = time_,
                       .step = step_,
                       .ends_step = ends_step});
  }
}

void Surroundings::end_step(const FlowView& flow, const SystemView& system, Balance& balance) {
  launch(flow, system, true);
  std::array<double, 2> gained_and_lost{};
  for (const double loss : losses_.download()) gained_and_lost[loss > 0 ? 1 : 0] -= step_ * loss;
  cells_.ranks().sum(gained_and_lost);
  for (const double gain : gained_and_lost) balance.book(cells_.features().energy_component(), gain);
}

}  // namespace fluvia::reservoir
