#pragma once

#include "reservoir/modules/polymer/physics/laws.hpp"
#include "reservoir/modules/polymer/physics/layout.hpp"
#include "reservoir/physics/module_terms.hpp"

namespace fluvia::reservoir::polymer {

/// What polymer adds to cells, faces and wells.
template <int module_slot, bool shears>
struct Terms : ModuleTerms<module_slot> {
  using Base = ModuleTerms<module_slot>;
  using Base::property, Base::rock_region, Base::slot, Base::unknown, Base::view;

  // The steps of the property graph.

  template <class Cell>
  FLUVIA_FN static void solution(Cell& cell) {
    const auto& concentration = unknown(cell);
    const auto kept = select(rock(cell, desorbs) > 0, 0.0, cell.load(cell.cells.memory.of_modules[slot]));
    property(cell, adsorbed) =
        max(view(cell).tables[adsorption_table].at(rock_region(cell), concentration)[0], kept);

    const auto omega = cell.load(view(cell).of_cells, mixing_plane);
    const auto greatest = cell.load(view(cell).of_cells, greatest_concentration_plane);
    const auto mixed = thickening_at(cell, concentration);
    const auto of_water = partly_mixed_water(mixed, omega);
    const auto of_solution = partly_mixed_solution(of_water, thickening_at(cell, greatest), omega);
    property(cell, mixed_thickening) = mixed;
    property(cell, own_thickening) = of_solution;
    property(cell, water_thickening) = effective_thickening(of_water, of_solution, concentration / greatest);
  }

  /// The water is slowed by the polymer in it, and by what has stuck to the rock.
  template <class Cell>
  FLUVIA_FN static void slow_water(Cell& cell) {
    cell.mobility[water] /= property(cell, water_thickening) *
                            permeability_reduction(rock(cell, residual_resistance), property(cell, adsorbed),
                                                   rock(cell, max_adsorption));
  }

  /// The content is what moves with a volume of water.
  template <class Cell>
  FLUVIA_FN static void amounts(Cell& cell) {
    constexpr int c = Base::template component<Cell>();
    constexpr double trace_of_water = 1e-9;  // It keeps the equation regular in a dry cell.
    const double scale = view(cell).amount_scale;
    const auto dissolved = scale * cell.shrinkage[water] * cell.unknowns[c];
    cell.content[water][c] = dissolved * property(cell, water_thickening) / property(cell, own_thickening);
    cell.concentration[c] =
        dissolved * (cell.saturation[water] + trace_of_water) * (1 - rock(cell, dead_pore_space)) +
        scale * cell.load(cell.cells.rock_volume) * rock(cell, rock_density) * property(cell, adsorbed) /
            cell.pore_volume;
  }

  // What kernels ask of every module.

  template <class Cell, class Real>
  FLUVIA_FN static Real updated(const Cell& cell, const Real& change) {
    const Real greatest = cell.load(view(cell).of_cells, greatest_concentration_plane);
    return clamp(unknown(cell) + clamp(change, -0.5 * greatest, 0.5 * greatest), 0, 1.01 * greatest);
  }

  template <class Cell, class Keep>
  FLUVIA_FN static void remember(const Cell& cell, const Keep& keep) {
    keep(0, property(cell, adsorbed));
  }

  template <class Cell, class Keep>
  FLUVIA_FN static void describe_flow(const Cell& cell, const Keep& keep) {
    if constexpr (shears) {
      const auto carried = unknown(cell) * property(cell, water_thickening) / property(cell, own_thickening);
      keep(flow_thickening, property(cell, mixed_thickening));
      keep(flow_carried_thickening, thickening_at(cell, carried));
      keep(flow_mobile_water, mobile_water(cell));
      keep(flow_water_mobility, cell.mobility[water]);
    }
  }

  template <class Face, class Real>
  FLUVIA_FN static void change_drives(const Face& face, Real& water_drive, Real& own_drive) {
    if constexpr (shears) {
      constexpr double tiny_area = 1e-30;
      const Real flow_rate = abs(water_drive) * face.upstream(flow_water_mobility);
      const Real flow_area = face.pore_area() * face.upstream(flow_mobile_water);
      const Real speed = flow_rate / max(flow_area, tiny_area);
      water_drive /= shear_factor(face.constants(), face.upstream(flow_thickening), speed);
      own_drive /= shear_factor(face.constants(), face.upstream(flow_carried_thickening), speed);
    }
  }

  template <class Cell, class Keep>
  FLUVIA_FN static void describe_sandface(const Cell& cell, const Keep& keep) {
    keep(sandface_water_mobility, cell.mobility[water]);
    keep(sandface_full_mixing, property(cell, water_thickening) / property(cell, mixed_thickening));
    keep(sandface_thickening, property(cell, mixed_thickening));
    keep(sandface_mobile_water, mobile_water(cell));
  }

  /// Polymer is fully mixed around an injector, and sheared around any well that moves some.
  template <class Connection, class Real, int B>
  FLUVIA_FN static void change_sandface(const Connection& connection, const Real& drive,
                                        Sandface<Real, B>& face) {
    const Real mobility = connection.number(sandface_water_mobility);
    Real factor = connection.of_injector ? connection.number(sandface_full_mixing) : Real(1);
    if (shears && (!connection.of_injector || connection.injected_share > 0)) {
      const Real moving = drive < 0 ? face.total_mobility + (factor - 1) * mobility : factor * mobility;
      const Real speed =
          abs(drive) * moving / (connection.pore_area * connection.number(sandface_mobile_water));
      factor /= shear_factor(connection.constants, connection.number(sandface_thickening), speed);
    }
    face.total_mobility += (factor - 1) * mobility;
    face.component_mobility[0] *= factor;
    face.component_mobility[connection.component] *= factor;
  }

 private:
  template <class Cell>
  FLUVIA_FN static auto rock(const Cell& cell, Rock which) {
    return gather(view(cell).of_regions, rock_region(cell) * rock_size + which);
  }

  template <class Cell, class Real>
  FLUVIA_FN static auto thickening_at(const Cell& cell, const Real& concentration) {
    return view(cell).tables[thickening_table].at(cell.fluid().region, concentration)[0];
  }

  template <class Cell>
  FLUVIA_FN static auto mobile_water(const Cell& cell) {
    return max(cell.saturation[water] - cell.template curves<drainage>().end_point(swcr), 1e-12);
  }
};

}  // namespace fluvia::reservoir::polymer
