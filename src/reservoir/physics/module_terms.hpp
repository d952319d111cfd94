#pragma once

#include "reservoir/physics/rock_properties.hpp"
#include "reservoir/physics/well_flow.hpp"

namespace fluvia::reservoir {

/// All that kernels ask of a module, for one that changes none of it. A module's terms derive from this, and
/// hide what they change.
template <int module_slot>
struct ModuleTerms {
  static constexpr int slot = module_slot;

  /// Its unknown after a change that Newton's method proposes.
  template <class Cell, class Real>
  FLUVIA_FN static Real updated(const Cell& cell, const Real& change) {
    return max(unknown(cell) + change, 0);
  }

  // These three call `keep(k, value)` for each of its numbers in a `ModuleRoom`.
  template <class Cell, class Keep>
  FLUVIA_FN static void remember(const Cell&, const Keep&) {}
  template <class Cell, class Keep>
  FLUVIA_FN static void describe_flow(const Cell&, const Keep&) {}
  template <class Cell, class Keep>
  FLUVIA_FN static void describe_sandface(const Cell&, const Keep&) {}

  /// Takes the drive of its carrier through a face, and its own.
  template <class Face, class Real>
  FLUVIA_FN static void change_drives(const Face&, Real&, Real&) {}
  template <class Connection, class Real, int B>
  FLUVIA_FN static void change_sandface(const Connection&, const Real&, Sandface<Real, B>&) {}

  // For the modules' own use.

  template <class Cell>
  FLUVIA_FN static constexpr int component() {
    return Cell::Spec::features().module_component(slot);
  }

  template <class Cell>
  FLUVIA_FN static const typename Cell::Real& unknown(const Cell& cell) {
    return cell.unknowns[component<Cell>()];
  }

  template <class Cell>
  FLUVIA_FN static const ModuleView& view(const Cell& cell) {
    return cell.cells.modules[slot];
  }

  template <class Cell>
  FLUVIA_FN static auto& property(Cell& cell, int which) {
    constexpr int first = Cell::Spec::features().numbers_before(slot, module_properties);
    return cell.of_modules[first + which];
  }

  template <class Cell>
  FLUVIA_FN static auto rock_region(const Cell& cell) {
    return cell.template region<Cell::Spec::features().single_saturation_region>(
        cell.cells.saturation_region[drainage]);
  }
};

}  // namespace fluvia::reservoir
