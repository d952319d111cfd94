#include "reservoir/field/well_change.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::reservoir {

std::vector<DatedCommand> commands_for(const WellChange& change, const Case& model, const FieldState& field) {
  const Schedule& schedule = model.schedule;
  const auto number = schedule.well_numbers.find(change.name);
  if (number == schedule.well_numbers.end()) {
    throw InputError(
        fmt::format("there is no well \"{}\"{}", change.name, suggestion(change.name, schedule.well_names)));
  }
  const Origin origin{.subject = "well " + change.name};
  const Well* const well = field.wells[number->second].get();
  if (well == nullptr) origin.fail("the schedule has not defined it yet");

  std::vector<DatedCommand> commands;
  for (const auto& [control, value] : change.limits) {
    if (control == tubing_head_pressure && well->vfp_table == 0)
      origin.fail("a tubing-head pressure needs a VFP table");
    if (!well->producer && control <= liquid_rate && control != rate_control(well->phase))
      origin.fail("an injector's rate is that of the phase that it injects");
    SetTarget target{.wells = change.name, .control = control};
    if (value != unlimited) target.value = value * unit_of(model.reporting.units, control);
    commands.push_back({.command = target, .origin = origin});
  }
  if (change.status)
    commands.push_back(
        {.command = SetStatus{.wells = change.name, .status = *change.status}, .origin = origin});
  return commands;
}

}  // namespace fluvia::reservoir
