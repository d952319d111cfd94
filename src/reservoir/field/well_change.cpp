#include "reservoir/field/well_change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::reservoir {
namespace {

double unit_of(Control control, const units::System& unit) {
  if (control == gas_rate) return unit.gas_rate();
  if (control == reservoir_rate) return unit.reservoir_rate();
  return control >= bottom_hole_pressure ? unit.pressure : unit.liquid_rate();
}

void check(const WellChange& change, const Well& well) {
  const auto fail = [&](const char* what) {
    throw InputError(fmt::format("well {}: {}", change.name, what));
  };
  for (const auto& [control, value] : change.limits) {
    if (!(value >= 0)) fail("a limit must be a number, and not negative");
    if (control == bottom_hole_pressure && value == unlimited)
      fail("it needs a limit on its bottom-hole pressure");
    if (control == tubing_head_pressure && well.vfp_table == 0)
      fail("a tubing-head pressure needs a VFP table");
    if (!well.producer && control <= liquid_rate && control != static_cast<Control>(well.phase))
      fail("an injector's rate is that of the phase that it injects");
  }
}

void set_limits(const WellChange& change, const units::System& unit, Well& well) {
  for (const auto& [control, value] : change.limits) {
    well.limits[control] = value == unlimited ? std::nullopt : std::optional(value * unit_of(control, unit));
    if (control != well.control) continue;
    if (value == unlimited) well.control = bottom_hole_pressure;
    // Under history control the observed rates would stand in for this target.
    if (control == reservoir_rate) well.history = false;
  }
}

}  // namespace

std::vector<std::shared_ptr<const Well>> apply(const WellChange& change, Case& model, int first) {
  const std::vector<std::string>& names = model.schedule.well_names;
  const auto index = std::ranges::find(names, change.name) - names.begin();
  if (index == std::ssize(names))
    throw InputError(fmt::format("there is no well \"{}\"{}", change.name, suggestion(change.name, names)));
  std::vector<Period>& periods = model.schedule.periods;
  const std::shared_ptr<const Well> present = periods.at(first).wells[index];
  if (!present) throw InputError(fmt::format("well {}: the schedule has not defined it yet", change.name));
  check(change, *present);

  std::vector<std::shared_ptr<const Well>> replaced;
  std::shared_ptr<const Well> changed;
  bool same_limits = true;
  const int last_revision = periods.back().wells[index]->status_revision;
  for (Period& period : std::span(periods).subspan(first)) {
    std::shared_ptr<const Well>& well = period.wells[index];
    if (replaced.empty() || well != replaced.back()) {
      same_limits = same_limits && well->limits == present->limits && well->producer == present->producer;
      Well copy = *well;
      if (same_limits) set_limits(change, model.reporting.units, copy);
      if (change.status && well->status_revision == present->status_revision) {
        copy.status = *change.status;
        copy.status_revision = std::max(last_revision, present->status_revision) + 1;
      }
      replaced.push_back(well);
      changed = std::make_shared<const Well>(std::move(copy));
    }
    well = changed;
  }
  return replaced;
}

}  // namespace fluvia::reservoir
