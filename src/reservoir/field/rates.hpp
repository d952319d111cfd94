#pragma once

#include "reservoir/model/schedule.hpp"

namespace fluvia::reservoir {

/// Surface volumes per second, in a well's own direction.
using Rates = PerPhase<double>;

inline double sum_of(const Rates& rates) { return rates[water] + rates[oil] + rates[gas]; }

/// What each surface rate counts towards a rate limit. `voidage` holds the weights of the reservoir rate.
inline Rates weights_of(Control kind, const Rates& voidage) {
  if (kind == reservoir_rate) return voidage;
  const auto counts = [&](Control own) {
    return kind == own || (kind == liquid_rate && own != gas_rate) ? 1.0 : 0.0;
  };
  return {counts(water_rate), counts(oil_rate), counts(gas_rate)};
}

inline double rate_of(Control kind, const Rates& rates, const Rates& voidage = {}) {
  const Rates weights = weights_of(kind, voidage);
  return weights[water] * rates[water] + weights[oil] * rates[oil] + weights[gas] * rates[gas];
}

inline constexpr std::array<Control, 5> rate_controls = {water_rate, oil_rate, gas_rate, liquid_rate,
                                                         reservoir_rate};

/// Calls `f(group)` for a group and each of its ancestors.
template <class F>
void for_each_ancestor(const FieldState& field, int group, F&& f) {
  for (; group >= 0; group = field.groups[group]->parent) f(group);
}

/// The share of the time that a group and all its ancestors operate.
inline double uptime(const FieldState& field, int group) {
  double share = 1;
  for_each_ancestor(field, group, [&](int g) { share *= field.groups[g]->efficiency; });
  return share;
}

}  // namespace fluvia::reservoir
