#include <fmt/core.h>

#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::reservoir {
namespace {

/// Unlike other items that name a group, this one has no default.
std::string read_groups(const NamedRecord& record) {
  return record.word("groups") == "FIELD" ? "FIELD" : record.text("groups");
}

[[noreturn]] void fail_without_target(const NamedRecord& record) {
  record.record().fail(fmt::format("the control is {}, but its target is defaulted", record.word("control")));
}

Command read_tree(const NamedRecord& record, const ReadContext&) {
  return SetParent{.child = read_group(record, "child"), .parent = read_group(record, "parent")};
}

void read_group_guide_rate(const NamedRecord& record, const units::System& unit,
                           GroupProduction& production) {
  enum Other { formula = bottom_hole_pressure, potential, unsupported };
  const int kind = record.choice<int>("guide_rate_kind",
                                      {{"WAT", water_rate},
                                       {"OIL", oil_rate},
                                       {"GAS", gas_rate},
                                       {"LIQ", liquid_rate},
                                       {"RES", reservoir_rate},
                                       {"FORM", formula},
                                       {"POTN", potential},
                                       {"INJV", unsupported},
                                       {"COMB", unsupported}},
                                      potential);
  if (kind == unsupported) record.refuse("guide_rate_kind");
  production.guide_rate_from_formula = kind == formula;
  if (kind >= formula || record.number("guide_rate") <= 0) return;
  production.guide_rate_kind = static_cast<Control>(kind);
  production.guide_rate = record.number("guide_rate") * unit_of(unit, production.guide_rate_kind);
}

Command read_group_production(const NamedRecord& record, const ReadContext& context) {
  GroupProduction production;
  production.control = record.choice<std::optional<Control>>("control",
                                                             {{"WRAT", water_rate},
                                                              {"ORAT", oil_rate},
                                                              {"GRAT", gas_rate},
                                                              {"LRAT", liquid_rate},
                                                              {"RESV", reservoir_rate},
                                                              {"NONE", std::nullopt},
                                                              {"FLD", group_share}},
                                                             std::nullopt);
  for (const auto& [name, kind] :
       {std::pair{"oil_rate", oil_rate}, std::pair{"water_rate", water_rate}, std::pair{"gas_rate", gas_rate},
        std::pair{"liquid_rate", liquid_rate}, std::pair{"reservoir_rate", reservoir_rate}})
    production.limits[kind] = read_limit(record, name, kind, production.bound);
  if (production.control && production.control != group_share && !production.limits[*production.control])
    fail_without_target(record);

  const std::string action = record.word("workover", "NONE");
  production.cut_rate = action == "RATE";
  if (!production.cut_rate) production.workover = read_workover(record);
  for (const char* own : {"workover_for_water", "workover_for_gas", "workover_for_liquid"})
    record.record().accept(record.position(own), {action});

  production.responds_to_parent = record.yes("responds_to_parent", true);
  record.record().ignore({record.position("guide_rate")});  // It counts only with a phase.
  read_group_guide_rate(record, context.source.units, production);
  return SetGroupProduction{.groups = read_groups(record), .production = production};
}

Command read_group_injection(const NamedRecord& record, const ReadContext& context) {
  const Phase phase = read_phase(record, "phase");
  const std::string_view target = record.choice<std::string_view>("control",
                                                                  {{"RATE", "surface_rate"},
                                                                   {"MASS", "surface_rate"},
                                                                   {"RESV", "reservoir_rate"},
                                                                   {"REIN", "reinjection_fraction"},
                                                                   {"VREP", "voidage_fraction"},
                                                                   {"NONE", ""},
                                                                   {"FLD", ""}},
                                                                  "");
  if (!target.empty() && !record.has(target)) fail_without_target(record);

  const double rate_unit = unit_of(context.source.units, rate_control(phase));
  GroupInjection injection{.responds_to_parent = record.yes("responds_to_parent", true)};
  constexpr std::array targets{"surface_rate", "reservoir_rate", "reinjection_fraction", "voidage_fraction"};
  for (int place = 0; place < std::ssize(targets); ++place)
    injection.*injection_targets[place] = read_limit(record, targets[place], place, injection.bound);
  if (injection.surface_rate)
    *injection.surface_rate *= unit_of_injection(record, context, phase, injection.bound);
  if (record.number("guide_rate") > 0) injection.guide_rate = record.number("guide_rate") * rate_unit;
  injection.active = injection.surface_rate || injection.reservoir_rate || injection.reinjection_fraction ||
                     injection.voidage_fraction;

  SetGroupInjection command{.groups = read_groups(record), .phase = phase, .injection = injection};
  if (record.has("reinjection_group")) command.reinjection_group = read_group(record, "reinjection_group");
  if (record.has("voidage_group")) command.voidage_group = read_group(record, "voidage_group");
  return command;
}

Command read_gas_use(const NamedRecord& record, const ReadContext& context) {
  GasUse use{.imported_rate = record.non_negative("imported")};
  const double consumed = record.number("consumed");
  if (consumed < -1) record.fail("consumed", "is a share when it is negative, and cannot lie below -1");
  if (consumed < 0) {
    use.consumed_share = -consumed;
  } else {
    use.consumed_rate = consumed * context.source.units.gas_rate();
  }
  if (record.has("network_node") && context.source.find("BRANPROP") != nullptr) record.refuse("network_node");
  return SetGasUse{.groups = read_groups(record), .use = use};
}

Command read_gas_sales(const NamedRecord& record, const ReadContext&) {
  GasSales sales{.target = record.number("target"),
                 .greatest = record.given("greatest").value_or(unlimited),
                 .least = record.given("least").value_or(-unlimited)};
  const std::string action = record.word("workover", "NONE");
  sales.cut_rate = action == "RATE" || action == "MAXR";
  sales.end_run = action == "END";
  if (!sales.cut_rate && !sales.end_run) sales.workover = read_workover(record);
  if (sales.target < 0) return SetGasSales{.groups = read_groups(record)};
  if (sales.greatest < sales.target) record.fail("greatest", "lies below the target");
  if (sales.least > sales.target) record.fail("least", "lies above the target");
  return SetGasSales{.groups = read_groups(record), .sales = sales};
}

Command read_group_efficiency(const NamedRecord& record, const ReadContext&) {
  return SetGroupEfficiency{.groups = read_groups(record),
                            .efficiency = read_efficiency(record),
                            .in_network = record.yes("in_network", true)};
}

Command read_group_economics(const NamedRecord& record, const ReadContext&) {
  return SetGroupEconomics{.groups = read_groups(record), .limits = read_economic_limits(record)};
}

Command read_guide_rate_formula(const NamedRecord& record, const ReadContext&) {
  enum Other { none = -1, combined = -2 };
  const int kind = record.choice<int>("kind",
                                      {{"NONE", none},
                                       {"OIL", oil_rate},
                                       {"GAS", gas_rate},
                                       {"LIQ", liquid_rate},
                                       {"RES", reservoir_rate},
                                       {"COMB", combined}},
                                      none);
  if (kind == combined) record.refuse("kind");
  if (record.number("least_guide_rate") > 1e-6) record.refuse("least_guide_rate");
  const GuideRateFormula formula{.interval = record.number("interval"),
                                 .kind = kind < 0 ? oil_rate : static_cast<Control>(kind),
                                 .coefficients = {record.number("a"), record.number("b"), record.number("c"),
                                                  record.number("d"), record.number("e"), record.number("f")},
                                 .may_increase = record.yes("may_increase", true),
                                 .damping = record.number("damping")};
  return SetGuideRateFormula{kind == none ? std::nullopt : std::optional(formula)};
}

Command read_group_iterations(const NamedRecord& record, const ReadContext&) {
  return SetGroupIterations{record.integer("iterations")};
}

}  // namespace

CommandKeywords group_keywords() {
  // clang-format off
  return {
      {"GRUPTREE", {{"child"}, {"parent"}}, read_tree},
      {"GCONPROD",
       {{"groups"}, {"control"}, {"oil_rate", as::liquid_rate}, {"water_rate", as::liquid_rate},
        {"gas_rate", as::gas_rate}, {"liquid_rate", as::liquid_rate}, {"workover"}, {"responds_to_parent"},
        {"guide_rate", as::number, 0}, {"guide_rate_kind"}, {"workover_for_water"}, {"workover_for_gas"},
        {"workover_for_liquid"}, {"reservoir_rate", as::reservoir_rate}},
       read_group_production},
      {"GCONINJE",
       {{"groups"}, {"phase"}, {"control"}, {"surface_rate"}, {"reservoir_rate", as::reservoir_rate},
        {"reinjection_fraction"}, {"voidage_fraction"}, {"responds_to_parent"}, {"guide_rate", as::number, 0},
        only_as("guide_rate_kind", "RATE"), {"reinjection_group"}, {"voidage_group"}},
       read_group_injection},
      {"GCONSUMP", {{"groups"}, {"consumed", as::number, 0}, {"imported", as::gas_rate, 0}, ignored("network_node")},
       read_gas_use},
      {"GCONSALE",
       {{"groups"}, {"target", as::gas_rate}, {"greatest", as::gas_rate}, {"least", as::gas_rate}, {"workover"}},
       read_gas_sales},
      {"GEFAC", {{"groups"}, {"efficiency", as::number, 1}, {"in_network"}}, read_group_efficiency},
      {"GECON",
       {{"groups"}, {"min_oil_rate", as::liquid_rate, 0}, {"min_gas_rate", as::gas_rate, 0},
        {"max_water_cut", as::number, 0}, {"max_gas_oil_ratio", as::gas_oil_ratio, 0},
        {"max_water_gas_ratio", as::oil_gas_ratio, 0}, {"workover"}, {"end_run"}, only("most_open_wells", 0)},
       read_group_economics},
      {"GUIDERAT",
       {{"interval", as::time, 0}, {"kind"}, {"a", as::number, 0}, {"b", as::number, 0}, {"c", as::number, 0},
        {"d", as::number, 0}, {"e", as::number, 0}, {"f", as::number, 0}, {"may_increase"},
        {"damping", as::number, 1}, only_as("free_gas", "NO"), {"least_guide_rate", as::number, 0}},
       read_guide_rate_formula, deck::Shape::record},
      {.name = "NUPCOL", .items = {{"iterations", as::number, 12}}, .read = read_group_iterations,
       .shape = deck::Shape::record, .sections = "RH"}};
  // clang-format on
}

}  // namespace fluvia::reservoir
