#pragma once

#include "flood/input/structures.hpp"

// The hydraulics of one barrel, after FHWA's Hydraulic Design of Highway Culverts (HDS-5, 2012). Water flows
// from the first invert to the second.

namespace fluvia::flood {

/// The headwater level at which the inlet alone passes a discharge: equations A.1 and A.3.
double inlet_control_level(const Barrel& barrel, double discharge, double gravity);

/// The headwater level that the losses of the whole barrel call for: equations 3.5 and 3.6. Under a
/// `headwater` below the top of the inlet, the barrel is part full.
double outlet_control_level(const Barrel& barrel, double discharge, double headwater, double tailwater,
                            double gravity);

struct CulvertState {
  double headwater;
  double tailwater;
  double discharge;  ///< In the last step.
  double inertia;    ///< The head that changes the discharge by 1 m³/s in this step.
};

/// The discharge that both controls allow, which is never negative.
double culvert_discharge(const Barrel& barrel, const CulvertState& state, double gravity);

/// Of the whole barrel.
double flow_area(const Barrel& barrel);

}  // namespace fluvia::flood
