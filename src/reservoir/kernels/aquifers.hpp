#pragma once

#include "reservoir/kernels/assembly.hpp"

namespace fluvia::reservoir {

/// Over one time step, an analytic aquifer acts as a fixed pressure behind a conductance.
struct AquiferDrive {
  double conductance;  ///< m³/(s Pa).
  double pressure;     ///< At the datum.
  double gradient;     ///< Of its water, Pa/m.
};

struct AquiferContact {
  int aquifer;
  double share;
  double depth;  ///< Below the datum.
};

/// Adds the influx to each cell that touches an aquifer.
struct AddAquifers {
  using Launch = Items<>;
  FlowView flow;
  SystemView system;
  View<const int> cells;
  View<const int> first_contact;
  View<const AquiferContact> contacts;
  View<const AquiferDrive> drives;
  View<double> influx;  ///< For each contact, in surface m³/s.
  double amount_scale;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    constexpr int B = Spec::block_size;
    constexpr FlowLayout layout(Spec::features());
    const SingleLane<double> cell(cells[item]);
    const auto pressure = flow.load<B>(cell, layout.pressure[water]);
    auto equations = system.load<B>(cell);
    for (int k = first_contact[item]; k < first_contact[item + 1]; ++k) {
      const AquiferContact contact = contacts[k];
      const AquiferDrive drive = drives[contact.aquifer];
      const auto rate =
          contact.share * drive.conductance * (drive.pressure + drive.gradient * contact.depth - pressure);
      equations[0] -= amount_scale * rate;
      influx[k] = rate.value;
    }
    system.store(cell, equations);
  }
};

}  // namespace fluvia::reservoir
