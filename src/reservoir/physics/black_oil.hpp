#pragma once

#include "reservoir/physics/cell.hpp"

// The properties of the graph that make the black-oil model. Each function fills the members of a `Cell`
// that state/property_graph.cpp lists for it.

namespace fluvia::reservoir {

template <class Cell>
FLUVIA_FN void saturations(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  using Real = typename Cell::Real;
  auto& s = cell.saturation;
  for (int phase = 0; phase < phase_count; ++phase) s[phase] = Real(0);
  if constexpr (features.has_water_unknown()) s[water] = cell.unknowns[1];
  if constexpr (features.has_gas_unknown()) s[gas] = cell.unknowns[features.fluids() - 1];
  if constexpr (features.dissolved_gas) s[gas] = select(cell.meaning == dissolved_gas_unknown, 0, s[gas]);
  if constexpr (features.vaporised_oil)
    s[gas] = select(cell.meaning == vaporised_oil_unknown, 1 - s[water], s[gas]);
  if constexpr (features.has_added_phase()) s[gas] += cell.added_saturation();
  s[features.reference_phase()] = 1 - s[water] - s[gas];
}

/// The most that the solvent and gas can hold of each other in this step.
template <class Cell>
FLUVIA_FN void ratio_limits(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  const TransferLimits& limits = cell.cells.limits;
  auto& rs = cell.dissolved_gas_limit =
      cell.fluid().saturated_dissolved_gas(cell.pressure[features.storage ? gas : oil]);
  auto& rv = cell.vaporised_oil_limit = cell.fluid().saturated_vaporised_oil(cell.pressure[gas]);
  if constexpr (features.hindered_transfer) {
    const auto peak = cell.load(cell.cells.memory.peak_oil);
    const auto& oil_saturation = cell.saturation[features.solvent()];
    const auto left = select(peak > 0.01 && oil_saturation < peak, max(oil_saturation / peak, 1e-30), 1);
    if (limits.dissolution_exponent > 0) rs *= max(pow(left, limits.dissolution_exponent), 1e-3);
    if (limits.vaporisation_exponent > 0) rv *= max(pow(left, limits.vaporisation_exponent), 1e-3);
  }
  const auto last = [&](MemoryView::Ratio plane) { return cell.load(cell.cells.memory.ratios, plane); };
  if constexpr (features.regional_limits) {
    const auto regional = [&](MemoryView::Ratio which) {
      return gather(limits.regional, 3 * cell.fluid().region + which);
    };
    auto most = last(MemoryView::last_dissolved_gas) + regional(MemoryView::last_dissolved_gas);
    if constexpr (features.convection)
      most += regional(MemoryView::convection_rate) * last(MemoryView::convection_rate);
    rs = min(most, rs);
    rv = min(last(MemoryView::last_vaporised_oil) + regional(MemoryView::last_vaporised_oil), rv);
  } else if constexpr (features.limited_ratios) {
    rs = min(last(MemoryView::last_dissolved_gas) + limits.dissolved_gas_rise, rs);
    rv = min(last(MemoryView::last_vaporised_oil) + limits.vaporised_oil_rise, rv);
  }
}

template <class Cell>
FLUVIA_FN void ratios(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  const auto& unknown = cell.unknowns[features.fluids() - 1];
  cell.dissolved_gas = cell.vaporised_oil = typename Cell::Real(0);
  if constexpr (features.dissolved_gas) {
    cell.dissolved_gas = select(cell.meaning == dissolved_gas_unknown, unknown, cell.dissolved_gas_limit);
  }
  if constexpr (features.vaporised_oil) {
    cell.vaporised_oil = select(cell.meaning == vaporised_oil_unknown, unknown, cell.vaporised_oil_limit);
  }
}

template <Phase phase, class Cell>
FLUVIA_FN void phase_fluid(Cell& cell) {
  const auto fluid = cell.fluid().template at<phase>(cell.pressure[phase], cell.ratio(phase));
  cell.shrinkage[phase] = fluid.shrinkage;
  cell.viscosity[phase] = fluid.viscosity;
}

template <class Cell>
FLUVIA_FN void densities(Cell& cell) {
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!Cell::Spec::features().has(phase)) continue;
    cell.density[phase] = cell.fluid().density(phase, cell.shrinkage[phase], cell.ratio(phase));
  }
}

template <class Cell>
FLUVIA_FN void contents(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  constexpr Phase solvent = features.solvent();
  const auto& scale = cell.cells.amount_scale;
  const auto volumes = partial_volumes(features, cell.shrinkage, cell.dissolved_gas, cell.vaporised_oil);
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!features.has(phase)) continue;
    cell.content[phase][features.component(phase)] = scale[phase] * cell.shrinkage[phase];
    cell.partial_volume[features.component(phase)] = volumes[phase] / scale[phase];
  }
  if constexpr (features.dissolved_gas) {
    cell.content[solvent][features.component(gas)] =
        scale[gas] * cell.shrinkage[solvent] * cell.dissolved_gas;
  }
  if constexpr (features.vaporised_oil) {
    cell.content[gas][features.component(solvent)] =
        scale[solvent] * cell.shrinkage[gas] * cell.vaporised_oil;
  }
}

/// For each component, the sum over the phases of `weight` times its content.
template <class Cell>
FLUVIA_FN typename Cell::PerComponent weighted_content(const Cell& cell,
                                                       const typename Cell::PerPhase& weight) {
  typename Cell::PerComponent sum;
  for (int c = 0; c < sum.size; ++c) {
    sum[c] = typename Cell::Real(0);
    for (int phase = 0; phase < phase_count; ++phase) {
      if (Cell::Spec::features().carries(phase, c)) sum[c] += weight[phase] * cell.content[phase][c];
    }
  }
  return sum;
}

template <class Cell>
FLUVIA_FN void concentrations(Cell& cell) {
  typename Cell::PerPhase own;
  for (int phase = 0; phase < phase_count; ++phase) own[phase] = cell.own_saturation(phase);
  const auto sums = weighted_content(cell, own);
  for (int c = 0; c < Cell::Spec::features().fluids(); ++c) cell.concentration[c] = sums[c];
}

/// The surface volumes of the phases' components in these amounts.
template <class Real, int B>
FLUVIA_FN Array<Real, phase_count> surface_volumes(const Features& features, const CellsView& cells,
                                                   const Array<Real, B>& amounts) {
  Array<Real, phase_count> volumes;
  for (int phase = 0; phase < phase_count; ++phase) {
    volumes[phase] =
        features.has(phase) ? amounts[features.component(phase)] / cells.amount_scale[phase] : Real(0);
  }
  return volumes;
}

}  // namespace fluvia::reservoir
