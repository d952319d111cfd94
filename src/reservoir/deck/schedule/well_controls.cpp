#include <fmt/core.h>

#include <algorithm>

#include "reservoir/deck/schedule/draft.hpp"

namespace fluvia::reservoir {
namespace {

constexpr double default_injection_pressure = 1e5 * units::psi;

/// In the order of `Control`.

Control rate_of(Phase phase) { return static_cast<Control>(phase); }

WellStatus read_status(const Record& record, int item) {
  const int status = record.choice(item, {"OPEN", "STOP", "SHUT", "AUTO"}, 0);
  if (status == 3) record.refuse(item);
  return static_cast<WellStatus>(std::min(status, 2));
}

Phase injected_phase(const ScheduleDraft& draft, const Record& record) {
  const auto phase = static_cast<Phase>(record.choice(2, {"WATER", "OIL", "GAS"}));
  if (!draft.model.phases[phase])
    record.fail(fmt::format("it injects {}, which RUNSPEC does not have", record.word(2)));
  return phase;
}

/// Starts a new set of limits. Under history control the pressure limit of WELTARG stays.
void start_control(WellDraft& well, bool producer, bool history, WellStatus status) {
  const bool keeps_limit = history && well.history && well.producer == producer;
  const std::optional<double> kept = keeps_limit ? well.limits[bottom_hole_pressure] : std::nullopt;
  if (well.producer != producer) {
    well.vfp_table = 0;
    well.artificial_lift = 0;
  }
  well.limits = {};
  well.limits[bottom_hole_pressure] =
      kept.value_or(producer ? units::atmosphere : default_injection_pressure);
  well.producer = producer;
  well.history = history;
  well.has_control = true;
  well.observed_rates = {};
  well.observed_bottom_hole_pressure = well.observed_tubing_head_pressure = 0;
  well.set_status(status);
}

void set_pressure_limits(const ScheduleDraft& draft, const Record& record, int item, WellDraft& well) {
  for (const Control control : {bottom_hole_pressure, tubing_head_pressure}) {
    const std::optional<double> value = draft.limit(record, item++, control);
    if (value.value_or(0) > 0) well.limits[control] = value;
  }
  well.vfp_table = record.integer(item, 0);
}

/// A well that does not flow may leave its control out.
void set_control(const Record& record, int item, const std::vector<std::string>& names, WellDraft& well) {
  if (!record.has(item) && well.status != WellStatus::open) {
    well.control = bottom_hole_pressure;
    return;
  }
  well.control = static_cast<Control>(record.choice(item, names));
  if (well.control == group_share) {
    well.available_to_group = true;
  } else if (!well.limits[well.control]) {
    record.fail(fmt::format("the control is {}, but its target is defaulted", record.word(item)));
  }
}

void read_production(ScheduleDraft& draft, const Record& record) {
  for (WellDraft* well : draft.wells(record)) {
    start_control(*well, true, false, read_status(record, 2));
    int item = 4;
    for (const Control control : {oil_rate, water_rate, gas_rate, liquid_rate, reservoir_rate}) {
      well->limits[control] = draft.limit(record, item++, control);
    }
    set_pressure_limits(draft, record, 9, *well);
    well->artificial_lift = record.number(12, 0);
    set_control(record, 3, control_names, *well);
  }
}

void read_injection(ScheduleDraft& draft, const Record& record) {
  for (WellDraft* well : draft.wells(record)) {
    start_control(*well, false, false, read_status(record, 3));
    well->phase = injected_phase(draft, record);
    const Control rate = rate_of(well->phase);
    well->limits[rate] = draft.limit(record, 5, rate);
    well->limits[reservoir_rate] = draft.limit(record, 6, reservoir_rate);
    set_pressure_limits(draft, record, 7, *well);
    std::vector<std::string> names = control_names;
    for (int other = 0; other <= liquid_rate; ++other) names[other] = other == rate ? "RATE" : "";
    set_control(record, 4, names, *well);
    for (int item = 10; item <= 14; ++item) record.accept(item, 0);
  }
}

void set_history_target(WellDraft& well, Control control) {
  well.control = control;
  const PerPhase<double>& rates = well.observed_rates;
  if (control < liquid_rate) well.limits[control] = rates[control];
  if (control == liquid_rate) well.limits[control] = rates[oil] + rates[water];
  if (control == bottom_hole_pressure && well.observed_bottom_hole_pressure > 0) {
    well.limits[control] = well.observed_bottom_hole_pressure;
  }
}

/// The pressure that was the target is no limit once the control changes.
void start_history(WellDraft& well, bool producer, WellStatus status) {
  if (well.control == bottom_hole_pressure) well.history = false;
  start_control(well, producer, true, status);
}

void read_production_history(ScheduleDraft& draft, const Record& record) {
  const std::vector<std::string> names(control_names.begin(), control_names.begin() + tubing_head_pressure);
  for (WellDraft* well : draft.wells(record)) {
    start_history(*well, true, read_status(record, 2));
    int item = 4;
    for (const Phase phase : {oil, water, gas})
      well->observed_rates[phase] = draft.limit(record, item++, rate_of(phase)).value_or(0);
    if (record.integer(7, 0) > 0) well->vfp_table = record.integer(7);
    well->artificial_lift = record.number(8, well->artificial_lift);
    well->observed_tubing_head_pressure = record.number(9, 0) * draft.unit.pressure;
    well->observed_bottom_hole_pressure = record.number(10, 0) * draft.unit.pressure;
    record.ignore({11, 12});  // Observed wet gas and NGL belong to compositional models.
    const bool may_omit = well->status != WellStatus::open || draft.history_control;
    const auto control =
        static_cast<Control>(record.choice(3, names, may_omit ? std::optional<int>(oil_rate) : std::nullopt));
    set_history_target(*well, draft.history_control.value_or(control));
  }
}

void read_injection_history(ScheduleDraft& draft, const Record& record) {
  for (WellDraft* well : draft.wells(record)) {
    start_history(*well, false, read_status(record, 3));
    well->phase = injected_phase(draft, record);
    well->observed_rates[well->phase] = draft.limit(record, 4, rate_of(well->phase)).value_or(0);
    well->observed_bottom_hole_pressure = record.number(5, 0) * draft.unit.pressure;
    well->observed_tubing_head_pressure = record.number(6, 0) * draft.unit.pressure;
    if (record.integer(7, 0) > 0) well->vfp_table = record.integer(7);
    for (int item = 8; item <= 11; ++item) record.accept(item, 0);
    set_history_target(
        *well, record.choice(12, {"RATE", "BHP"}, 0) == 0 ? rate_of(well->phase) : bottom_hole_pressure);
  }
}

void read_history_control(ScheduleDraft& draft, const Record& record) {
  std::vector<std::string> names(control_names.begin(), control_names.begin() + tubing_head_pressure);
  names.emplace_back("NONE");
  const int choice = record.choice(1, names, tubing_head_pressure);
  draft.history_control =
      choice == tubing_head_pressure ? std::nullopt : std::optional(static_cast<Control>(choice));
  record.accept(2, {"NO"});
}

/// WELTARG sets a limit, WELCNTL also makes it the control, and WTMULT multiplies it.
void read_target(ScheduleDraft& draft, const Record& record) {
  enum { table = group_share, lift, guide };
  std::vector<std::string> names(control_names.begin(), control_names.begin() + group_share);
  names.insert(names.end(), {"VFP", "LIFT", "GUID"});
  const int choice = record.choice(2, names);
  const double value = record.number(3);
  const bool multiplies = record.keyword() == "WTMULT";
  if (multiplies) record.accept(4, 1);
  for (WellDraft* well : draft.wells(record)) {
    if (choice == table) well->vfp_table = record.integer(3);
    if (choice == lift) well->artificial_lift = value * (multiplies ? well->artificial_lift : 1);
    if (choice == guide)
      well->guide_rate =
          value * (multiplies ? well->guide_rate.value_or(0) : draft.unit_of(well->guide_rate_kind));
    if (choice >= table) continue;
    const auto control = static_cast<Control>(choice);
    std::optional<double>& limit = well->limits[control];
    if (multiplies && !limit) record.fail(fmt::format("the well has no limit on {}", names[choice]));
    limit = multiplies ? *limit * value : draft.limit(record, 3, control);
    if (well->history && control < liquid_rate) well->observed_rates[control] = *limit;
    if (record.keyword() == "WELCNTL") well->control = control;
  }
}

void read_well_efficiency(ScheduleDraft& draft, const Record& record) {
  for (WellDraft* well : draft.wells(record)) well->efficiency = read_efficiency(record);
}

void read_well_economics(ScheduleDraft& draft, const Record& record) {
  const units::System& unit = draft.unit;
  const EconomicLimits limits{record.number(2, 0) * unit.liquid_rate(),
                              record.number(3, 0) * unit.gas_rate(),
                              record.number(14, 0) * unit.liquid_rate(),
                              record.number(4, 0),
                              record.number(5, 0) * unit.gas_oil_ratio(),
                              record.number(6, 0) * unit.oil_gas_ratio(),
                              read_workover(record, 7),
                              record.yes(8, false),
                              record.choice(10, {"RATE", "POTN"}, 0) == 1};
  for (const int item : {11, 13, 16}) record.accept(item, 0);
  record.ignore({12, 15});  // The action for item 11, and a limit on temperature.
  if (draft.model.thermal) record.accept(15, 0);
  for (WellDraft* well : draft.wells(record)) well->economic = limits;
}

void read_test(ScheduleDraft& draft, const Record& record) {
  const std::string reasons = record.word(3, "");
  const auto has = [&](char letter) { return reasons.find(letter) != std::string::npos; };
  if (reasons.find_first_not_of("PEGCD") != std::string::npos)
    record.fail("item 3 takes the letters P, E, G, C and D");
  const WellTest test{
      record.number(2, 0) * draft.unit.time, has('P'), has('E'), has('G'), has('C'), record.integer(4, 0)};
  record.accept(5, 0);
  for (WellDraft* well : draft.wells(record))
    well->test = reasons.empty() ? std::nullopt : std::optional(test);
}

void read_group_membership(ScheduleDraft& draft, const Record& record) {
  for (WellDraft* well : draft.wells(record)) {
    well->available_to_group = record.yes(2, true);
    constexpr int injected = bottom_hole_pressure;
    const int kind = record.choice(4, {"WAT", "OIL", "GAS", "LIQ", "RES", "RAT"}, injected);
    well->guide_rate_kind =
        kind == injected ? rate_of(well->has_control && !well->producer ? well->phase : well->preferred_phase)
                         : static_cast<Control>(kind);
    well->guide_rate.reset();
    if (record.number(3, -1) >= 0) well->guide_rate = record.number(3) * draft.unit_of(well->guide_rate_kind);
    well->guide_rate_scale = record.number(5, 1);
  }
}

}  // namespace

Workover read_workover(const Record& record, int item) {
  return static_cast<Workover>(record.choice(item, {"NONE", "CON", "+CON", "WELL"}, 0));
}

double read_efficiency(const Record& record) {
  const double efficiency = record.number(2, 1);
  if (efficiency < 0 || efficiency > 1) record.fail("item 2 must be from 0 to 1");
  record.ignore({3});  // It acts in an extended network, which is refused.
  return efficiency;
}

RecordReaders well_control_readers() {
  return {{"WCONPROD", read_production},
          {"WCONINJE", read_injection},
          {"WCONHIST", read_production_history},
          {"WCONINJH", read_injection_history},
          {"WHISTCTL", read_history_control},
          {"WELTARG", read_target},
          {"WELCNTL", read_target},
          {"WTMULT", read_target},
          {"WEFAC", read_well_efficiency},
          {"WECON", read_well_economics},
          {"WTEST", read_test},
          {"WGRUPCON", read_group_membership}};
}

}  // namespace fluvia::reservoir
