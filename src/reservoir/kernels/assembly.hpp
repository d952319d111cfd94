#pragma once

#include "linalg/kernels/slices.hpp"
#include "reservoir/physics/cell.hpp"
#include "reservoir/physics/polymer.hpp"

// The conservation law of every component in every cell, and its Jacobian. A residual is the rate at which
// a cell gains an amount, plus the rate at which that leaves it.

namespace fluvia::reservoir {

struct SystemView {
  linalg::BlockMatrixView matrix;
  View<double> residual;

  template <class Lane, class Real, int B>
  FLUVIA_FN void store(const Lane& lane, const Array<Dual<Real, B>, B>& equations) const {
    const int rows = matrix.pattern.rows;
    for (int c = 0; c < B; ++c) {
      lane.store(residual, equations[c].value, c * rows);
      for (int k = 0; k < B; ++k)
        linalg::Tile(lane, B * B).store(matrix.diagonal, equations[c].derivative[k], c * B + k);
    }
  }

  template <int B, class Lane>
  FLUVIA_FN auto load(const Lane& lane) const {
    const int rows = matrix.pattern.rows;
    Array<Dual<typename Lane::Real, B>, B> equations;
    for (int c = 0; c < B; ++c) {
      equations[c].value = lane.load(residual, c * rows);
      for (int k = 0; k < B; ++k)
        equations[c].derivative[k] = linalg::Tile(lane, B * B).load(matrix.diagonal, c * B + k);
    }
    return equations;
  }
};

/// Numbers the properties that fluxes need of each cell: the pressures, then each phase's density and its
/// mobility times each of its contents.
struct FlowLayout {
  Array<int, phase_count> pressure;
  Array<int, phase_count> density;
  Array<Array<int, max_components>, phase_count> carried;
  Array<int, phase_count> mobility;
  Array<int, phase_count> solute_fraction;  ///< The phase's diffusivity follows it.
  int temperature;                          ///< The heat of exchange follows it.
  int thickening;                           ///< Of the water; then of the polymer, and the mobile water.
  int count;

  FLUVIA_FN constexpr explicit FlowLayout(const Features& features)
      : pressure{},
        density{},
        carried{},
        mobility{},
        solute_fraction{},
        temperature(1),
        thickening(temperature + features.thermal * (1 + features.diffusion)),
        count(thickening + 3 * features.shear) {
    for (int phase = 0; phase < phase_count; ++phase) {
      if (!features.has(phase)) continue;
      if (features.capillary(phase)) pressure[phase] = count++;
      density[phase] = count++;
      if (features.dispersion || (features.shear && phase == water)) mobility[phase] = count++;
      solute_fraction[phase] = count;
      count += 2 * features.diffusion;
      for (int c = 0; c < features.components(); ++c) {
        if (features.carries(phase, c)) carried[phase][c] = count++;
      }
    }
  }
};

/// Those properties, in tiles. The derivatives are as precise as the Jacobian that they go into.
struct FlowView {
  View<double> values;
  View<float> derivatives;
  int count;  ///< Of properties.

  template <class Lane, class Real, int B>
  FLUVIA_FN void store(const Lane& lane, int property, const Dual<Real, B>& x) const {
    linalg::Tile(lane, count).store(values, x.value, property);
    for (int k = 0; k < B; ++k)
      linalg::Tile(lane, count * B).store(derivatives, convert<float>(x.derivative[k]), property * B + k);
  }

  template <class Lane>
  FLUVIA_FN auto value(const Lane& lane, int property) const {
    return linalg::Tile(lane, count).load(values, property);
  }

  template <int B, class Lane>
  FLUVIA_FN auto load(const Lane& lane, int property) const {
    Dual<typename Lane::Real, B> x;
    x.value = value(lane, property);
    for (int k = 0; k < B; ++k)
      x.derivative[k] = convert<double>(linalg::Tile(lane, count * B).load(derivatives, property * B + k));
    return x;
  }
};

template <class Lane, class Cell>
FLUVIA_FN void store_flow(const FlowView& flow, const Lane& lane, const Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  constexpr FlowLayout layout(features);
  flow.store(lane, 0, cell.unknowns[0]);
  if constexpr (features.thermal) flow.store(lane, layout.temperature, cell.temperature);
  if constexpr (features.thermal && features.diffusion)
    flow.store(lane, layout.temperature + 1, cell.heat_of_exchange);
  if constexpr (features.shear) {
    const auto carried =
        cell.unknowns[features.polymer_component()] * cell.water_thickening / cell.polymer_thickening;
    flow.store(lane, layout.thickening, cell.thickening);
    flow.store(lane, layout.thickening + 1,
               cell.cells.polymer.thickening.at(cell.fluid().region, carried)[0]);
    flow.store(lane, layout.thickening + 2, mobile_water(cell));
  }
  FLUVIA_UNROLL
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!features.has(phase)) continue;
    if (features.capillary(phase)) flow.store(lane, layout.pressure[phase], cell.pressure[phase]);
    flow.store(lane, layout.density[phase], cell.density[phase]);
    if (layout.mobility[phase] > 0) flow.store(lane, layout.mobility[phase], cell.mobility[phase]);
    if constexpr (features.diffusion) {
      flow.store(lane, layout.solute_fraction[phase], cell.solute_fraction[phase]);
      flow.store(lane, layout.solute_fraction[phase] + 1, cell.diffusivity[phase]);
    }
    FLUVIA_UNROLL
    for (int c = 0; c < Cell::Spec::block_size; ++c) {
      if (features.carries(phase, c))
        flow.store(lane, layout.carried[phase][c], cell.mobility[phase] * cell.content[phase][c]);
    }
  }
}

/// Evaluates the properties, and starts each cell's equations with their accumulation.
struct Accumulate {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;
  FlowView flow;
  SystemView system;
  View<const double> old_amounts;
  View<double> amounts;
  View<float> pressure_weights;
  double inverse_step;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    constexpr Features features = Spec::features();
    const auto cell = differentiate_cell<Spec>(cells, OwnCells<Lane>{lane});
    store_flow(flow, lane, cell);

    auto equations = cell.concentration;
    for (int c = 0; c < B; ++c) {
      const auto amount = cell.pore_volume * cell.concentration[c];
      lane.store(amounts, amount.value, c * cells.count);
      equations[c] = (amount - lane.load(old_amounts, c * cells.count)) * inverse_step;
    }
    system.store(lane, equations);
    linalg::store_vector(lane, true, pressure_weights, cells.count,
                         volume_weights<features.fluids()>(cell.concentration));
  }

  /// True-IMPES weights: with them a cell's equations sum to a balance of volume, whose accumulation depends
  /// on the pressure alone.
  template <int F, class Real, int B>
  FLUVIA_FN static Array<Real, B> volume_weights(const Array<Dual<Real, B>, B>& concentration) {
    Matrix<Real, F> conditions;
    for (int k = 0; k < F; ++k) {
      for (int c = 0; c < F; ++c)
        conditions[k][c] = k == 0 ? concentration[c].value : concentration[c].derivative[k];
    }
    const Matrix<Real, F> solved = inverse(conditions);
    Array<Real, B> weights;
    for (int c = 0; c < F; ++c) weights[c] = select(is_finite(solved[c][0]), solved[c][0], 1);
    for (int c = F; c < B; ++c) weights[c] = 0;
    return weights;
  }
};

}  // namespace fluvia::reservoir
