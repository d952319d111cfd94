#include "reservoir/simulation/brine_as_oil.hpp"

#include <algorithm>
#include <utility>
#include "reservoir/field/rehearsal.hpp"
#include "reservoir/model/commands.hpp"

namespace fluvia::reservoir {

namespace {

template <class Kind>
void swap_name(Kind& kind) {
  static_assert(int{water} == int{water_rate} && int{oil} == int{oil_rate});
  if (static_cast<int>(kind) <= oil) kind = static_cast<Kind>(1 - kind);
}

template <class Values>
void swap_values(Values& values) {
  std::swap(values[water], values[oil]);
}

template <class Kind>
void swap_name(std::optional<Kind>& kind) {
  if (kind) swap_name(*kind);
}

void swap_phases(Command& command) {
  if (auto* well = std::get_if<DefineWell>(&command)) {
    swap_name(well->preferred_phase);
  } else if (auto* control = std::get_if<SetControl>(&command)) {
    swap_name(control->injected);
    swap_name(control->control);
    swap_values(control->limits);
  } else if (auto* history = std::get_if<SetHistory>(&command)) {
    swap_name(history->injected);
    swap_name(history->control);
    swap_values(history->rates);
  } else if (auto* rule = std::get_if<SetHistoryControl>(&command)) {
    swap_name(rule->control);
  } else if (auto* target = std::get_if<SetTarget>(&command)) {
    swap_name(target->control);
  } else if (auto* scaling = std::get_if<ScaleTarget>(&command)) {
    swap_name(scaling->control);
  } else if (auto* source = std::get_if<SetSource>(&command)) {
    swap_name(source->component);
  } else if (auto* boundary = std::get_if<SetBoundary>(&command)) {
    swap_name(boundary->condition.phase);
  } else if (auto* lift = std::get_if<DefineLiftTable>(&command)) {
    VfpTable table = *lift->table;
    swap_name(table.flow_kind);
    lift->table = std::make_shared<const VfpTable>(std::move(table));
  }
}

/// Only the wells are swapped, since nothing else is reported.
FieldState with_wells_swapped(FieldState field) {
  for (auto& well : field.wells) {
    if (!well) continue;
    Well copy = *well;
    swap_name(copy.phase);
    swap_name(copy.control);
    swap_values(copy.limits);
    swap_values(copy.observed_rates);
    well = std::make_shared<const Well>(std::move(copy));
  }
  return field;
}

void swap_streams(Streams& streams) {
  for (Stream* stream :
       {&streams.produced, &streams.injected, &streams.observed_produced, &streams.observed_injected}) {
    for (Flows* flows : {&stream->rate, &stream->total}) {
      swap_values(flows->surface);
      swap_values(flows->reservoir);
      flows->vaporised_oil = 0;
    }
  }
}

}  // namespace

void restore_water(RegionResult& region) {
  region.free[oil] += std::exchange(region.vaporised_oil, 0);
  swap_values(region.free);
  swap_values(region.phase_volume);
}

std::vector<DatedCommand> with_brine_as_oil(std::vector<DatedCommand> commands) {
  for (DatedCommand& dated : commands) swap_phases(dated.command);
  return commands;
}

std::optional<Case> with_brine_as_oil(const Case& model) {
  if (!model.storage || !model.phases[water]) return std::nullopt;
  Case result = model;
  swap_values(result.phases);
  result.dissolved_gas = model.storage->dissolves;
  result.vaporised_oil = model.storage->vaporises;
  for (SaturationRegion& region : result.properties.saturation) {
    region.oil_in_gas = std::exchange(region.water, {});
    Curve& pressure = region.gas_capillary_pressure = std::exchange(region.water_capillary_pressure, {});
    std::ranges::reverse(pressure.x);
    std::ranges::reverse(pressure.y);
    for (double& saturation : pressure.x) saturation = 1 - saturation;
  }
  for (Equilibrium& equilibrium : result.initial.equilibria) {
    equilibrium.gas_contact = equilibrium.water_contact;
    equilibrium.gas_contact_capillary_pressure = equilibrium.water_contact_capillary_pressure;
  }
  result.initial.water_saturation.clear();
  for (Tracer& tracer : result.tracers) swap_name(tracer.carrier);
  result.schedule.commands =
      std::make_shared<const std::vector<DatedCommand>>(with_brine_as_oil(*model.schedule.commands));
  rehearse(result, [&](int cell) { return model.capacity.sites.at(cell); });
  return result;
}

FieldState with_water_restored(const FieldState& field) { return with_wells_swapped(field); }

void restore_water(Readings& results) {
  if (results.in_force)
    results.in_force = std::make_shared<const FieldState>(with_wells_swapped(*results.in_force));
  for (WellResult& well : results.wells) {
    swap_streams(well);
    swap_name(well.control);
    swap_values(well.potential);
    swap_values(well.productivity_index);
    for (ConnectionResult& connection : well.connections) {
      for (auto* values : {&connection.rate, &connection.produced, &connection.injected})
        swap_values(*values);
    }
  }
  for (GroupResult& group : results.groups) {
    swap_streams(group);
    swap_values(group.production_potential);
    swap_values(group.injection_potential);
  }
  restore_water(results.field);
  restore_water(results.initial_field);
  for (RegionResult& region : results.regions) restore_water(region);
  results.cell_values = [values = std::move(results.cell_values)](CellField field,
                                                                  std::span<const int> cells) {
    using enum CellField;
    if (field == pressure || field == water_pressure)
      return values(field == pressure ? gas_pressure : pressure, cells);
    for (const CellField of_water :
         {water_saturation, water_relative_permeability, water_density, water_viscosity, water_shrinkage}) {
      const auto of_oil = static_cast<CellField>(static_cast<int>(of_water) + 1);
      if (field == of_water || field == of_oil) return values(field == of_water ? of_oil : of_water, cells);
    }
    return values(field, cells);
  };
}

}  // namespace fluvia::reservoir
