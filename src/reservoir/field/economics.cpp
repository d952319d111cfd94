#include "reservoir/field/economics.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fluvia::reservoir {
namespace {

struct Ratio {
  Control above;
  Control below;
  const char* name;

  double operator()(const Rates& rates) const {
    const double unwanted = rate_of(above, rates);
    return unwanted > 0 ? unwanted / std::max(rate_of(below, rates), 1e-30) : 0;
  }
};

const char* rate_below_limit(const EconomicLimits& limits, const Rates& rates) {
  if (limits.min_oil_rate > 0 && rates[oil] < limits.min_oil_rate) return "oil rate";
  if (limits.min_gas_rate > 0 && rates[gas] < limits.min_gas_rate) return "gas rate";
  return limits.min_liquid_rate > 0 && rate_of(liquid_rate, rates) < limits.min_liquid_rate ? "liquid rate"
                                                                                            : nullptr;
}

std::array<std::pair<Ratio, double>, 3> ratio_limits(const EconomicLimits& limits) {
  return {{{{water_rate, liquid_rate, "water cut"}, limits.max_water_cut},
           {{gas_rate, oil_rate, "gas-oil ratio"}, limits.max_gas_oil_ratio},
           {{water_rate, gas_rate, "water-gas ratio"}, limits.max_water_gas_ratio}}};
}

std::optional<Ratio> worst_ratio(const EconomicLimits& limits, const Rates& rates) {
  std::optional<Ratio> worst;
  double excess = 1;
  for (const auto& [ratio, limit] : ratio_limits(limits)) {
    if (limit <= 0 || ratio(rates) <= excess * limit) continue;
    excess = ratio(rates) / limit;
    worst = ratio;
  }
  return worst;
}

/// `sizes` are held to the least rates, and `rates` to the greatest ratios.
double strain_of(const EconomicLimits& limits, const Rates& sizes, const Rates& rates) {
  double strain = -unlimited;
  for (const auto& [kind, least] :
       {std::pair{oil_rate, limits.min_oil_rate}, std::pair{gas_rate, limits.min_gas_rate},
        std::pair{liquid_rate, limits.min_liquid_rate}}) {
    if (least > 0) strain = std::max(strain, 2 - rate_of(kind, sizes) / least);
  }
  for (const auto& [ratio, limit] : ratio_limits(limits)) {
    if (limit > 0 && limits.workover != Workover::none) strain = std::max(strain, ratio(rates) / limit);
  }
  return std::isinf(strain) ? 0 : strain;
}

bool closes_for_sales(const Group& group) {
  return group.gas_sales && (group.gas_sales->end_run || group.gas_sales->workover != Workover::none);
}

/// A group's rate of this kind over the limit at which it works a well over; 0 if there is none.
double overproduction(const GroupProduction& production, Control kind, const Flows& flows) {
  if (production.cut_rate || production.control == kind || production.workover == Workover::none) return 0;
  const double rate = kind == reservoir_rate ? sum_of(flows.reservoir) : rate_of(kind, flows.surface);
  return rate / std::max(production.limits[kind].value_or(unlimited), 1e-30);
}

/// A group's gas sales over the limit at which it closes something; 0 if there is none.
double oversale(const Group& group, const GroupResult& result) {
  if (!closes_for_sales(group)) return 0;
  return result.sold().rate / std::max(group.gas_sales->greatest, 1e-30);
}

bool produces(const Economics& state, int index) {
  const Well* well = state.field.wells[index].get();
  return well != nullptr && well->producer && !well->history &&
         state.wells[index].status == WellStatus::open &&
         state.closures.status(index, *well) == WellStatus::open;
}

/// An injector's rate over its economic limit; infinite if there is none.
double injection_margin(const Economics& state, int index) {
  const Well* well = state.field.wells[index].get();
  if (well == nullptr || well->producer || well->history || well->injection_limit.min_rate <= 0 ||
      state.wells[index].status != WellStatus::open ||
      state.closures.status(index, *well) != WellStatus::open)
    return unlimited;
  const WellResult& now = state.wells[index];
  const Rates& rates = well->injection_limit.on_potential ? now.potential : now.injected.rate.surface;
  const double unit = unit_of(state.model.reporting.units, rate_control(well->phase));
  return rates[well->phase] / (well->injection_limit.min_rate * unit);
}

void work_over(const Economics& state, int index, Workover kind, const Ratio& ratio, Closures::Reason reason,
               const std::string& why) {
  const Well& well = *state.field.wells[index];
  if (kind == Workover::well) return state.closures.close(index, reason, state.time, why);
  std::map<int, Rates> completions;
  for (const Connection* connection : state.closures.open_connections(index, well)) {
    const Rates& rates =
        state.wells[index]
            .connections[state.layout.slot_of(index, *connection) - state.layout.first_slot(index)]
            .rate;
    for (int phase = 0; phase < phase_count; ++phase)
      completions[connection->completion][phase] += rates[phase];
  }
  const auto worst = std::ranges::max_element(
      completions, {}, [&](const auto& completion) { return ratio(completion.second); });
  state.closures.work_over(index, well, worst->first, kind == Workover::connection_and_below, state.time,
                           why);
}

std::vector<int> producers_below(const Economics& state, int group) {
  std::vector<int> producers;
  for (int w = 0; w < std::ssize(state.wells); ++w) {
    if (!produces(state, w)) continue;
    for_each_ancestor(state.field, state.field.wells[w]->group, [&](int ancestor) {
      if (ancestor == group) producers.push_back(w);
    });
  }
  return producers;
}

void work_over_worst(const Economics& state, int group, Workover kind, const Ratio& ratio,
                     const std::string& why) {
  const std::vector<int> producers = producers_below(state, group);
  if (producers.empty() || kind == Workover::none) return;
  const int worst =
      std::ranges::max(producers, {}, [&](int w) { return ratio(state.wells[w].produced.rate.surface); });
  work_over(state, worst, kind, ratio, Closures::group, why);
}

}  // namespace

bool has_economic_limits(const FieldState& field) {
  const auto acts = [](const EconomicLimits& limits) {
    return limits.min_oil_rate > 0 || limits.min_gas_rate > 0 || limits.min_liquid_rate > 0 ||
           limits.workover != Workover::none;
  };
  return std::ranges::any_of(field.wells,
                             [&](const auto& well) {
                               return well && (acts(well->economic) || well->injection_limit.min_rate > 0);
                             }) ||
         std::ranges::any_of(field.groups, [&](const auto& group) {
           return group && (acts(group->economic) || group->production.workover != Workover::none ||
                            closes_for_sales(*group));
         });
}

double Economics::well_strain(int index) const {
  if (const double margin = injection_margin(*this, index); margin < unlimited) return 2 - margin;
  if (!produces(*this, index)) return 0;
  const EconomicLimits& limits = field.wells[index]->economic;
  const Rates& rates = wells[index].produced.rate.surface;
  return strain_of(limits, limits.on_potentials ? wells[index].potential : rates, rates);
}

double Economics::group_strain(int index, const GroupResult& result) const {
  if (!field.groups[index] || producers_below(*this, index).empty()) return 0;
  const Group& group = *field.groups[index];
  const Flows& flows = result.produced.rate;
  double strain = strain_of(group.economic, flows.surface, flows.surface);
  for (const Control kind : rate_controls) {
    if (const double excess = overproduction(group.production, kind, flows); excess > 0)
      strain = std::max(strain, excess);
  }
  return closes_for_sales(group) ? std::max(strain, oversale(group, result)) : strain;
}

bool Economics::check_well(int index) const {
  if (injection_margin(*this, index) < 1)
    closures.close(index, Closures::economic, time, "its injection rate is below the economic limit");
  if (!produces(*this, index)) return false;
  const Well& well = *field.wells[index];
  const EconomicLimits& limits = well.economic;
  const Rates& rates = wells[index].produced.rate.surface;
  if (const char* rate = rate_below_limit(limits, limits.on_potentials ? wells[index].potential : rates)) {
    closures.close(index, Closures::economic, time,
                   std::string("its ") + rate + " is below the economic limit");
  } else if (const auto ratio = worst_ratio(limits, rates); ratio && limits.workover != Workover::none) {
    work_over(*this, index, limits.workover, *ratio, Closures::economic,
              std::string("its ") + ratio->name + " is above the economic limit");
  }
  return limits.end_run && closures.status(index, well) != WellStatus::open;
}

bool Economics::check_group(int index, const GroupResult& result) const {
  const Group& group = *field.groups[index];
  const Flows& flows = result.produced.rate;
  const std::string of_group = " of group " + model.schedule.group_names[index];
  for (const Control kind : rate_controls) {
    const GroupProduction& production = group.production;
    if (overproduction(production, kind, flows) <= 1) continue;
    const Ratio ratio{kind == reservoir_rate ? liquid_rate : kind, kind == oil_rate ? liquid_rate : oil_rate,
                      ""};
    work_over_worst(*this, index, production.workover, ratio, "a rate" + of_group + " is above its limit");
  }
  if (oversale(group, result) > 1) {
    if (group.gas_sales->end_run) return true;
    work_over_worst(*this, index, group.gas_sales->workover, {gas_rate, oil_rate, ""},
                    "the gas sales" + of_group + " are above their limit");
  }
  if (const char* rate = rate_below_limit(group.economic, flows.surface)) {
    const std::vector<int> producers = producers_below(*this, index);
    for (const int w : producers) {
      closures.close(w, Closures::group, time,
                     std::string("the ") + rate + of_group + " is below the economic limit");
    }
    return group.economic.end_run && !producers.empty();
  }
  const auto ratio = worst_ratio(group.economic, flows.surface);
  if (!ratio) return false;
  work_over_worst(*this, index, group.economic.workover, *ratio,
                  std::string("the ") + ratio->name + of_group + " is above the economic limit");
  return group.economic.end_run && producers_below(*this, index).empty();
}

}  // namespace fluvia::reservoir
