#pragma once

#include "reservoir/modules/solvent/physics/laws.hpp"
#include "reservoir/physics/module_terms.hpp"

namespace fluvia::reservoir::solvent {

/// The first of `ModuleView::tables` has these for each saturation region,
enum FlowCurve : int {
  gas_share,              ///< SSFN, along the share of gas in gas and solvent.
  solvent_share,          ///< SSFN, along that of solvent.
  hydrocarbons_in_water,  ///< SOF2.
  miscible_gas_share,     ///< MSFN, along the share of gas and solvent in the mobile hydrocarbons.
  miscible_oil_share,
  flow_curve_count
};

/// and then these for each region of MISCNUM.
enum MixingCurve : int {
  miscibility_by_share,     ///< MISC.
  miscibility_by_pressure,  ///< PMISC.
  shielded_oil,             ///< SORWMIS, along the water's saturation.
  shielded_gas,             ///< SGCWMIS.
  mixing_by_pressure,       ///< TLPMIXPA.
  mixing_curve_count
};

/// The second has these along the pressure, for each PVT region. Its surface density is in `of_regions`.
enum FluidCurve : int { shrinkage_curve, fluidity_curve, fluid_curve_count };

/// The planes of `ModuleView::of_cells`.
enum Plane : int { first_mixing_curve, viscosity_omega, density_omega };

template <int module_slot, bool mixes>
struct Terms : ModuleTerms<module_slot> {
  using Base = ModuleTerms<module_slot>;
  using Base::property, Base::rock_region, Base::unknown, Base::view;

  /// Solvent that mixes with the oil adds nothing to the capillary pressure.
  template <class Cell>
  FLUVIA_FN static void relieve_capillarity(Cell& cell) {
    if constexpr (Cell::Spec::features().capillary(gas)) {
      const auto mixed = cell.unknowns[0] + capillary_pressure<gas>(cell, cell.own_saturation(gas));
      cell.pressure[gas] +=
          mixing(cell, miscibility_by_pressure, cell.unknowns[0]) * (mixed - cell.pressure[gas]);
    }
  }

  /// So far the gas has stood for gas and solvent together.
  template <class Cell>
  FLUVIA_FN static void part_from_gas(Cell& cell) {
    constexpr int c = Base::template component<Cell>();
    using Real = typename Cell::Real;
    const auto region = cell.fluid().region;
    const PhaseFluid<Real> own = fluid(view(cell), region, cell.unknowns[0]);
    property(cell, added_content) = view(cell).amount_scale * own.shrinkage;
    property(cell, added_density) = gather(view(cell).of_regions, region) * own.shrinkage;
    cell.concentration[c] = unknown(cell) * property(cell, added_content);
    cell.partial_volume[c] = 1 / property(cell, added_content);

    const Real share = share_of(unknown(cell), cell.own_saturation(gas));
    Real viscosity = own.viscosity;
    if constexpr (mixes) {
      mix_permeabilities(cell, share);
      mix_fluids(cell, viscosity);
    }
    auto& permeability = cell.relative_permeability;
    const Real& multiplier = cell.transmissibility_multiplier;
    property(cell, added_mobility) =
        multiplier * permeability[gas] * flow(cell, solvent_share, share) / viscosity;
    permeability[gas] *= flow(cell, gas_share, 1 - share);
    cell.mobility[gas] = multiplier * permeability[gas] / cell.viscosity[gas];
    cell.mobility[oil] = multiplier * permeability[oil] / cell.viscosity[oil];
  }

  template <class Real>
  FLUVIA_FN static Mixture<Real> in_wellbore(const CellsView& cells, int region, const Real& pressure,
                                             const Real& amount) {
    const ModuleView& constants = cells.modules[module_slot];
    const PhaseFluid<Real> own = fluid(constants, region, pressure);
    return {amount / (constants.amount_scale * own.shrinkage), constants.of_regions[region] * own.shrinkage,
            own.viscosity};
  }

 private:
  template <class Region, class Real>
  FLUVIA_FN static PhaseFluid<Real> fluid(const ModuleView& constants, const Region& region,
                                          const Real& pressure) {
    const auto at = [&](FluidCurve curve) {
      return max(constants.tables[1].at(region * fluid_curve_count + curve, pressure)[0], 1e-6);
    };
    const Real shrinkage = at(shrinkage_curve);
    return {shrinkage, shrinkage / at(fluidity_curve)};
  }

  template <class Cell, class Real>
  FLUVIA_FN static Real flow(const Cell& cell, FlowCurve curve, const Real& x) {
    return view(cell).tables[0].at(rock_region(cell) * flow_curve_count + curve, x)[0];
  }

  template <class Cell, class Real>
  FLUVIA_FN static Real mixing(const Cell& cell, MixingCurve curve, const Real& x) {
    return view(cell).tables[0].at(
        convert<int>(value_of(cell.load(view(cell).of_cells, first_mixing_curve))) + curve, x)[0];
  }

  /// Miscible hydrocarbons flow as one phase beside the water, and share that by their mobile saturations.
  template <class Cell, class Real>
  FLUVIA_FN static void mix_permeabilities(Cell& cell, const Real& share) {
    const auto& s = cell.saturation;
    const Real miscibility =
        mixing(cell, miscibility_by_share, share) * mixing(cell, miscibility_by_pressure, cell.unknowns[0]);
    const auto blend = [&](const auto& immiscible, const Real& mixed) {
      return immiscible + miscibility * (mixed - immiscible);
    };
    const auto curves = cell.template curves<drainage>();
    const Real residual_oil = blend(curves.end_point(sogcr), mixing(cell, shielded_oil, s[water]));
    const Real critical_gas = blend(curves.end_point(sgcr), mixing(cell, shielded_gas, s[water]));
    const Real of_gas = share_of<Real>(max(s[gas] - critical_gas, 0), max(s[oil] - residual_oil, 0));
    const Real of_all = flow(cell, hydrocarbons_in_water, s[oil] + s[gas]);
    auto& permeability = cell.relative_permeability;
    permeability[gas] = blend(permeability[gas], of_all * flow(cell, miscible_gas_share, of_gas));
    permeability[oil] = blend(permeability[oil], of_all * flow(cell, miscible_oil_share, of_gas));
  }

  /// Oil and gas each mix with the solvent, and the solvent with both.
  template <class Cell, class Real>
  FLUVIA_FN static void mix_fluids(Cell& cell, Real& solvent_viscosity) {
    const Real& pressure = cell.unknowns[0];
    const Real miscibility = mixing(cell, miscibility_by_pressure, pressure);
    const Real factor = mixing(cell, mixing_by_pressure, pressure);
    const auto omega = [&](Plane plane) -> Real { return factor * cell.load(view(cell).of_cells, plane); };
    const auto mix_into = [&](Real& viscosity, Real& density, const Miscible<Real>& other,
                              const Real& other_share) {
      const Miscible<Real> own = miscible(viscosity, density);
      const Real mobility =
          square(square(effective_fluidity(own, other, other_share, omega(viscosity_omega))));
      viscosity = 1 / (miscibility * mobility + (1 - miscibility) / viscosity);
      density += miscibility * (effective_density(own, other, other_share, omega(density_omega)) - density);
    };

    const Real shielded = mixing(cell, shielded_gas, cell.saturation[water]);
    const Real of_oil = max(cell.saturation[oil] - mixing(cell, shielded_oil, cell.saturation[water]), 0);
    const Real of_gas = max(cell.own_saturation(gas) - shielded, 0);
    const Real of_solvent = max(unknown(cell) - shielded, 0);
    const Miscible<Real> pure_solvent = miscible(solvent_viscosity, property(cell, added_density));
    const Miscible<Real> others =
        fully_mixed(miscible(cell.viscosity[oil], cell.density[oil]),
                    miscible(cell.viscosity[gas], cell.density[gas]), share_of(of_gas, of_oil));
    mix_into(cell.viscosity[oil], cell.density[oil], pure_solvent, share_of(of_solvent, of_oil));
    mix_into(cell.viscosity[gas], cell.density[gas], pure_solvent, share_of(of_solvent, of_gas));
    mix_into(solvent_viscosity, property(cell, added_density), others,
             share_of<Real>(of_oil + of_gas, of_solvent));
  }
};

}  // namespace fluvia::reservoir::solvent
