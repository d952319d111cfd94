#pragma once

#include "kernel/lane.hpp"
#include "kernel/launch.hpp"

namespace fluvia::reservoir {

/// Components whose errors in time are judged together. Fronts of saturation sharpen themselves, whereas what
/// a step smears of heat or of a module's component stays smeared.
enum Cargo : int { fluid_cargo, heat_cargo, module_cargo, cargo_count };

/// What a time step has done to the cells. Rates are those at which a cell's amounts change.
struct CellChange {
  Array<double, cargo_count> rate;       ///< The sum of their sizes.
  Array<double, cargo_count> rate_jump;  ///< The sum of the sizes of their changes since the step before.
  /// The greatest pressure, the least one negated, and the same of the temperature where that is an unknown.
  Array<double, 4> extremes;
};

/// It needs nothing of the physics, so all models share one module.
struct MeasureCellChange {
  using Launch = Reduction<2 * cargo_count, 4, double>;
  View<const double> amounts;
  View<const double> old_amounts;
  View<const double> unknowns;
  View<float> rates;  ///< Those of the step before, which this step's replace.
  View<CellChange> result;
  Array<int, cargo_count> first_component;
  Array<int, cargo_count> component_count;
  int cell_count;
  double inverse_step;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    FLUVIA_UNROLL
    for (int cargo = 0; cargo < cargo_count; ++cargo) {
      for (int k = 0; k < component_count[cargo]; ++k) {
        const int plane = (first_component[cargo] + k) * cell_count;
        const auto rate = (lane.load(amounts, plane) - lane.load(old_amounts, plane)) * inverse_step;
        totals.add(lane, cargo, abs(rate));
        totals.add(lane, cargo_count + cargo, abs(rate - convert<double>(lane.load(rates, plane))));
        lane.store(rates, convert<float>(rate), plane);
      }
    }
    const auto pressure = lane.load(unknowns);
    const auto temperature = lane.load(unknowns, first_component[heat_cargo] * cell_count);
    totals.maximize(lane, 0, pressure);
    totals.maximize(lane, 1, -pressure);
    totals.maximize(lane, 2, temperature);
    totals.maximize(lane, 3, -temperature);
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    for (int cargo = 0; cargo < cargo_count; ++cargo) {
      result[0].rate[cargo] = totals.sum[cargo];
      result[0].rate_jump[cargo] = totals.sum[cargo_count + cargo];
    }
    for (int k = 0; k < 4; ++k) result[0].extremes[k] = totals.maximum[k];
  }
};

}  // namespace fluvia::reservoir
