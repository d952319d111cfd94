#pragma once

#include "flood/kernels/step.hpp"

// Kernels over short lists of cells.

namespace fluvia::flood {

/// Mixes water without momentum into a cell, whose depth has gained it already. `concentrations` has a plane
/// for each species, and `incoming` a number.
template <class Scalar>
FLUVIA_FN void mix_in(const Flow& flow, const RealView& concentrations, int cell, Scalar added,
                      View<Scalar> incoming) {
  const Scalar share = added / nonzero(flow.depth.as<Scalar>()[cell]);
  flow.u.as<Scalar>()[cell] *= 1 - share;
  flow.v.as<Scalar>()[cell] *= 1 - share;
  for (int s = 0; s < incoming.size; ++s) {
    Scalar& concentration = concentrations.as<Scalar>()[s * flow.depth.size + cell];
    concentration += share * (incoming[s] - concentration);
  }
}

/// Pours the inflows into their cells before a step, without momentum, and mixes in their solutes.
struct PourInflows {
  using Launch = Items<>;
  View<const int> cells;
  View<const int> first_inflow;  ///< Where each cell's entries start in `inflows`.
  View<const int> inflows;
  /// For each inflow: the depth that it adds in a second, then its concentration of each species.
  RealView rates;
  Number seconds;
  Flow flow;
  RealView concentrations;  ///< A plane for each species.

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    using Scalar = typename Spec::Scalar;
    const int cell = cells[item];
    const int species = concentrations.size / flow.depth.size;
    for (int k = first_inflow[item]; k < first_inflow[item + 1]; ++k) {
      const View<Scalar> inflow = rates.as<Scalar>().slice(inflows[k] * (1 + species), 1 + species);
      const Scalar added = inflow[0] * seconds.as<Scalar>();
      flow.depth.as<Scalar>()[cell] += added;
      mix_in(flow, concentrations, cell, added, inflow.slice(1, species));
    }
  }
};

/// Takes water out of the cells at the ends of culverts and pumps, and puts it into others, without momentum.
struct ExchangeWater {
  using Launch = Items<>;
  View<const int> cells;
  /// For each cell: the depth that it loses, the depth that it gains, and the concentrations of that gain.
  RealView changes;
  Flow flow;
  RealView concentrations;  ///< A plane for each species.

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    using Scalar = typename Spec::Scalar;
    const int cell = cells[item];
    const int species = concentrations.size / flow.depth.size;
    const View<Scalar> change = changes.as<Scalar>().slice(item * (2 + species), 2 + species);
    flow.depth.as<Scalar>()[cell] += change[1] - change[0];
    mix_in(flow, concentrations, cell, change[1], change.slice(2, species));
  }
};

/// Copies the values of some cells to a short array, for the host.
struct PickCells {
  using Launch = Items<>;
  View<const int> cells;
  RealView values;
  RealView picked;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    using Scalar = typename Spec::Scalar;
    picked.as<Scalar>()[item] = values.as<Scalar>()[cells[item]];
  }
};

}  // namespace fluvia::flood
