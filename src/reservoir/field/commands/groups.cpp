#include <fmt/core.h>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

void require_reservoir_volumes(const Batch& batch) {
  if (batch.model.composition) batch.fail("groups cannot be held to reservoir volumes with COMPS");
  if (const Module* module = batch.model.module_with_phase())
    batch.fail("groups cannot be held to reservoir volumes in a model with " + module->name);
}

}  // namespace

void act(Batch& batch, const SetParent& command) {
  const int child = batch.define_group(command.child);
  const int parent = batch.define_group(command.parent);
  for (int above = parent; above >= 0; above = batch.state.groups[above]->parent) {
    if (above == child) batch.fail(fmt::format("{} would lie below itself", command.child));
  }
  batch.group(child).parent = parent;
}

void act(Batch& batch, const SetGroupProduction& command) {
  batch.require_quantities(command.production.bound, 'G');
  if (command.production.limits[reservoir_rate]) require_reservoir_volumes(batch);
  for (Group* group : batch.groups(command.groups)) group->production = command.production;
}

void act(Batch& batch, const SetGroupInjection& command) {
  GroupInjection injection = command.injection;
  batch.require_quantities(injection.bound, 'G');
  if (injection.reservoir_rate || injection.voidage_fraction) require_reservoir_volumes(batch);
  if (command.reinjection_group) injection.reinjection_group = batch.find_group(*command.reinjection_group);
  if (command.voidage_group) injection.voidage_group = batch.find_group(*command.voidage_group);
  for (Group* group : batch.groups(command.groups)) group->injection[command.phase] = injection;
}

void act(Batch& batch, const SetGasUse& command) {
  for (Group* group : batch.groups(command.groups)) group->gas_use = command.use;
}

void act(Batch& batch, const SetGasSales& command) {
  for (Group* group : batch.groups(command.groups)) group->gas_sales = command.sales;
}

void act(Batch& batch, const SetGroupEfficiency& command) {
  for (Group* group : batch.groups(command.groups)) {
    group->efficiency = command.efficiency;
    group->efficiency_in_network = command.in_network;
  }
}

void act(Batch& batch, const SetGroupEconomics& command) {
  for (Group* group : batch.groups(command.groups)) group->economic = command.limits;
}

void act(Batch& batch, const SetGuideRateFormula& command) {
  batch.state.guide_rate_formula = command.formula;
}

void act(Batch& batch, const SetGroupIterations& command) {
  batch.state.group_iterations = command.iterations;
}

}  // namespace fluvia::reservoir
