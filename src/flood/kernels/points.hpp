#pragma once

#include "flood/kernels/step.hpp"

// Kernels over short lists of cells.

namespace fluvia::flood {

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
    Scalar& depth = flow.depth.as<Scalar>()[cell];
    for (int k = first_inflow[item]; k < first_inflow[item + 1]; ++k) {
      const View<Scalar> inflow = rates.as<Scalar>().slice(inflows[k] * (1 + species), 1 + species);
      const Scalar added = inflow[0] * seconds.as<Scalar>();
      depth += added;
      const Scalar share = added / nonzero(depth);
      flow.u.as<Scalar>()[cell] *= 1 - share;
      flow.v.as<Scalar>()[cell] *= 1 - share;
      for (int s = 0; s < species; ++s) {
        Scalar& concentration = concentrations.as<Scalar>()[s * flow.depth.size + cell];
        concentration += share * (inflow[1 + s] - concentration);
      }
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
    Scalar& depth = flow.depth.as<Scalar>()[cell];
    depth += change[1] - change[0];
    const Scalar share = change[1] / nonzero(depth);
    flow.u.as<Scalar>()[cell] *= 1 - share;
    flow.v.as<Scalar>()[cell] *= 1 - share;
    for (int s = 0; s < species; ++s) {
      Scalar& concentration = concentrations.as<Scalar>()[s * flow.depth.size + cell];
      concentration += share * (change[2 + s] - concentration);
    }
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
