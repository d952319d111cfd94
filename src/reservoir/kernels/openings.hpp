#pragma once

#include "reservoir/kernels/assembly.hpp"

namespace fluvia::reservoir {

/// A source in a cell, or a face of it on the boundary.
struct Opening {
  int source_phase;
  double source_rate;         ///< Surface volumes.
  double source_temperature;  ///< 0: the source brings `heat_rate` alone.
  double heat_rate;
  double heat_conductance;
  double temperature;
  double transmissibility;
  Array<double, phase_count> pressure;  ///< Outside, brought to the depth of the cell's centre.
  Array<Array<double, max_components>, phase_count> carried;  ///< Mobility times content, outside.
};

struct AddOpenings {
  using Launch = Items<Work::heavy>;
  CellsView cells;
  FlowView flow;
  SystemView system;
  View<const int> touched;
  View<const int> first_opening;
  View<const Opening> openings;
  View<double> gains;  ///< For each touched cell and component.

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    constexpr int B = Spec::block_size;
    const SingleLane<double> cell(touched[item]);
    Array<Dual<double, B>, B> gain;
    for (int c = 0; c < B; ++c) gain[c] = Dual<double, B>(0);
    for (int k = first_opening[item]; k < first_opening[item + 1]; ++k) add<Spec>(cell, openings[k], gain);
    for (int c = 0; c < B; ++c) gains[item * B + c] = gain[c].value;
    system.store(cell, system.load<B>(cell) - gain);
  }

 private:
  template <class Spec, class Real, int B>
  FLUVIA_FN void add(const SingleLane<double>& cell, const Opening& opening, Array<Real, B>& gain) const {
    constexpr Features features = Spec::features();
    constexpr FlowLayout layout(features);
    FLUVIA_UNROLL
    for (int phase = 0; phase < phase_count; ++phase) {
      if (!features.has(phase)) continue;
      const Real pressure = flow.load<B>(cell, layout.pressure[phase]);
      const Real drive = opening.transmissibility * (opening.pressure[phase] - pressure);
      for (int c = 0; c < B; ++c) {
        if (!features.carries(phase, c)) continue;
        gain[c] += drive * (drive > 0 ? Real(opening.carried[phase][c])
                                      : flow.load<B>(cell, layout.carried[phase][c]));
      }
      if (phase != opening.source_phase) continue;
      gain[features.component(phase)] += cells.amount_scale[phase] * opening.source_rate;
      if constexpr (features.thermal) {
        if (opening.source_temperature <= 0) continue;
        const Fluid<int> fluid{cells.fluids, features,
                               features.single_pvt_region ? 0 : cell.load(cells.pvt_region),
                               opening.source_temperature};
        gain[features.energy_component()] +=
            energy_scale * opening.source_rate * fluid.surface_enthalpy(phase, pressure);
      }
    }
    if constexpr (features.thermal) {
      gain[features.energy_component()] +=
          energy_scale *
          (opening.heat_rate +
           opening.heat_conductance * (opening.temperature - flow.load<B>(cell, layout.temperature)));
    }
  }
};

}  // namespace fluvia::reservoir
