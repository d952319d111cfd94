#pragma once

#include "reservoir/modules/polymer/physics/terms.hpp"

namespace fluvia::reservoir::polymer {

/// The planes of `ModuleView::of_cells`: the items of PLYVMH.
enum WeightPlane : int { weight_factor_plane, weight_exponent_plane, linear_plane, quadratic_plane };

/// The one number in `ModuleView::of_regions`.
inline constexpr int greatest_weight = 0;

/// The mean molecular weight of the polymer in the slot before, in MDa. What is conserved is its product with
/// the polymer's mass.
template <int module_slot>
struct WeightTerms : ModuleTerms<module_slot> {
  using Base = ModuleTerms<module_slot>;
  using Base::unknown, Base::view;
  using Polymer = Terms<module_slot - 1, false>;

  /// The intrinsic viscosity is Mark and Houwink's, of the weight in kDa, and the thickening is Huggins's.
  template <class Cell>
  FLUVIA_FN static void thicken(Cell& cell) {
    constexpr double least_weight = 1e-3;  // The power has no slope at zero.
    const auto constant = [&](WeightPlane plane) { return cell.load(view(cell).of_cells, plane); };
    const auto intrinsic = constant(weight_factor_plane) * exp(constant(weight_exponent_plane) *
                                                               log(1000 * max(unknown(cell), least_weight)));
    const auto overlap = intrinsic * Polymer::unknown(cell);
    const auto thickening = 1 + constant(linear_plane) * overlap * (1 + constant(quadratic_plane) * overlap);
    Polymer::property(cell, mixed_thickening) = thickening;
    Polymer::property(cell, water_thickening) = thickening;
    Polymer::property(cell, own_thickening) = thickening;
  }

  template <class Cell>
  FLUVIA_FN static void amounts(Cell& cell) {
    constexpr int c = Base::template component<Cell>();
    constexpr double trace_of_polymer = 1e-6;  // It keeps the equation regular where there is none.
    const auto share = unknown(cell) / view(cell).of_regions[greatest_weight];
    cell.content[water][c] = share * cell.content[water][c - 1];
    cell.concentration[c] = share * (cell.concentration[c - 1] + trace_of_polymer);
  }

  template <class Cell, class Real>
  FLUVIA_FN static Real updated(const Cell& cell, const Real& change) {
    return clamp(unknown(cell) + change, 0, 1.01 * view(cell).of_regions[greatest_weight]);
  }
};

}  // namespace fluvia::reservoir::polymer
