#pragma once

#include "reservoir/physics/cell.hpp"
#include "reservoir/physics/three_phase_oil.hpp"

// The properties of the graph that belong to the rock. Each function fills the members of a `Cell` that
// state/property_graph.cpp lists for it.

namespace fluvia::reservoir {

/// That at which tables of compaction are read.
template <class Cell>
FLUVIA_FN auto compacting_pressure(const Cell& cell) {
  typename Cell::Real pressure = cell.unknowns[0];
  if constexpr (Cell::Spec::features().irreversible_compaction)
    pressure = min(pressure, cell.load(cell.cells.memory.compaction, MemoryView::least_pressure));
  if constexpr (Cell::Spec::features().overburden) pressure -= cell.load(cell.cells.overburden);
  return pressure;
}

template <class Cell>
FLUVIA_FN void compaction(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  using Real = typename Cell::Real;
  const auto region = cell.template region<features.single_rock_region>(cell.cells.rock_region);
  const Real& pressure = cell.unknowns[0];
  if constexpr (features.water_compaction) {
    const auto& tables = cell.cells.rock_tables;
    const Real rise =
        max(cell.saturation[water], cell.load(cell.cells.memory.compaction, MemoryView::peak_water)) -
        cell.load(cell.cells.initial_water);
    const Real number = tables.at(region, rise)[0];
    const auto table = convert<int>(value_of(number));
    const Real share = number - convert<double>(table);
    const auto drier = tables.at(table, compacting_pressure(cell));
    const auto wetter = tables.at(table + 1, compacting_pressure(cell));
    cell.pore_volume = cell.load(cell.cells.pore_volume) * (drier[0] + share * (wetter[0] - drier[0]));
    cell.transmissibility_multiplier = drier[1] + share * (wetter[1] - drier[1]);
  } else if constexpr (features.rock_table) {
    const auto place = cell.cells.rock_tables.at(region, compacting_pressure(cell));
    cell.pore_volume = cell.load(cell.cells.pore_volume) * place[0];
    cell.transmissibility_multiplier = place[1];
  } else {
    const auto constant = [&](int k) { return gather(cell.cells.rock_constants, 2 * region + k); };
    cell.pore_volume = cell.load(cell.cells.pore_volume) * expansion(constant(1) * (pressure - constant(0)));
    cell.transmissibility_multiplier = Real(1);
  }
}

template <Phase phase, class Cell>
FLUVIA_FN auto capillary_pressure(const Cell& cell, const typename Cell::Real& saturation) {
  constexpr Features features = Cell::Spec::features();
  constexpr RockCurve curve = phase == water ? water_capillary_pressure : gas_capillary_pressure;
  const auto draining = cell.template curves<drainage>();
  auto pressure = draining(curve, saturation);
  if constexpr (features.capillary_hysteresis) {
    constexpr RockCurve trapped_curve =
        phase == water && features.has(oil) ? oil_in_water_permeability : gas_permeability;
    const auto imbibing = cell.template curves<imbibition>();
    const auto& scans = cell.cells.memory.scans;
    const auto turning_point = phase == water ? 1 - cell.load(scans, MemoryView::least_water)
                                              : cell.load(scans, MemoryView::gas_scan);
    const auto trapped = trapped_saturation(draining, imbibing, trapped_curve, turning_point,
                                            cell.cells.trapping_modification);
    const auto retreat = turning_point - (phase == water ? 1 - saturation : saturation);
    pressure += capillary_imbibition_weight(retreat, turning_point - trapped, cell.cells.curvature) *
                (imbibing(curve, saturation) - pressure);
  }
  return pressure;
}

template <class Cell>
FLUVIA_FN void phase_pressures(Cell& cell) {
  for (int phase = 0; phase < phase_count; ++phase) cell.pressure[phase] = cell.unknowns[0];
  if constexpr (Cell::Spec::features().water_capillarity)
    cell.pressure[water] -= capillary_pressure<water>(cell, cell.saturation[water]);
  if constexpr (Cell::Spec::features().capillary(gas))
    cell.pressure[gas] += capillary_pressure<gas>(cell, cell.saturation[gas]);
  if constexpr (Cell::Spec::features().capillary(oil))
    cell.pressure[oil] -= capillary_pressure<gas>(cell, cell.saturation[gas]);
}

/// Oil is the non-wetting phase beside water and the wetting one beside gas.
template <RockCurve curve, class Cell, class Real>
FLUVIA_FN Real two_phase_permeability(const Cell& cell, const Real& saturation) {
  constexpr Features features = Cell::Spec::features();
  constexpr bool wetting = curve == water_permeability || curve == oil_in_gas_permeability;
  if constexpr (features.permeability_hysteresis && !wetting) {
    const auto scan = cell.scan(curve == gas_permeability ? MemoryView::gas_scan : MemoryView::oil_scan);
    return scan(cell.template curves<drainage>(), cell.template curves<imbibition>(), curve, saturation);
  } else {
    constexpr CurveSet set =
        features.permeability_hysteresis && features.wetting_imbibition ? imbibition : drainage;
    return cell.template flow_curves<set>()(curve, saturation);
  }
}

template <class Cell>
FLUVIA_FN auto three_phase_oil_permeability(const Cell& cell) {
  constexpr ThreePhaseOil model = Cell::Spec::features().three_phase_oil;
  const auto curves = cell.template flow_curves<drainage>();
  const auto connate = curves.end_point(swl);
  const auto mobile_water = max(0, cell.saturation[water] - connate);
  const auto& gas_saturation = cell.saturation[gas];
  if constexpr (model == ThreePhaseOil::saturation_weighted) {
    const auto oil_saturation = 1 - connate - mobile_water - gas_saturation;
    return saturation_weighted_oil(two_phase_permeability<oil_in_water_permeability>(cell, oil_saturation),
                                   two_phase_permeability<oil_in_gas_permeability>(cell, oil_saturation),
                                   mobile_water, gas_saturation);
  } else {
    const auto in_water = two_phase_permeability<oil_in_water_permeability>(cell, 1 - cell.saturation[water]);
    const auto in_gas = two_phase_permeability<oil_in_gas_permeability>(cell, 1 - connate - gas_saturation);
    const auto at_connate = curves.end_point(kro);
    if constexpr (model == ThreePhaseOil::stone1) {
      const auto range = 1 - connate - min(curves.end_point(sowcr), curves.end_point(sogcr));
      const decltype(value_of(at_connate)) exponent = curves.constant(SaturationTables::stone_exponent);
      return stone1_oil(in_water, in_gas, at_connate, mobile_water / range, gas_saturation / range, exponent);
    } else {
      return stone2_oil(in_water, in_gas, at_connate, cell.relative_permeability[water],
                        cell.relative_permeability[gas]);
    }
  }
}

template <Phase phase, class Cell>
FLUVIA_FN void relative_permeability(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  constexpr RockCurve oil_curve = features.has(water) ? oil_in_water_permeability : oil_in_gas_permeability;
  constexpr RockCurve curve = phase == water ? water_permeability
                              : phase == gas ? gas_permeability
                                             : oil_curve;
  auto& result = cell.relative_permeability[phase];
  if constexpr (features.phase_total() == 1) {
    result = typename Cell::Real(1);
  } else if constexpr (features.phase_total() == 3 && phase == oil) {
    result = three_phase_oil_permeability(cell);
  } else {
    result = two_phase_permeability<curve>(cell, cell.saturation[phase]);
  }
}

/// The share of a cell's height that water or gas would fill if the phases had parted.
template <Phase phase, class Cell>
FLUVIA_FN auto mobile_share(const Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  const auto curves = cell.template curves<drainage>();
  const auto least = curves.end_point(phase == water ? swcr : sgcr);
  auto left_behind = curves.end_point(!features.has(oil) ? swcr : phase == water ? sowcr : sogcr);
  if constexpr (phase == gas && features.phase_total() == 3) left_behind += curves.end_point(swl);
  return clamp((cell.saturation[phase] - least) / max(1 - left_behind - least, 1e-6), 0, 1);
}

template <class Cell>
FLUVIA_FN void mobilities(Cell& cell) {
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!Cell::Spec::features().has(phase)) continue;
    cell.mobility[phase] = cell.relative_permeability[phase] / cell.viscosity[phase];
    if constexpr (Cell::Spec::features().rock_table) cell.mobility[phase] *= cell.transmissibility_multiplier;
  }
}

}  // namespace fluvia::reservoir
