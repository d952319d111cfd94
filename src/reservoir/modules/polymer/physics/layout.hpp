#pragma once

// Where polymer keeps its numbers.

namespace fluvia::reservoir::polymer {

/// In `ModuleView::tables`, along the concentration: by PVT region, and by saturation region.
enum Table : int { thickening_table, adsorption_table };

/// In `ModuleView::of_regions`, for each saturation region.
enum Rock : int { dead_pore_space, residual_resistance, rock_density, desorbs, max_adsorption, rock_size };

/// The planes of `ModuleView::of_cells`. The first is Todd and Longstaff's ω.
enum Plane : int { mixing_plane, greatest_concentration_plane };

/// Of a cell. A thickening is a factor on the water's viscosity.
enum CellProperty : int {
  adsorbed,          ///< Per mass of rock.
  mixed_thickening,  ///< Where the polymer is fully mixed.
  water_thickening,  ///< What the water feels.
  own_thickening,    ///< What the polymer feels.
  cell_property_count
};

/// What shear on a face needs of the cell upstream.
enum FlowProperty : int {
  flow_thickening,
  flow_carried_thickening,  ///< At the concentration that moves.
  flow_mobile_water,
  flow_water_mobility,
  flow_property_count
};

/// What a connection needs of its cell.
enum SandfaceProperty : int {
  sandface_water_mobility,
  sandface_full_mixing,  ///< The factor on that if the polymer were fully mixed.
  sandface_thickening,
  sandface_mobile_water,
  sandface_property_count
};

}  // namespace fluvia::reservoir::polymer
