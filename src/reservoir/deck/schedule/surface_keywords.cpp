#include "reservoir/deck/schedule/command_keywords.hpp"

// The production network, and lift gas.

namespace fluvia::reservoir {
namespace {

/// Empty if there is no pipe, and 0 for one that loses no pressure.
std::optional<int> read_pipe_table(const NamedRecord& record) {
  constexpr int without_loss = 9999;
  const int table = record.integer("vfp_table");
  if (table < 0) record.fail("vfp_table", "cannot be negative");
  if (table == 0) return std::nullopt;
  return table == without_loss ? 0 : table;
}

std::optional<double> read_fixed_pressure(const NamedRecord& record) {
  return record.given("pressure") > 0 ? record.given("pressure") : std::nullopt;
}

Command read_group_node(const NamedRecord& record, const ReadContext&) {
  using enum NetworkNode::LiftGas;
  const std::optional<int> table = read_pipe_table(record);
  return SetGroupNode{
      .groups = read_group(record, "groups"),
      .node = {.fixed_pressure = read_fixed_pressure(record),
               .has_pipe = table.has_value(),
               .vfp_table = table.value_or(0),
               .artificial_lift = record.number("artificial_lift"),
               .lift_gas = record.choice<NetworkNode::LiftGas>(
                   "lift_gas", {{"NO", nothing}, {"FLO", adds_to_flow}, {"ALQ", lifts}}, nothing)}};
}

Command read_pipe(const NamedRecord& record, const ReadContext&) {
  return SetPipe{.node = record.text("node"),
                 .outlet = read_group(record, "outlet"),
                 .vfp_table = read_pipe_table(record),
                 .artificial_lift = record.number("artificial_lift")};
}

Command read_node(const NamedRecord& record, const ReadContext&) {
  return SetNode{.node = read_group(record, "node"),
                 .fixed_pressure = read_fixed_pressure(record),
                 .adds_lift_gas = record.yes("adds_lift_gas", false)};
}

Command read_lift_optimisation(const NamedRecord& record, const ReadContext&) {
  return SetLiftOptimisation{{.increment = std::max(record.number("increment"), 0.0),
                              .least_gradient = record.non_negative("least_gradient"),
                              .interval = record.non_negative("interval")}};
}

Command read_well_lift_gas(const NamedRecord& record, const ReadContext&) {
  return SetWellLiftGas{.wells = record.wells(),
                        .rules = {.is_optimised = record.yes("optimised", true),
                                  .greatest = record.limit("greatest"),
                                  .least = record.number("least"),
                                  .weight = record.non_negative("weight"),
                                  .gas_weight = record.non_negative("gas_weight")}};
}

Command read_group_lift_gas(const NamedRecord& record, const ReadContext&) {
  const auto limit = [&](const char* name) {
    return record.given(name) >= 0 ? record.number(name) : unlimited;
  };
  return SetGroupLiftGas{.groups = read_group(record, "groups"),
                         .limits = {.supply = limit("supply"), .total_gas = limit("total_gas")}};
}

}  // namespace

CommandKeywords surface_keywords() {
  // clang-format off
  return {
      {"GRUPNET",
       {{"groups"}, {"pressure", as::pressure}, {"vfp_table", as::number, 0}, {"artificial_lift", as::number, 0},
        only_as("manifold", "NO"), {"lift_gas"}, only_as("lift_as_density", "NONE")},
       read_group_node},
      {"BRANPROP",
       {{"node"}, {"outlet"}, {"vfp_table"}, {"artificial_lift", as::number, 0}, only_as("lift_as_density", "NONE")},
       read_pipe},
      {"NODEPROP",
       {{"node"}, {"pressure", as::pressure}, only_as("choke", "NO"), {"adds_lift_gas"}, ignored("choke_group"),
        {"source_group"}, only_as("network", "PROD")},
       read_node},
      {"LIFTOPT",
       {{"increment", as::gas_rate}, {"least_gradient", as::oil_gas_ratio}, {"interval", as::time, 0},
        ignored("in_each_iteration")},
       read_lift_optimisation, deck::Shape::record},
      {"WLIFTOPT",
       {{"wells"}, {"optimised"}, {"greatest", as::gas_rate}, {"weight", as::number, 1}, {"least", as::gas_rate, 0},
        {"gas_weight", as::number, 0}, only_as("beyond_target", "NO")},
       read_well_lift_gas},
      {"GLIFTOPT", {{"groups"}, {"supply", as::gas_rate}, {"total_gas", as::gas_rate}}, read_group_lift_gas}};
  // clang-format on
}

}  // namespace fluvia::reservoir
