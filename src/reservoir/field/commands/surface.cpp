#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

NetworkNode& node_named(Batch& batch, const std::string& name) {
  NetworkNode& node = batch.state.network[name];
  node.where = batch.origin().where;
  return node;
}

}  // namespace

void act(Batch& batch, const SetGroupNode& command) {
  for (const int group : batch.select_groups(command.groups)) {
    NetworkNode& node = batch.state.network[batch.model.schedule.group_names[group]] = command.node;
    node.where = batch.origin().where;
  }
}

void act(Batch& batch, const SetPipe& command) {
  node_named(batch, command.outlet);
  NetworkNode& node = node_named(batch, command.node);
  if (!command.vfp_table && node.outlet != command.outlet) return;
  node.has_pipe = command.vfp_table.has_value();
  node.outlet = command.outlet;
  node.vfp_table = command.vfp_table.value_or(0);
  node.artificial_lift = command.artificial_lift;
}

void act(Batch& batch, const SetNode& command) {
  NetworkNode& node = node_named(batch, command.node);
  node.fixed_pressure = command.fixed_pressure;
  node.lift_gas = command.adds_lift_gas ? NetworkNode::LiftGas::adds_to_flow : NetworkNode::LiftGas::nothing;
}

void act(Batch& batch, const SetLiftOptimisation& command) { batch.state.lift_optimisation = command.rules; }

void act(Batch& batch, const SetWellLiftGas& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->lift_gas = command.rules;
}

void act(Batch& batch, const SetGroupLiftGas& command) {
  for (Group* group : batch.groups(command.groups)) group->lift_gas = command.limits;
}

}  // namespace fluvia::reservoir
