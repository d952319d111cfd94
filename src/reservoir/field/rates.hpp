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

/// The limit of this kind to which a group cuts its wells.
inline std::optional<double> production_target(const GroupProduction& production, Control kind) {
  return production.control == kind || production.cut_rate ? production.limits[kind] : std::nullopt;
}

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

/// The gas that a group consumes and imports with its subgroups, averaged over time.
struct GasAccount {
  double consumed = 0;
  double imported = 0;
};

/// One for each group. `produced(group)` is its rate of gas, averaged over time.
template <class Produced>
std::vector<GasAccount> gas_accounts(const FieldState& field, const Produced& produced) {
  std::vector<GasAccount> accounts(field.groups.size());
  for (int group = 0; group < std::ssize(accounts); ++group) {
    if (!field.groups[group]) continue;
    const GasUse& use = field.groups[group]->gas_use;
    const double share = uptime(field, group);
    const double burnt = use.consumed_share > 0 ? use.consumed_share * produced(group) : 0;
    for_each_ancestor(field, group, [&](int above) {
      accounts[above].consumed += share * use.consumed_rate + burnt;
      accounts[above].imported += share * use.imported_rate;
    });
  }
  return accounts;
}

}  // namespace fluvia::reservoir
