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

/// Adds the influx to each cell that touches an aquifer. Water that leaves a cell takes its heat and what it
/// has dissolved along.
struct AddAquifers {
  using Launch = Items<>;
  FlowView flow;
  SystemView system;
  View<const int> cells;
  View<const int> first_contact;
  View<const AquiferContact> contacts;
  View<const AquiferDrive> drives;
  View<const double> contents;  ///< For each contact, the amounts in a surface volume of the aquifer's water.
  View<double> influx;          ///< For each contact, the rate of each amount.

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    constexpr int B = Spec::block_size;
    constexpr Features features = Spec::features();
    constexpr Phase brine = features.brine();
    constexpr FlowLayout layout(features);
    const SingleLane<double> cell(cells[item]);
    const auto pressure = flow.load<B>(cell, layout.pressure[brine]);
    const auto moving_water = flow.load<B>(cell, layout.carried[brine][0]);
    auto equations = system.load<B>(cell);
    for (int k = first_contact[item]; k < first_contact[item + 1]; ++k) {
      const AquiferContact contact = contacts[k];
      const AquiferDrive drive = drives[contact.aquifer];
      const auto rate =
          contact.share * drive.conductance * (drive.pressure + drive.gradient * contact.depth - pressure);
      const bool leaves = rate < 0 && moving_water > 0;
      FLUVIA_UNROLL
      for (int c = 0; c < B; ++c) {
        if (!features.carries(brine, c)) continue;
        const auto gain = c > 0 && leaves ? rate * contents[k * B] *
                                                flow.load<B>(cell, layout.carried[brine][c]) / moving_water
                                          : rate * contents[k * B + c];
        equations[c] -= gain;
        influx[k * B + c] = gain.value;
      }
    }
    system.store(cell, equations);
  }
};

}  // namespace fluvia::reservoir
