#include <fmt/core.h>

#include "reservoir/deck/schedule/draft.hpp"

namespace fluvia::reservoir {
namespace {

void read_tree(ScheduleDraft& draft, const Record& record) {
  const int child = draft.define_group(record, 1);
  const int parent = draft.define_group(record, 2);
  for (int above = parent; above >= 0; above = draft.group(above).parent) {
    if (above == child)
      record.fail(fmt::format("{} would lie below itself", draft.model.schedule.group_names[child]));
  }
  draft.group(child).parent = parent;
}

void read_group_production(ScheduleDraft& draft, const Record& record) {
  GroupProduction production;
  const int mode = record.choice(2, {"WRAT", "ORAT", "GRAT", "LRAT", "RESV", "NONE", "FLD"}, 5);
  if (mode != 5) production.control = mode == 6 ? group_share : static_cast<Control>(mode);
  int item = 3;
  for (const Control control : {oil_rate, water_rate, gas_rate, liquid_rate})
    production.limits[control] = draft.limit(record, item++, control);
  production.limits[reservoir_rate] = draft.limit(record, 14, reservoir_rate);
  if (mode < 5 && !production.limits[mode])
    record.fail(fmt::format("the control is {}, but its target is defaulted", record.word(2)));
  const std::string action = record.word(7, "NONE");
  production.cut_rate = action == "RATE";
  if (!production.cut_rate) production.workover = read_workover(record, 7);
  for (item = 11; item <= 13; ++item) record.accept(item, {action});
  production.responds_to_parent = record.yes(8, true);

  const int kind = record.choice(10, {"WAT", "OIL", "GAS", "LIQ", "RES", "FORM", "POTN", "INJV", "COMB"}, 6);
  production.guide_rate_from_formula = kind == 5;
  record.ignore({9});  // It counts only with a phase.
  if (kind > 6) record.refuse(10);
  if (kind < 5 && record.number(9, 0) > 0) {
    production.guide_rate_kind = static_cast<Control>(kind);
    production.guide_rate = draft.limit(record, 9, production.guide_rate_kind);
  }
  for (Group* group : draft.groups(record)) group->production = production;
}

void read_group_injection(ScheduleDraft& draft, const Record& record) {
  const auto phase = static_cast<Phase>(record.choice(2, {"WATER", "OIL", "GAS"}));
  const auto rate = static_cast<Control>(phase);
  const int mode = record.choice(3, {"RATE", "RESV", "REIN", "VREP", "NONE", "FLD"}, 4);
  if (mode < 4 && !record.has(4 + mode))
    record.fail(fmt::format("the control is {}, but its target is defaulted", record.word(3)));
  const auto fraction = [&](int item) {
    return record.has(item) ? std::optional(record.number(item)) : std::nullopt;
  };
  GroupInjection injection;
  injection.surface_rate = draft.limit(record, 4, rate);
  injection.reservoir_rate = draft.limit(record, 5, reservoir_rate);
  injection.reinjection_fraction = fraction(6);
  injection.voidage_fraction = fraction(7);
  injection.active = record.has(4) || record.has(5) || record.has(6) || record.has(7);
  injection.responds_to_parent = record.yes(8, true);
  record.accept(10, {"RATE"});
  if (record.number(9, 0) > 0) injection.guide_rate = draft.limit(record, 9, rate);
  if (record.has(11)) injection.reinjection_group = draft.find_group(record, 11);
  if (record.has(12)) injection.voidage_group = draft.find_group(record, 12);
  for (Group* group : draft.groups(record)) group->injection[phase] = injection;
}

void read_group_efficiency(ScheduleDraft& draft, const Record& record) {
  for (Group* group : draft.groups(record)) group->efficiency = read_efficiency(record);
}

void read_economics(ScheduleDraft& draft, const Record& record) {
  const units::System& unit = draft.unit;
  const EconomicLimits limits{record.number(2, 0) * unit.liquid_rate(),
                              record.number(3, 0) * unit.gas_rate(),
                              0,
                              record.number(4, 0),
                              record.number(5, 0) * unit.gas_oil_ratio(),
                              record.number(6, 0) * unit.oil_gas_ratio(),
                              read_workover(record, 7),
                              record.yes(8, false),
                              false};
  record.accept(9, 0);
  for (Group* group : draft.groups(record)) group->economic = limits;
}

void read_guide_rate_formula(ScheduleDraft& draft, const Record& record) {
  GuideRateFormula formula;
  formula.interval = record.number(1, 0) * draft.unit.time;
  const int kind = record.choice(2, {"NONE", "OIL", "GAS", "LIQ", "RES", "COMB"}, 0);
  if (kind == 5) record.refuse(2);
  formula.kind = kind == 5 ? oil_rate : static_cast<Control>(kind);
  for (int at = 0; at < 6; ++at) formula.coefficients[at] = record.number(3 + at, 0);
  formula.may_increase = record.yes(9, true);
  formula.damping = record.number(10, 1);
  record.accept(11, {"NO"});
  if (record.number(12, 0) > 1e-6) record.refuse(12);
  draft.period.guide_rate_formula = kind == 0 ? std::nullopt : std::optional(formula);
}

}  // namespace

RecordReaders group_readers() {
  return {{"GRUPTREE", read_tree},
          {"GCONPROD", read_group_production},
          {"GCONINJE", read_group_injection},
          {"GEFAC", read_group_efficiency},
          {"GECON", read_economics},
          {"GUIDERAT", read_guide_rate_formula}};
}

}  // namespace fluvia::reservoir
