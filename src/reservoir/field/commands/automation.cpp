#include <fmt/core.h>

#include <algorithm>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

UserQuantity& quantity_named(Batch& batch, const std::string& name) {
  std::vector<UserQuantity>& all = batch.state.quantities;
  const auto found = std::ranges::find(all, name, &UserQuantity::name);
  return found != all.end() ? *found : all.emplace_back(UserQuantity{.name = name});
}

}  // namespace

void act(Batch& batch, const AssignQuantity& command) {
  quantity_named(batch, command.name).formula = nullptr;
  std::vector<int> owners;
  if (!command.owners.empty()) {
    owners =
        command.name[0] == 'W' ? batch.select_wells(command.owners) : batch.select_groups(command.owners);
    if (owners.empty()) return;
  }
  batch.effects.assignments.push_back({.quantity = command.name, .owners = owners, .value = command.value});
}

void act(Batch& batch, const DefineQuantity& command) {
  quantity_named(batch, command.name) = {.name = command.name, .formula = command.formula};
}

void act(Batch& batch, const SetQuantityUpdates& command) {
  if (!batch.model.schedule.quantity_units.contains(command.name) &&
      std::ranges::count(batch.state.quantities, command.name, &UserQuantity::name) == 0)
    batch.fail(fmt::format("no DEFINE has given {} a formula", command.name));
  quantity_named(batch, command.name).is_updated = command.mode == SetQuantityUpdates::on;
  if (command.mode == SetQuantityUpdates::once) batch.effects.single_updates.push_back(command.name);
}

// A unit only labels results, which have one for the whole run. The rehearsal finds it.
void act(Batch&, const SetQuantityUnit&) {}

void act(Batch& batch, const DefineAction& command) {
  std::vector<Action>& all = batch.state.actions;
  const auto same = std::ranges::find_if(
      all, [&](const Action& action) { return action.definition->name == command.action->name; });
  (same != all.end() ? *same : all.emplace_back()) = {.definition = command.action};
}

void act(Batch& batch, const RunAction& command) {
  Action& action = batch.state.actions.at(command.action);
  ++action.runs;
  action.last_run = command.time;
  // The state from before the batch keeps the commands alive, even if they replace their own action.
  const std::vector<DatedCommand>& commands = *action.definition->commands;
  batch.matching_wells = command.wells;
  for (const DatedCommand& each : commands) batch.apply(each);
  batch.matching_wells.reset();
}

void act(Batch& batch, const EndRun&) { batch.state.ends_run = true; }

}  // namespace fluvia::reservoir
