#pragma once

#include "kernel/math.hpp"

// The relative permeability of oil beside both water and gas, from its two-phase curves.

namespace fluvia::reservoir {

/// The mean of the two curves, each taken at the oil saturation, weighted by the mobile water and the gas
/// (Baker 1988). It fades to the plain mean where both vanish.
template <class Real>
FLUVIA_FN Real saturation_weighted_oil(const Real& in_water, const Real& in_gas, const Real& mobile_water,
                                       const Real& gas_saturation) {
  constexpr double trace = 1e-7;
  const Real water_weight = mobile_water + trace;
  const Real gas_weight = gas_saturation + trace;
  return (water_weight * in_water + gas_weight * in_gas) / (water_weight + gas_weight);
}

/// Stone (1970), normalised after Aziz and Settari (1979). `at_connate` is the oil's relative permeability
/// with connate water alone, and the saturations are shares of the range above connate water and residual
/// oil.
template <class Real, class Value, class Exponent>
FLUVIA_FN Real stone1_oil(const Real& in_water, const Real& in_gas, const Value& at_connate,
                          const Real& water_share, const Real& gas_share, const Exponent& exponent) {
  const Real oil_share = 1 - water_share - gas_share;
  const auto mobile = oil_share > 0;
  Real blocking = select(mobile, oil_share / ((1 - water_share) * (1 - gas_share)), 1);
  if (any(exponent != 1)) blocking = pow(blocking, exponent);
  return select(mobile && at_connate > 0, blocking * in_water * in_gas / at_connate, 0);
}

/// Stone (1973), normalised in the same way.
template <class Real, class Value>
FLUVIA_FN Real stone2_oil(const Real& in_water, const Real& in_gas, const Value& at_connate,
                          const Real& water_permeability, const Real& gas_permeability) {
  const Real product =
      (in_water / at_connate + water_permeability) * (in_gas / at_connate + gas_permeability);
  return select(at_connate > 0, max(0, at_connate * (product - water_permeability - gas_permeability)), 0);
}

}  // namespace fluvia::reservoir
