#pragma once

#include "kernel/dual.hpp"
#include "kernel/matrix.hpp"
#include "reservoir/physics/cubic_eos.hpp"
#include "reservoir/physics/hysteresis.hpp"
#include "reservoir/physics/module_view.hpp"
#include "reservoir/physics/pvt.hpp"

namespace fluvia::reservoir {

/// What the last unknown of a cell with gas and its solvent stands for.
enum Meaning : int { gas_saturation_unknown, dissolved_gas_unknown, vaporised_oil_unknown };

/// Added to a cell's `Meaning` by the update that changed it.
inline constexpr int just_switched = 4;

/// The planes of what cells remember. A scanning curve has four.
struct MemoryView {
  enum Scan : int { oil_scan = 0, gas_scan = 4, least_water = 8, scan_planes };

  enum Ratio : int { last_dissolved_gas, last_vaporised_oil, convection_rate };
  enum Compaction : int { least_pressure, peak_water, compaction_planes };

  View<double> scans;
  View<double> ratios;  ///< At the start of the step.
  View<double> compaction;
  View<double> peak_oil;  ///< The greatest oil saturation.
  Array<View<double>, max_modules> of_modules;
  View<double> dispersion;  ///< In the brine and in the gas, from the flow of the last step; m²/s.
};

/// What the schedule sets for one time step.
struct TransferLimits {
  double dissolved_gas_rise;  ///< DRSDT times the step.
  double vaporised_oil_rise;
  double dissolution_exponent;  ///< VAPPARS.
  double vaporisation_exponent;
  int only_with_free_gas;
  /// For each PVT region and `MemoryView::Ratio`: the two rises, and the factor of DRSDTCON times the step.
  View<const double> regional;
};

/// All from which the properties of cells follow. Arrays over cells are series of planes.
struct CellsView {
  int count;
  View<double> unknowns;  ///< Pressure, water saturation, and then as `meanings` says.
  View<int> meanings;
  MemoryView memory;
  TransferLimits limits;

  View<const double> pore_volume;
  View<const int> pvt_region;
  View<const int> rock_region;
  Array<View<const int>, 2> saturation_region;  ///< For each `CurveSet`.
  View<const double> end_points;

  FluidTables fluids;
  SaturationTables rocks;
  View<const double> rock_constants;  ///< For each region: reference pressure, compressibility.
  /// Multipliers of pore volume and transmissibility. Where water compacts the rock, a region's table gives
  /// the number of such a table instead, with a fraction, along the rise in water saturation.
  Tables<double> rock_tables;
  View<const double> overburden;
  View<const double> initial_water;
  View<const double> convectivity;  ///< Vertical permeability times g, over thickness and porosity.
  /// The amount that a surface volume of each phase's component counts as: about its reservoir volume.
  Array<double, phase_count> amount_scale;
  double curvature;  ///< Of the capillary scanning curves.
  double trapping_modification;

  View<const double> bulk_volume;
  View<const double> rock_volume;
  View<const double> temperature;         ///< Where it is not an unknown.
  View<const double> rock_heat_capacity;  ///< By volume; empty where `rock_energy` applies.
  Tables<double> rock_energy;             ///< By volume, for each saturation region.
  Array<double, phase_count> diffusivity;
  Array<ModuleView, max_modules> modules;
  EosTables eos;
  View<double> flashed;
  View<const double> coefficients;  ///< The named numbers of users' formulas.
};

/// The cells of a lane's own items.
template <class LaneType>
struct OwnCells {
  using Lane = LaneType;
  using Value = typename Lane::Real;
  Lane lane;

  template <class T>
  FLUVIA_FN auto load(View<T> values, int offset) const {
    constexpr int ahead = 32;  // A cell has more planes than a processor's own prefetcher can follow.
    lane.prefetch(values, offset + ahead);
    return lane.load(values, offset);
  }

  template <class Region>
  FLUVIA_FN Region drainage_region(const Region& own) const {
    return own;
  }
};

/// Cells anywhere in the grid, perhaps with other saturation tables than their own.
template <class LaneType>
struct ListedCells {
  using Lane = LaneType;
  using Value = typename Lane::Real;
  Lane lane;
  typename Lane::Int index;
  typename Lane::Int saturation_region = -1;

  template <class T>
  FLUVIA_FN auto load(View<T> values, int offset) const {
    return lane.gather(values, index + offset);
  }

  template <class Region>
  FLUVIA_FN auto drainage_region(const Region& own) const {
    return select(saturation_region < 0, own, saturation_region);
  }
};

/// Planes of a `CellsView`, one for each derivative of a dual number.
struct Seeds {
  Array<View<const double>, max_components> planes;
  double first_unit;  ///< In which the first plane counts.
};

/// Cells whose given numbers carry derivatives by `seeds`. The same properties thus serve the adjoint.
template <class Where, int B>
struct SeededCells : Where {
  using Value = Dual<typename Where::Value, B>;
  const Seeds& seeds;

  template <class T>
  FLUVIA_FN auto load(View<T> values, int offset) const {
    if constexpr (is_same<Mutable<T>, double>) {
      Value x(Where::load(values, offset));
      for (int k = 0; k < B; ++k)
        x.derivative[k] = values.data + offset != seeds.planes[k].data ? 0 : k == 0 ? seeds.first_unit : 1;
      return x;
    } else {
      return Where::load(values, offset);
    }
  }
};

/// The properties of a cell, or of one for each lane. `Spec::evaluate` fills them, each from a function of
/// the property graph, and the compiler drops those that a kernel does not use.
template <class SpecType, class Where, class Number>
struct Cell {
  using Spec = SpecType;
  using Real = Number;
  using Value = typename Where::Value;  ///< Of what the cell is given.
  using PerPhase = Array<Real, phase_count>;
  using PerComponent = Array<Real, Spec::block_size>;

  const CellsView& cells;
  Where where;
  int pass;  ///< See `first_derivative`.
  PerComponent unknowns;
  typename Where::Lane::Int meaning;
  int side;  ///< From 1, that whose relative permeabilities apply; 0 for those of wells and results.

  PerPhase saturation;
  PerPhase pressure;
  Real dissolved_gas_limit;
  Real vaporised_oil_limit;
  Real dissolved_gas;
  Real vaporised_oil;
  PerPhase shrinkage;  ///< 1 / B.
  PerPhase viscosity;
  PerPhase density;
  PerPhase relative_permeability;
  Real pore_volume;
  Real transmissibility_multiplier;
  PerPhase mobility;
  Array<PerComponent, phase_count> content;  ///< Each component's amount in a volume of each phase.
  PerComponent concentration;                ///< Its amount in a volume of pores.
  PerComponent partial_volume;               ///< The volume that an amount of it adds.
  Real temperature;
  PerPhase solute_fraction;  ///< The mass of the other component in a phase.
  PerPhase diffusivity;      ///< Times saturation and density.
  Real heat_of_exchange;     ///< The enthalpy of a mass of gas less that of brine.
  Array<Real, Spec::features().numbers_in(module_properties)> of_modules;
  Array<Real, Spec::added_properties> added;

  /// The unknown that the first derivative of a `Real` is by. Where one pass takes all, this must be a
  /// constant, or an index that depends on it would keep the whole cell in memory.
  FLUVIA_FN int first_derivative() const { return Real::width < Spec::block_size ? pass : 0; }

  template <class T>
  FLUVIA_FN auto load(View<T> planes, int plane = 0) const {
    return where.load(planes, plane * cells.count);
  }

  /// A plain 0 where all cells share a region, which saves the gathers.
  template <bool single>
  FLUVIA_FN auto region(View<const int> regions) const {
    if constexpr (single) {
      return 0;
    } else {
      return load(regions);
    }
  }

  /// The part of the gas's saturation that a module's phase takes.
  FLUVIA_FN Real added_saturation() const {
    if constexpr (Spec::features().has_added_phase()) {
      return unknowns[Spec::features().module_component(0)];
    } else {
      return Real(0);
    }
  }
  FLUVIA_FN Real own_saturation(int phase) const {
    return Spec::features().has_added_phase() && phase == gas ? saturation[gas] - added_saturation()
                                                              : saturation[phase];
  }

  /// What a phase holds of another: Rs in the solvent, Rv in gas.
  FLUVIA_FN const Real& ratio(int phase) const { return phase == gas ? vaporised_oil : dissolved_gas; }

  FLUVIA_FN auto fluid() const {
    const auto number = region<Spec::features().single_pvt_region>(cells.pvt_region);
    return Fluid<Mutable<decltype(number)>, Real, Spec>{cells.fluids, {}, number, temperature};
  }

  template <class Region, class Own>
  FLUVIA_FN RockCurves<Region, Own, Spec> curves_of(CurveSet set, const Region& number,
                                                    const Own& own) const {
    return {cells.rocks, {}, set, number, own};
  }

  template <CurveSet set>
  FLUVIA_FN auto curves() const {
    const auto own = region<Spec::features().single_saturation_region>(cells.saturation_region[set]);
    const auto end_points = [this](int plane) { return load(cells.end_points, plane); };
    if constexpr (set == drainage && !Spec::features().single_saturation_region) {
      return curves_of(set, where.drainage_region(own), end_points);
    } else {
      return curves_of(set, own, end_points);
    }
  }

  /// Those that give the relative permeabilities.
  template <CurveSet set>
  FLUVIA_FN auto flow_curves() const {
    if constexpr (Spec::features().flow_sides == 0) {
      return curves<set>();
    } else {
      const int first = side * Spec::features().side_stride;
      typename Where::Lane::Int number = where.drainage_region(load(cells.saturation_region[set]));
      if (side > 0) number = convert<int>(value_of(load(cells.end_points, first - 1)));
      return curves_of(set, number,
                       [this, first](int plane) { return load(cells.end_points, first + plane); });
    }
  }

  FLUVIA_FN ScanningCurve<Value> scan(int first_plane) const {
    const auto plane = [&](int k) { return load(cells.memory.scans, first_plane + k); };
    return {plane(0), plane(1), plane(2), plane(3)};
  }
};

/// A cell with its unknowns loaded and nothing evaluated.
template <class Spec, class Where>
FLUVIA_FN auto load_cell(const CellsView& cells, const Where& where) {
  Cell<Spec, Where, typename Where::Value> cell{cells, where};
  for (int k = 0; k < Spec::block_size; ++k) cell.unknowns[k] = cell.load(cells.unknowns, k);
  if constexpr (Spec::features().dissolved_gas || Spec::features().vaporised_oil)
    cell.meaning = cell.load(cells.meanings) & 3;
  return cell;
}

template <class Spec, class Where>
FLUVIA_FN auto evaluate_cell(const CellsView& cells, const Where& where) {
  auto cell = load_cell<Spec>(cells, where);
  Spec::evaluate(cell);
  return cell;
}

/// Calls `f(cell)` with the properties and their derivatives by the cell's unknowns. A GPU thread has too few
/// registers for a mixture's, so there `f` is called for each unknown in turn, with that derivative alone.
template <class Spec, class Where, class F>
FLUVIA_FN void with_derivatives(const CellsView& cells, const Where& where, const F& f) {
  using Number = typename Where::Lane::Real;
  constexpr int B = Spec::block_size;
  constexpr int width = is_in_memory<Number, B> ? 1 : B;
  using Real = Dual<Number, width>;
  FLUVIA_ROLLED_IF(width < B)
  for (int first = 0; first < B; first += width) {
    const auto plain = load_cell<Spec>(cells, where);
    Cell<Spec, Where, Real> cell{cells, where, first};
    for (int k = 0; k < B; ++k) cell.unknowns[k] = Real::variable(plain.unknowns[k], k - first);
    if (first == 0) cell.unknowns[0].derivative[0] = pressure_unit;
    cell.meaning = plain.meaning;
    Spec::evaluate(cell);
    f(cell);
  }
}

/// The properties with their derivatives by whatever `seeds` name.
template <class Spec, class Where>
FLUVIA_FN auto differentiate_cell(const CellsView& cells, const Where& where, const Seeds& seeds) {
  return evaluate_cell<Spec>(cells, SeededCells<Where, Spec::block_size>{where, seeds});
}

}  // namespace fluvia::reservoir
