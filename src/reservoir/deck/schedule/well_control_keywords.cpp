#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::reservoir {
namespace {

using ControlWords = std::vector<std::pair<std::string, std::optional<Control>>>;

/// The controls up to `last`, by their names.
ControlWords controls_up_to(Control last) {
  ControlWords meanings;
  for (int control = 0; control <= last; ++control)
    meanings.emplace_back(control_names[control], static_cast<Control>(control));
  return meanings;
}

void read_well_limit(const NamedRecord& record, std::string_view name, Control control, SetControl& command) {
  command.limits[control] = read_limit(record, name, control, command.bound);
}

/// A pressure of zero is no limit.
void read_pressure_limits(const NamedRecord& record, SetControl& command) {
  read_well_limit(record, "bhp", bottom_hole_pressure, command);
  read_well_limit(record, "thp", tubing_head_pressure, command);
  for (const Control control : {bottom_hole_pressure, tubing_head_pressure}) {
    if (command.limits[control] == 0) command.limits[control].reset();
  }
  command.vfp_table = record.integer("vfp_table");
}

Command read_production(const NamedRecord& record, const ReadContext&) {
  SetControl command{.wells = record.wells(),
                     .status = read_status(record),
                     .control = record.choice("control", controls_up_to(group_share), std::nullopt)};
  command.artificial_lift = read_limit(record, "artificial_lift", bound_lift, command.bound).value_or(0);
  read_well_limit(record, "oil_rate", oil_rate, command);
  read_well_limit(record, "water_rate", water_rate, command);
  read_well_limit(record, "gas_rate", gas_rate, command);
  read_well_limit(record, "liquid_rate", liquid_rate, command);
  read_well_limit(record, "reservoir_rate", reservoir_rate, command);
  read_pressure_limits(record, command);
  return command;
}

Command read_injection(const NamedRecord& record, const ReadContext& context) {
  const Phase phase = read_phase(record, "phase");
  const ControlWords controls{{"RATE", rate_control(phase)}, {"MASS", rate_control(phase)},
                              {"RESV", reservoir_rate},      {"BHP", bottom_hole_pressure},
                              {"THP", tubing_head_pressure}, {"GRUP", group_share}};
  SetControl command{.wells = record.wells(),
                     .injected = phase,
                     .status = read_status(record),
                     .control = record.choice("control", controls, std::nullopt)};
  const Control own = rate_control(phase);
  read_well_limit(record, "rate", own, command);
  if (command.limits[own]) *command.limits[own] *= unit_of_injection(record, context, phase, command.bound);
  read_well_limit(record, "reservoir_rate", reservoir_rate, command);
  read_pressure_limits(record, command);
  return command;
}

/// What WCONHIST and WCONINJH share.
SetHistory read_observations(const NamedRecord& record) {
  SetHistory command{.wells = record.wells(),
                     .status = read_status(record),
                     .bottom_hole_pressure = record.number("bhp"),
                     .tubing_head_pressure = record.number("thp")};
  if (record.integer("vfp_table") > 0) command.vfp_table = record.integer("vfp_table");
  return command;
}

Command read_production_history(const NamedRecord& record, const ReadContext&) {
  SetHistory command = read_observations(record);
  command.control = record.choice("control", controls_up_to(bottom_hole_pressure), std::nullopt);
  command.rates[oil] = record.non_negative("oil_rate");
  command.rates[water] = record.non_negative("water_rate");
  command.rates[gas] = record.non_negative("gas_rate");
  command.artificial_lift = record.given("artificial_lift");
  return command;
}

Command read_injection_history(const NamedRecord& record, const ReadContext& context) {
  const Phase phase = read_phase(record, "phase");
  SetHistory command = read_observations(record);
  command.injected = phase;
  command.control = record.choice<Control>(
      "control", {{"RATE", rate_control(phase)}, {"BHP", bottom_hole_pressure}}, rate_control(phase));
  command.rates[phase] =
      record.limit("rate").value_or(0) * unit_of(context.source.units, rate_control(phase));
  return command;
}

Command read_history_control(const NamedRecord& record, const ReadContext&) {
  ControlWords controls = controls_up_to(bottom_hole_pressure);
  controls.emplace_back("NONE", std::nullopt);
  return SetHistoryControl{record.choice("control", controls, std::nullopt)};
}

/// WELTARG sets a limit, WELCNTL also makes it the control, and WTMULT multiplies it.
Command read_target(const NamedRecord& record, const ReadContext& context) {
  enum Other { table = group_share, lift, guide };
  std::vector<std::string> names(control_names.begin(), control_names.begin() + group_share);
  names.insert(names.end(), {"VFP", "LIFT", "GUID"});
  const int target = record.record().choice(record.position("target"), names);
  const std::string wells = record.wells();
  const bool is_factor = context.keyword.name == "WTMULT";
  if (target == table) return SetLiftTable{.wells = wells, .table = record.integer("value")};
  if (target == lift)
    return SetArtificialLift{.wells = wells, .value = record.number("value"), .is_factor = is_factor};
  if (target == guide)
    return SetGuideRate{.wells = wells, .value = record.number("value"), .is_factor = is_factor};

  const auto control = static_cast<Control>(target);
  if (is_factor)
    return ScaleTarget{.wells = wells, .control = control, .factor = record.non_negative("value")};
  BoundTargets bound;
  const double value =
      record.has("value") ? *read_limit(record, "value", control, bound) : record.number("value");
  if (value >= no_limit_in_deck && control != bottom_hole_pressure && context.keyword.name == "WELTARG")
    return SetLimit{.wells = wells, .control = control};
  return SetLimit{.wells = wells,
                  .control = control,
                  .value = value * unit_of(context.source.units, control),
                  .takes_control = context.keyword.name == "WELCNTL",
                  .bound = bound};
}

Command read_well_efficiency(const NamedRecord& record, const ReadContext&) {
  return SetWellEfficiency{.wells = record.wells(),
                           .efficiency = read_efficiency(record),
                           .in_network = record.yes("in_network", true)};
}

bool is_on_potentials(const NamedRecord& record) {
  return record.choice<bool>("measure", {{"RATE", false}, {"POTN", true}}, false);
}

Command read_injection_limit(const NamedRecord& record, const ReadContext&) {
  return SetInjectionLimit{
      .wells = record.wells(),
      .limit = {.min_rate = record.non_negative("min_rate"), .on_potential = is_on_potentials(record)}};
}

Command read_well_economics(const NamedRecord& record, const ReadContext& context) {
  EconomicLimits limits = read_economic_limits(record);
  limits.min_liquid_rate = record.number("min_liquid_rate");
  limits.on_potentials = is_on_potentials(record);
  if (context.model.thermal) record.record().accept(record.position("max_temperature"), 0);
  return SetWellEconomics{.wells = record.wells(), .limits = limits};
}

Command read_test(const NamedRecord& record, const ReadContext&) {
  const std::string reasons = record.word("reasons", "");
  if (reasons.find_first_not_of("PEGCD") != std::string::npos)
    record.fail("reasons", "takes the letters P, E, G, C and D");
  const auto has = [&](char letter) { return reasons.find(letter) != std::string::npos; };
  const WellTest test{.interval = record.number("interval"),
                      .physical = has('P'),
                      .economic = has('E'),
                      .group = has('G'),
                      .connections = has('C'),
                      .attempts = record.integer("attempts")};
  return SetWellTest{.wells = record.wells(), .test = reasons.empty() ? std::nullopt : std::optional(test)};
}

Command read_group_membership(const NamedRecord& record, const ReadContext&) {
  const ControlWords kinds{{"WAT", water_rate},  {"OIL", oil_rate},       {"GAS", gas_rate},
                           {"LIQ", liquid_rate}, {"RES", reservoir_rate}, {"RAT", std::nullopt}};
  SetGroupMembership command{.wells = record.wells(),
                             .available = record.yes("available", true),
                             .guide_rate_kind = record.choice("guide_rate_kind", kinds, std::nullopt),
                             .guide_rate_scale = record.number("scale")};
  if (record.number("guide_rate") >= 0) command.guide_rate = record.number("guide_rate");
  return command;
}

}  // namespace

CommandKeywords well_control_keywords() {
  // clang-format off
  return {
      {"WCONPROD",
       {{"wells"}, {"status"}, {"control"}, {"oil_rate", as::liquid_rate}, {"water_rate", as::liquid_rate},
        {"gas_rate", as::gas_rate}, {"liquid_rate", as::liquid_rate}, {"reservoir_rate", as::reservoir_rate},
        {"bhp", as::pressure}, {"thp", as::pressure}, {"vfp_table", as::number, 0},
        {"artificial_lift", as::number, 0}},
       read_production},
      {"WCONINJE",
       {{"wells"}, {"phase"}, {"status"}, {"control"}, {"rate"}, {"reservoir_rate", as::reservoir_rate},
        {"bhp", as::pressure}, {"thp", as::pressure}, {"vfp_table", as::number, 0}, only("dissolved_ratio", 0),
        only("gas_steam_ratio", 0), only("oil_share", 0), only("water_share", 0), only("gas_share", 0)},
       read_injection},
      {"WCONHIST",
       {{"wells"}, {"status"}, {"control"}, {"oil_rate", as::liquid_rate, 0}, {"water_rate", as::liquid_rate, 0},
        {"gas_rate", as::gas_rate, 0}, {"vfp_table", as::number, 0}, {"artificial_lift"},
        {"thp", as::pressure, 0}, {"bhp", as::pressure, 0}, ignored("wet_gas_rate"), ignored("ngl_rate")},
       read_production_history},
      {"WCONINJH",
       {{"wells"}, {"phase"}, {"status"}, {"rate"}, {"bhp", as::pressure, 0}, {"thp", as::pressure, 0},
        {"vfp_table", as::number, 0}, only("dissolved_ratio", 0), only("oil_share", 0), only("water_share", 0),
        only("gas_share", 0), {"control"}},
       read_injection_history},
      {"WHISTCTL", {{"control"}, only_as("end_run", "NO")}, read_history_control, deck::Shape::record},
      {"WELTARG", {{"wells"}, {"target"}, {"value"}}, read_target},
      {"WELCNTL", {{"wells"}, {"target"}, {"value"}}, read_target},
      {"WTMULT", {{"wells"}, {"target"}, {"value"}, only("repeats", 1)}, read_target},
      {"WEFAC", {{"wells"}, {"efficiency", as::number, 1}, {"in_network"}}, read_well_efficiency},
      {"WECONINJ", {{"wells"}, {"min_rate", as::number, 0}, {"measure"}}, read_injection_limit},
      {"WECON",
       {{"wells"}, {"min_oil_rate", as::liquid_rate, 0}, {"min_gas_rate", as::gas_rate, 0},
        {"max_water_cut", as::number, 0}, {"max_gas_oil_ratio", as::gas_oil_ratio, 0},
        {"max_water_gas_ratio", as::oil_gas_ratio, 0}, {"workover"}, {"end_run"}, {"next_well"}, {"measure"},
        only("second_water_cut", 0), ignored("second_workover"), only("max_gas_liquid_ratio", 0),
        {"min_liquid_rate", as::liquid_rate, 0}, ignored("max_temperature"), only("min_reservoir_rate", 0)},
       read_well_economics},
      {"WTEST",
       {{"wells"}, {"interval", as::time, 0}, {"reasons"}, {"attempts", as::number, 0}, only("start_up_time", 0)},
       read_test},
      {"WGRUPCON",
       {{"wells"}, {"available"}, {"guide_rate", as::number, -1}, {"guide_rate_kind"}, {"scale", as::number, 1}},
       read_group_membership}};
  // clang-format on
}

}  // namespace fluvia::reservoir
