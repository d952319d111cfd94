#include <fmt/core.h>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

/// Clears a well's limits and observations, for a producer or for an injector of a phase.
void start_control(const Batch& batch, WellDefinition& well, const std::optional<Phase>& injected) {
  if (injected && !batch.model.phases[*injected]) {
    batch.fail(fmt::format("it injects {}, which RUNSPEC does not have",
                           std::array{"WATER", "OIL", "GAS"}[*injected]));
  }
  const bool producer = !injected;
  if (well.producer != producer) {
    well.vfp_table = 0;
    well.artificial_lift = 0;
  }
  well.producer = producer;
  well.phase = injected.value_or(well.phase);
  well.has_control = true;
  well.limits = {};
  well.bound.clear();
  well.limits[bottom_hole_pressure] = default_pressure_limit(producer);
  well.observed_rates = {};
  well.observed_bottom_hole_pressure = well.observed_tubing_head_pressure = 0;
}

void require_control(const Batch& batch, const std::optional<Control>& control, WellStatus status) {
  if (!control && status == WellStatus::open)
    batch.fail("the control of an open well has no default; give one");
}

void set_history_target(WellDefinition& well, Control control) {
  well.control = control;
  const PerPhase<double>& rates = well.observed_rates;
  if (control < liquid_rate) {
    well.limits[control] = rates[control];
  } else if (control == liquid_rate) {
    well.limits[control] = rates[oil] + rates[water];
  } else if (control == bottom_hole_pressure && well.observed_bottom_hole_pressure > 0) {
    well.limits[control] = well.observed_bottom_hole_pressure;
  }
}

void set_limit(WellDefinition& well, Control control, double value) {
  well.limits[control] = value;
  well.bound.erase(control);
  if (well.history && control < liquid_rate) well.observed_rates[control] = value;
}

}  // namespace

void act(Batch& batch, const SetControl& command) {
  batch.require_quantities(command.bound, 'W');
  for (WellDefinition* well : batch.wells(command.wells)) {
    start_control(batch, *well, command.injected);
    batch.set_status(*well, command.status);
    well->history = false;
    for (int control = 0; control < control_count; ++control) {
      if (command.limits[control]) well->limits[control] = command.limits[control];
    }
    well->bound = command.bound;
    well->vfp_table = command.vfp_table;
    well->artificial_lift = command.artificial_lift.value_or(well->artificial_lift);

    require_control(batch, command.control, command.status);
    well->control = command.control.value_or(bottom_hole_pressure);
    if (well->control == group_share) {
      well->available_to_group = true;
    } else if (!well->limits[well->control]) {
      const bool is_injected_rate = command.injected && well->control < liquid_rate;
      batch.fail(fmt::format("the control is {}, but its target is defaulted",
                             is_injected_rate ? "RATE" : control_names[well->control]));
    }
  }
}

void act(Batch& batch, const SetHistory& command) {
  std::optional<Control> control = command.control;
  if (!command.injected && batch.state.history_control) control = batch.state.history_control;
  for (WellDefinition* well : batch.wells(command.wells)) {
    // A pressure limit lasts from one observation to the next. The pressure that was the target is no limit.
    const bool keeps_limit =
        well->history && well->control != bottom_hole_pressure && well->producer == !command.injected;
    const std::optional<double> limit = well->limits[bottom_hole_pressure];
    start_control(batch, *well, command.injected);
    batch.set_status(*well, command.status);
    well->history = true;
    if (keeps_limit) well->limits[bottom_hole_pressure] = limit;
    well->observed_rates = command.rates;
    well->observed_bottom_hole_pressure = command.bottom_hole_pressure;
    well->observed_tubing_head_pressure = command.tubing_head_pressure;
    well->vfp_table = command.vfp_table.value_or(well->vfp_table);
    well->artificial_lift = command.artificial_lift.value_or(well->artificial_lift);
    require_control(batch, control, command.status);
    set_history_target(*well, control.value_or(oil_rate));
  }
}

void act(Batch& batch, const SetHistoryControl& command) { batch.state.history_control = command.control; }

void act(Batch& batch, const SetLimit& command) {
  if (!(command.value.value_or(0) >= 0)) batch.fail("a limit must be a number, and not negative");
  if (!command.value && command.control == bottom_hole_pressure)
    batch.fail("it needs a limit on its bottom-hole pressure");
  batch.require_quantities(command.bound, 'W');
  for (WellDefinition* well : batch.wells(command.wells)) {
    if (command.value) {
      set_limit(*well, command.control, *command.value);
      well->bound.insert(command.bound.begin(), command.bound.end());
      if (command.takes_control) well->control = command.control;
    } else {
      well->limits[command.control].reset();
      well->bound.erase(command.control);
      if (well->control == command.control) well->control = bottom_hole_pressure;
    }
  }
}

void act(Batch& batch, const ScaleTarget& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    const std::optional<double> limit = well->limits[command.control];
    if (!limit) batch.fail(fmt::format("the well has no limit on {}", control_names[command.control]));
    if (well->bound.contains(command.control))
      batch.fail(fmt::format("the limit is the quantity {}; change that", well->bound.at(command.control)));
    set_limit(*well, command.control, *limit * command.factor);
  }
}

void act(Batch& batch, const SetLiftTable& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->vfp_table = command.table;
}

void act(Batch& batch, const SetArtificialLift& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    well->artificial_lift = command.is_factor ? command.value * well->artificial_lift : command.value;
    well->bound.erase(bound_lift);
  }
}

void act(Batch& batch, const SetGuideRate& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    const double unit = unit_of(batch.model.reporting.units, well->guide_rate_kind);
    well->guide_rate = command.value * (command.is_factor ? well->guide_rate.value_or(0) : unit);
  }
}

void act(Batch& batch, const SetGroupMembership& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    const Phase own_phase = well->producer ? well->preferred_phase : well->phase;
    well->available_to_group = command.available;
    well->guide_rate_kind = command.guide_rate_kind.value_or(rate_control(own_phase));
    well->guide_rate = command.guide_rate;
    if (well->guide_rate) *well->guide_rate *= unit_of(batch.model.reporting.units, well->guide_rate_kind);
    well->guide_rate_scale = command.guide_rate_scale;
  }
}

void act(Batch& batch, const SetWellEfficiency& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    well->efficiency = command.efficiency;
    well->efficiency_in_network = command.in_network;
  }
}

void act(Batch& batch, const SetInjectionLimit& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->injection_limit = command.limit;
}

void act(Batch& batch, const SetWellEconomics& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->economic = command.limits;
}

void act(Batch& batch, const SetWellTest& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->test = command.test;
}

}  // namespace fluvia::reservoir
