#include "reservoir/field/rehearsal.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

/// Numbers the wells and groups that commands before the time `end` define.
void list_names(Schedule& schedule, double end) {
  schedule.well_names.clear();
  schedule.well_numbers.clear();
  schedule.group_names = {"FIELD"};
  const auto add_group = [&](const std::string& name) {
    if (std::ranges::count(schedule.group_names, name) == 0) schedule.group_names.push_back(name);
  };
  for (const DatedCommand& dated : *schedule.commands) {
    if (dated.time >= end) break;
    if (const auto* well = std::get_if<DefineWell>(&dated.command)) {
      add_group(well->group);
      if (schedule.well_numbers.emplace(well->name, schedule.well_names.size()).second)
        schedule.well_names.push_back(well->name);
    } else if (const auto* link = std::get_if<SetParent>(&dated.command)) {
      add_group(link->child);
      add_group(link->parent);
    }
  }
}

void include_temperature(Capacity& capacity, const std::optional<double>& temperature) {
  if (temperature.value_or(0) <= 0) return;
  capacity.coldest_inflow = std::min(capacity.coldest_inflow, *temperature);
  capacity.hottest_inflow = std::max(capacity.hottest_inflow, *temperature);
}

void include_well(Capacity& capacity, std::size_t index, const Well& well) {
  Capacity::OfWell& room = capacity.wells[index];
  room.segments = std::max(room.segments, static_cast<int>(well.segments.size()));
  for (const Connection& connection : well.connections) {
    room.cells.insert(connection.cell);
    capacity.own_saturation_tables |= connection.saturation_region > 0;
  }
  capacity.tubing_head_limits |= well.limits[tubing_head_pressure].has_value();
  if (!well.producer)
    include_temperature(capacity, well.injection_temperature.value_or(standard_temperature));
}

/// Makes room for a state. There is room already for the wells that it shares with `known`.
void include_state(Capacity& capacity, const FieldState& state, const FieldState& known) {
  for (std::size_t w = 0; w < state.wells.size(); ++w) {
    if (state.wells[w] && state.wells[w] != known.wells[w]) include_well(capacity, w, *state.wells[w]);
  }
  for (const auto tables : {&FieldState::production_tables, &FieldState::injection_tables}) {
    if (state.*tables == known.*tables) continue;
    for (const auto& [number, table] : state.*tables) {
      if (std::ranges::count(capacity.lift_tables, table) == 0) capacity.lift_tables.push_back(table);
    }
  }
  for (const auto& [place, source] : state.sources) {
    capacity.sources.insert(place);
    include_temperature(capacity, source.temperature);
  }
  for (const auto& [faces, condition] : state.boundaries) {
    capacity.boundary_kinds.insert(condition.kind);
    include_temperature(capacity, condition.temperature);
  }
  capacity.limits_dissolution |= std::isfinite(state.transfer.max_dissolution_rate);
  capacity.limits_vaporisation |= std::isfinite(state.transfer.max_vaporisation_rate);
  capacity.hinders_dissolution |= state.transfer.dissolution_exponent > 0;
  capacity.hinders_vaporisation |= state.transfer.vaporisation_exponent > 0;
}

/// Checks and drops the commands that follow the last report time, and the names that only they define.
void drop_idle_commands(Case& model, const SiteLookup& sites) {
  Schedule& schedule = model.schedule;
  const auto all = schedule.commands;
  const auto idle = std::ranges::lower_bound(*all, schedule.end(), {}, &DatedCommand::time);
  if (idle == all->end()) return;
  Batch batch(model, sites, *schedule.last_state);
  for (const DatedCommand& command : std::span(idle, all->end())) batch.apply(command);

  schedule.commands = std::make_shared<const std::vector<DatedCommand>>(all->begin(), idle);
  list_names(schedule, schedule.end());
  model.capacity.wells.resize(schedule.well_names.size());
  for (auto* kept : {&schedule.first_state, &schedule.last_state}) {
    FieldState state = **kept;
    state.wells.resize(schedule.well_names.size());
    state.definitions.resize(schedule.well_names.size());
    state.groups.resize(schedule.group_names.size());
    *kept = std::make_shared<const FieldState>(std::move(state));
  }
}

}  // namespace

std::vector<std::string> rehearse(Case& model, const SiteLookup& sites,
                                  const std::function<void(const FieldState&)>& visit) {
  Schedule& schedule = model.schedule;
  list_names(schedule, unlimited);
  Capacity capacity;
  capacity.wells.resize(schedule.well_names.size());
  Timeline timeline(model, [&](int cell) { return capacity.sites[cell] = sites(cell); });

  std::vector<std::string> notes;
  for (int step = 0; step < schedule.step_count(); ++step) {
    const std::shared_ptr<const FieldState> before = timeline.state();
    for (std::string& note : timeline.advance().notes) notes.push_back(std::move(note));
    if (step == 0) schedule.first_state = timeline.state();
    if (timeline.state() == before) continue;
    include_state(capacity, *timeline.state(), *before);
    if (visit) visit(*timeline.state());
  }
  schedule.last_state = timeline.state();
  model.capacity = std::move(capacity);
  drop_idle_commands(model, sites);
  return notes;
}

std::string lack_of_capacity(const Case& model, const FieldState& state) {
  const Capacity& room = model.capacity;
  Capacity needed = room;
  include_state(needed, state, *model.schedule.first_state);
  if (needed.wells != room.wells) return "these connections or segments";
  if (needed.tubing_head_limits != room.tubing_head_limits) return "a limit on a tubing-head pressure";
  if (needed.own_saturation_tables != room.own_saturation_tables)
    return "a connection's own saturation table";
  if (needed.lift_tables != room.lift_tables) return "this VFP table";
  if (needed.sources != room.sources) return "this source";
  if (needed.boundary_kinds != room.boundary_kinds) return "this kind of boundary";
  if (model.thermal &&
      (needed.coldest_inflow < room.coldest_inflow || needed.hottest_inflow > room.hottest_inflow))
    return "so cold or so hot an inflow";
  const auto transfer = [](const Capacity& capacity) {
    return std::array{capacity.limits_dissolution, capacity.limits_vaporisation, capacity.hinders_dissolution,
                      capacity.hinders_vaporisation};
  };
  return transfer(needed) != transfer(room) ? "this limit on dissolution or vaporisation" : "";
}

}  // namespace fluvia::reservoir
