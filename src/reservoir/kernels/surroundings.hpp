#pragma once

#include "reservoir/kernels/assembly.hpp"
#include "reservoir/physics/rock_heat.hpp"

namespace fluvia::reservoir {

struct RockContact {
  int cell;
  double area;
  double temperature;  ///< Of the rock at the start.
};

/// Takes the heat that one surrounding rock absorbs from the cells that touch it.
struct LoseHeat {
  using Launch = Items<>;
  FlowView flow;
  SystemView system;
  View<const RockContact> contacts;
  View<double> rises;      ///< For each cell, the `RockProfile::last_rise`.
  View<double> integrals;  ///< For each cell, the `RockProfile::last_integral`.
  View<double> losses;     ///< For each contact, the rate of the amount of energy.
  double diffusivity;
  double heat_capacity;
  double time;
  double step;
  int ends_step;  ///< Then it keeps the profile, and leaves the equations alone.

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    if constexpr (Spec::features().thermal) {
      constexpr int B = Spec::block_size;
      constexpr int energy = Spec::features().energy_component();
      constexpr FlowLayout layout(Spec::features());
      const RockContact contact = contacts[item];
      const SingleLane<double> cell(contact.cell);
      const RockProfile profile{diffusivity, time, step, rises[contact.cell], integrals[contact.cell]};
      const auto rise = flow.load<B>(cell, layout.temperature) - contact.temperature;
      const auto integral = profile.integral(rise);
      const auto loss =
          energy_scale * heat_capacity * contact.area / step * (integral - profile.last_integral);
      losses[item] = loss.value;
      if (!ends_step)
        return system.store_equation<B>(cell, energy, system.load_equation<B>(cell, energy) + loss);
      rises[contact.cell] = rise.value;
      integrals[contact.cell] = integral.value;
    }
  }
};

}  // namespace fluvia::reservoir
