#include "reservoir/simulation/brine_as_oil.hpp"

#include <algorithm>
#include <utility>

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

/// What periods share stays shared.
struct Swapped {
  std::map<const Well*, std::shared_ptr<const Well>> wells;
  std::map<const VfpTable*, std::shared_ptr<const VfpTable>> tables;
};

void swap_period(Period& period, Swapped& swapped) {
  for (auto& [number, table] : period.injection_tables) {
    auto& known = swapped.tables[table.get()];
    if (!known) {
      VfpTable copy = *table;
      swap_name(copy.flow_kind);
      known = std::make_shared<const VfpTable>(std::move(copy));
    }
    table = known;
  }
  for (auto& well : period.wells) {
    if (!well) continue;
    auto& known = swapped.wells[well.get()];
    if (!known) {
      Well copy = *well;
      swap_name(copy.phase);
      swap_name(copy.control);
      swap_values(copy.limits);
      swap_values(copy.observed_rates);
      known = std::make_shared<const Well>(std::move(copy));
    }
    well = known;
  }
  for (const auto& [key, source] : std::exchange(period.sources, {}))
    period.sources[{key.first, key.second == water ? oil : gas}] = source;
  for (auto& boundary : period.boundaries) swap_name(boundary.second.phase);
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
  Swapped swapped;
  for (Period& period : result.schedule.periods) swap_period(period, swapped);
  return result;
}

void restore_water(Readings& results) {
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
