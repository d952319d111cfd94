#pragma once

#include "linalg/kernels/slices.hpp"
#include "reservoir/physics/flux.hpp"
#include "reservoir/physics/rock_properties.hpp"

// The conservation law of every component in every cell, and its Jacobian. A residual is the rate at which
// a cell gains an amount, plus the rate at which that leaves it.

namespace fluvia::reservoir {

struct SystemView {
  linalg::BlockMatrixView matrix;
  View<double> residual;

  /// Equation `c` of `B`, with its derivatives by the unknowns from `first` on.
  template <int B, class Lane, class Real, int width>
  FLUVIA_FN void store_equation(const Lane& lane, int c, const Dual<Real, width>& equation,
                                int first = 0) const {
    if (first == 0) lane.store(residual, equation.value, c * matrix.pattern.rows);
    for (int k = 0; k < width; ++k)
      linalg::Tile(lane, B * B).store(matrix.diagonal, equation.derivative[k], c * B + first + k);
  }

  template <int B, class Lane>
  FLUVIA_FN auto load_equation(const Lane& lane, int c) const {
    Dual<typename Lane::Real, B> equation;
    equation.value = lane.load(residual, c * matrix.pattern.rows);
    for (int k = 0; k < B; ++k)
      equation.derivative[k] = linalg::Tile(lane, B * B).load(matrix.diagonal, c * B + k);
    return equation;
  }

  template <class Lane, class Real, int B>
  FLUVIA_FN void store(const Lane& lane, const Array<Dual<Real, B>, B>& equations) const {
    for (int c = 0; c < B; ++c) store_equation<B>(lane, c, equations[c]);
  }

  template <int B, class Lane>
  FLUVIA_FN auto load(const Lane& lane) const {
    Array<Dual<typename Lane::Real, B>, B> equations;
    for (int c = 0; c < B; ++c) equations[c] = load_equation<B>(lane, c);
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
  /// The phase's diffusivity follows it. For an equation of state the moles of the phase in a volume of pores
  /// are here, and its mole fractions follow.
  Array<int, phase_count> solute_fraction;
  int temperature;                    ///< The heat of exchange follows it.
  Array<int, max_modules> of_module;  ///< The first of its own numbers.
  Array<int, phase_count> mobile_share;
  int gas_share;      ///< Of the volume of a mixture's hydrocarbons.
  int added_density;  ///< What the added phase carries follows it.
  /// What is carried through the first of `Features::flow_sides`, and how far on that of the next lies.
  Array<Array<int, max_components>, phase_count> carried_sideways;
  int side_stride;
  int count;

  FLUVIA_FN constexpr explicit FlowLayout(const Features& features)
      : pressure{},
        density{},
        carried{},
        mobility{},
        solute_fraction{},
        temperature(1),
        of_module{},
        mobile_share{},
        gas_share(0),
        added_density(0),
        carried_sideways{},
        side_stride(0),
        count(temperature + features.thermal * (1 + (features.storage && features.diffusion))) {
    for (int slot = 0; slot < features.module_count; ++slot) {
      of_module[slot] = count;
      count += features.module_numbers[slot][module_flow];
    }
    if (features.hydrocarbons > 0) gas_share = count++;
    added_density = count;
    count += 2 * features.has_added_phase();
    for (int phase = 0; phase < phase_count; ++phase) {
      if (!features.has(phase)) continue;
      if (features.gravity_drainage && phase != features.reference_phase()) mobile_share[phase] = count++;
      if (features.capillary(phase)) pressure[phase] = count++;
      density[phase] = count++;
      if (features.dispersion) mobility[phase] = count++;
      solute_fraction[phase] = count;
      if (features.diffusion && features.storage) count += 2;
      if (features.diffusion && features.hydrocarbons > 0 && phase != water)
        count += 1 + features.hydrocarbons;
      for (int c = 0; c < features.components(); ++c) {
        if (features.carries(phase, c)) carried[phase][c] = count++;
      }
    }
    for (int phase = 0; phase < phase_count && features.flow_sides > 0; ++phase) {
      for (int c = 0; c < features.components(); ++c) {
        if (carried[phase][c] > 0) carried_sideways[phase][c] = count + side_stride++;
      }
    }
    count += features.flow_sides * side_stride;
  }
};

/// Those properties, in tiles. The derivatives are as precise as the Jacobian that they go into.
struct FlowView {
  View<double> values;
  View<float> derivatives;
  int count;  ///< Of properties.

  /// `x` has the derivatives from `first` on, of `B`.
  template <int B, class Lane, class Real, int width>
  FLUVIA_FN void store(const Lane& lane, int property, const Dual<Real, width>& x, int first) const {
    if (first == 0) linalg::Tile(lane, count).store(values, x.value, property);
    for (int k = 0; k < width; ++k)
      linalg::Tile(lane, count * B)
          .store(derivatives, convert<float>(x.derivative[k]), property * B + first + k);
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

/// Twice the density of a phase at a face. `own` and `beyond` give a property of the cell on each side.
template <class Spec, class Own, class Beyond>
FLUVIA_FN auto density_sum(int phase, const Own& own, const Beyond& beyond) {
  constexpr FlowLayout layout(Spec::features());
  const int density = layout.density[phase];
  if (Spec::features().hydrocarbons == 0 || phase == water) return own(density) + beyond(density);
  const auto share = [&](const auto& of_gas) { return phase == gas ? of_gas : 1 - of_gas; };
  return shared_density_sum(own(density), share(own(layout.gas_share)), beyond(density),
                            share(beyond(layout.gas_share)));
}

/// Evaluates a cell again with the curves of each side.
template <class Cell, class Keep>
FLUVIA_FN void describe_sides(const Cell& cell, const Keep& keep) {
  constexpr FlowLayout layout(Cell::Spec::features());
  Cell turned = cell;
  FLUVIA_ROLLED_IF(true)
  for (int side = 0; side < Cell::Spec::features().flow_sides; ++side) {
    turned.side = side + 1;
    Cell::Spec::evaluate(turned);
    FLUVIA_UNROLL
    for (int phase = 0; phase < phase_count; ++phase) {
      FLUVIA_UNROLL
      for (int c = 0; c < Cell::Spec::block_size; ++c) {
        if (const int first = layout.carried_sideways[phase][c]; first > 0)
          keep(first + side * layout.side_stride, turned.mobility[phase] * turned.content[phase][c]);
      }
    }
  }
}

/// What the diffusion of an equation of state's components needs of a phase.
template <class Cell, class Keep>
FLUVIA_FN void describe_mixing(const Cell& cell, int phase, const Keep& keep) {
  constexpr Features features = Cell::Spec::features();
  const auto amount = cell.cells.amount_scale[oil] * cell.shrinkage[phase];
  keep(0, cell.saturation[phase] * amount);
  FLUVIA_UNROLL
  for (int i = 0; i < features.hydrocarbons; ++i)
    keep(1 + i, cell.content[phase][features.has(water) + i] / amount);
}

template <class Lane, class Cell>
FLUVIA_FN void store_flow(const FlowView& flow, const Lane& lane, const Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  constexpr FlowLayout layout(features);
  const auto keep = [&](int property, const typename Cell::Real& x) {
    flow.store<Cell::Spec::block_size>(lane, property, x, cell.first_derivative());
  };
  keep(0, cell.unknowns[0]);
  if constexpr (features.flow_sides > 0) describe_sides(cell, keep);
  if constexpr (features.thermal) keep(layout.temperature, cell.temperature);
  if constexpr (features.thermal && features.storage && features.diffusion)
    keep(layout.temperature + 1, cell.heat_of_exchange);
  Cell::Spec::for_each_module([&](auto terms) {
    constexpr int first = FlowLayout(Cell::Spec::features()).of_module[decltype(terms)::slot];
    terms.describe_flow(cell, [&](int k, const typename Cell::Real& x) { keep(first + k, x); });
  });
  if constexpr (features.has_added_phase()) {
    keep(layout.added_density, cell.of_modules[added_density]);
    keep(layout.added_density + 1, cell.of_modules[added_mobility] * cell.of_modules[added_content]);
  }
  if constexpr (features.hydrocarbons > 0)
    keep(layout.gas_share, cell.saturation[gas] / (1 - cell.saturation[water]));
  if constexpr (layout.mobile_share[water] > 0) keep(layout.mobile_share[water], mobile_share<water>(cell));
  if constexpr (layout.mobile_share[gas] > 0) keep(layout.mobile_share[gas], mobile_share<gas>(cell));
  FLUVIA_UNROLL
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!features.has(phase)) continue;
    if (features.capillary(phase)) keep(layout.pressure[phase], cell.pressure[phase]);
    keep(layout.density[phase], cell.density[phase]);
    if (layout.mobility[phase] > 0) keep(layout.mobility[phase], cell.mobility[phase]);
    if constexpr (features.diffusion && features.hydrocarbons > 0) {
      if (phase != water)
        describe_mixing(cell, phase,
                        [&](int k, const auto& x) { keep(layout.solute_fraction[phase] + k, x); });
    } else if constexpr (features.diffusion) {
      keep(layout.solute_fraction[phase], cell.solute_fraction[phase]);
      keep(layout.solute_fraction[phase] + 1, cell.diffusivity[phase]);
    }
    FLUVIA_UNROLL
    for (int c = 0; c < Cell::Spec::block_size; ++c) {
      if (features.carries(phase, c))
        keep(layout.carried[phase][c], cell.mobility[phase] * cell.content[phase][c]);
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
    constexpr int F = Spec::features().voluminous_components();
    // The fluids' concentrations, and below them their derivatives by each unknown but the pressure.
    Matrix<typename Lane::Real, F> conditions;
    with_derivatives<Spec>(cells, OwnCells<Lane>{lane}, [&](const auto& cell) {
      store_flow(flow, lane, cell);
      const int first = cell.first_derivative();
      FLUVIA_UNROLL
      for (int c = 0; c < B; ++c) {
        const auto& concentration = cell.concentration[c];
        const auto amount = cell.pore_volume * concentration;
        if (first == 0) lane.store(amounts, amount.value, c * cells.count);
        system.store_equation<B>(lane, c, (amount - lane.load(old_amounts, c * cells.count)) * inverse_step,
                                 first);
        for (int k = 0; c < F && k < concentration.width && first + k < F; ++k)
          conditions[first + k][c] = first + k == 0 ? concentration.value : concentration.derivative[k];
      }
    });
    linalg::store_vector(lane, true, pressure_weights, cells.count, volume_weights<B>(conditions));
  }

  /// True-IMPES weights: with them a cell's equations sum to a balance of volume, whose accumulation depends
  /// on the pressure alone.
  template <int B, class Real, int F>
  FLUVIA_FN static Array<Real, B> volume_weights(const Matrix<Real, F>& conditions) {
    const Matrix<Real, F> solved = inverse(conditions);
    Array<Real, B> weights;
    for (int c = 0; c < F; ++c) weights[c] = select(is_finite(solved[c][0]), solved[c][0], 1);
    for (int c = F; c < B; ++c) weights[c] = 0;
    return weights;
  }
};

}  // namespace fluvia::reservoir
