#pragma once

#include "linalg/kernels/slices.hpp"
#include "reservoir/physics/memory.hpp"
#include "reservoir/physics/newton_update.hpp"

namespace fluvia::reservoir {

/// Residuals as the saturations that they amount to over the step.
struct Imbalance {
  Array<double, max_components> total;  ///< Summed over the cells, in m³.
  double volume_in_error;               ///< The pore volume of the cells whose error exceeds the tolerance.
  double stored_gas;                    ///< The amount in place, where gas is stored.
  double largest;                       ///< The largest error of any cell and component (CNV).
};

struct MeasureImbalance {
  using Launch = Reduction<max_components + 2, 1, double>;
  View<const double> residual;
  View<const double> amounts;
  View<const double> pore_volume;
  View<const double> bulk_volume;  ///< The measure of energy, which the rock holds too.
  View<Imbalance> result;
  double step;
  double tolerance;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    const auto volume = lane.load(pore_volume);
    typename Lane::Real error = 0;
    for (int c = 0; c < Spec::block_size; ++c) {
      const auto amount = step * lane.load(residual, c * pore_volume.size);
      totals.add(lane, c, amount);
      const bool is_energy = Spec::features().thermal && c == Spec::features().energy_component();
      error =
          max(error, is_energy ? abs(amount) * volume / max(lane.load(bulk_volume), volume) : abs(amount));
    }
    if constexpr (Spec::features().storage) {
      totals.add(lane, max_components + 1,
                 lane.load(amounts, Spec::features().component(gas) * pore_volume.size));
    }
    totals.add(lane, max_components, select(error > tolerance * volume, volume, 0));
    totals.maximize(lane, 0, error / volume);
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    for (int c = 0; c < max_components; ++c) result[0].total[c] = totals.sum[c];
    result[0].volume_in_error = totals.sum[max_components];
    result[0].stored_gas = totals.sum[max_components + 1];
    result[0].largest = totals.maximum[0];
  }
};

/// Subtracts the solution of the linear system from the unknowns. Without one it starts a time step, by
/// going on for `extrapolation` times the way of the last.
struct UpdateUnknowns {
  using Launch = Lanes<double, Work::light>;
  CellsView cells;
  View<const double> solution;
  View<float> travelled;  ///< Since the start of the step, in the units of the solution.
  double extrapolation;
  UpdateLimits limits;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    constexpr Features features = Spec::features();
    auto cell = load_cell<Spec>(cells, OwnCells<Lane>{lane});
    const auto start = cell.unknowns;
    const auto before = cell.meaning;
    auto way = linalg::load_vector<B>(lane, travelled, cells.count);
    auto change = way;
    for (int k = 0; k < B; ++k) {
      change[k] = solution.size > 0 ? -lane.load(solution, k * cells.count) : extrapolation * way[k];
      if (solution.size == 0) way[k] = 0;
    }
    take_limited_step(cell, change, limits);
    if constexpr (features.dissolved_gas || features.vaporised_oil) {
      switch_unknown(cell, select(lane.load(cells.meanings) >= just_switched, 1e-5, 0.0));
      lane.store(cells.meanings, select(cell.meaning != before, cell.meaning + just_switched, cell.meaning));
    } else if constexpr (features.has_gas_unknown() && features.hydrocarbons == 0) {
      switch_unknown(cell, 0);
    }
    for (int k = 0; k < B; ++k) way[k] += (cell.unknowns[k] - start[k]) * (k == 0 ? 1 / pressure_unit : 1);
    if constexpr (features.dissolved_gas || features.vaporised_oil)
      way[features.fluids() - 1] = select(cell.meaning != before, 0, way[features.fluids() - 1]);
    linalg::store_vector(lane, true, travelled, cells.count, way);
    linalg::store_vector(lane, true, cells.unknowns, cells.count, cell.unknowns);
  }
};

/// Brings what cells remember up to the end of a step.
struct Remember {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    remember(evaluate_cell<Spec>(cells, OwnCells<Lane>{lane}), cells.memory,
             [&](View<double> planes, int plane, const auto& value) {
               lane.store(planes, value, plane * cells.count);
             });
  }
};

}  // namespace fluvia::reservoir
