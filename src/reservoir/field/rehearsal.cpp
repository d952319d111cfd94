#include "reservoir/field/rehearsal.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

#include "reservoir/field/commands/batch.hpp"
#include "reservoir/field/network.hpp"

namespace fluvia::reservoir {
namespace {

/// Numbers the wells and groups that commands before the time `end` define, and lists the quantities.
void list_names(Schedule& schedule, double end) {
  schedule.well_names.clear();
  schedule.well_numbers.clear();
  schedule.group_names = {"FIELD"};
  const auto add_group = [&](const std::string& name) {
    if (std::ranges::count(schedule.group_names, name) == 0) schedule.group_names.push_back(name);
  };
  for_each_command(*schedule.commands, [&](const DatedCommand& dated) {
    if (dated.time >= end) return;
    if (const auto* well = std::get_if<DefineWell>(&dated.command)) {
      add_group(well->group);
      if (schedule.well_numbers.emplace(well->name, schedule.well_names.size()).second)
        schedule.well_names.push_back(well->name);
    } else if (const auto* link = std::get_if<SetParent>(&dated.command)) {
      add_group(link->child);
      add_group(link->parent);
    } else if (const auto* assigned = std::get_if<AssignQuantity>(&dated.command)) {
      schedule.quantity_units.try_emplace(assigned->name);
    } else if (const auto* defined = std::get_if<DefineQuantity>(&dated.command)) {
      schedule.quantity_units.try_emplace(defined->name);
    } else if (const auto* label = std::get_if<SetQuantityUnit>(&dated.command)) {
      schedule.quantity_units[label->name] = label->unit;
    }
  });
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
  for (const Segment& segment : well.segments) capacity.flow_devices |= segment.device.coefficient > 0;
  capacity.tubing_head_limits |= well.limits[tubing_head_pressure].has_value();
  if (well.heat_loss) include_temperature(capacity, well.heat_loss->surface_temperature);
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
  for (std::size_t k = known.face_scalings.size(); k < state.face_scalings.size(); ++k) {
    for (const ScaledFace& face : *state.face_scalings[k])
      capacity.scaled_faces.emplace(face.first, face.second);
  }
  capacity.tubing_head_limits |= !state.network.empty();
  const TransferRules& rules = state.transfer;
  const bool dissolves_by_region =
      !rules.regional_dissolution_rates.empty() || !rules.convection_factors.empty();
  const bool vaporises_by_region = !rules.regional_vaporisation_rates.empty();
  capacity.limits_dissolution |= std::isfinite(rules.max_dissolution_rate) || dissolves_by_region;
  capacity.limits_vaporisation |= std::isfinite(rules.max_vaporisation_rate) || vaporises_by_region;
  capacity.regional_limits |= dissolves_by_region || vaporises_by_region;
  capacity.convection |= !rules.convection_factors.empty();
  capacity.hinders_dissolution |= state.transfer.dissolution_exponent > 0;
  capacity.hinders_vaporisation |= state.transfer.vaporisation_exponent > 0;
}

/// Finds out what actions may come to ask for, since nobody knows when they will run or for which wells.
class ActionRehearsal {
 public:
  /// Takes the actions that the last report step has defined.
  void watch(const Timeline& timeline) {
    for (const Action& action : timeline.state()->actions) {
      if (!seen_.insert(action.definition.get()).second) continue;
      Timeline trial = timeline;
      waiting_.emplace_back(action.definition, !failure(trial, action.definition, {}));
    }
  }

  /// Runs each once, for all wells. Throws if one makes sense neither now nor when it was defined.
  void run_all(Timeline& timeline, Capacity& capacity) {
    for (std::size_t next = 0; next < waiting_.size(); ++next) {
      const auto [definition, made_sense] = waiting_[next];
      const std::shared_ptr<const FieldState> before = timeline.state();
      std::vector<int> wells;
      for (int well = 0; well < std::ssize(before->wells); ++well) {
        if (before->wells[well]) wells.push_back(well);
      }
      if (failure(timeline, definition, wells)) {
        const std::exception_ptr error = failure(timeline, definition, {});
        if (error && !made_sense) std::rethrow_exception(error);
      }
      include_state(capacity, *timeline.state(), *before);
      watch(timeline);
    }
  }

 private:
  using Definition = std::shared_ptr<const ActionDefinition>;

  static std::exception_ptr failure(Timeline& timeline, const Definition& definition,
                                    std::vector<int> wells) {
    const std::vector<Action>& actions = timeline.state()->actions;
    const auto place = std::ranges::find(actions, definition->name,
                                         [](const Action& action) { return action.definition->name; });
    const RunAction run{.action = static_cast<int>(place - actions.begin()), .wells = std::move(wells)};
    try {
      timeline.apply(
          std::array{DatedCommand{.command = DefineAction{definition}}, DatedCommand{.command = run}});
    } catch (const InputError&) {
      return std::current_exception();
    }
    return nullptr;
  }

  std::set<const ActionDefinition*> seen_;
  std::vector<std::pair<Definition, bool>> waiting_;
};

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
  ActionRehearsal actions;
  for (int step = 0; step < schedule.step_count(); ++step) {
    const std::shared_ptr<const FieldState> before = timeline.state();
    for (std::string& note : timeline.advance().notes) notes.push_back(std::move(note));
    if (step == 0) schedule.first_state = timeline.state();
    if (timeline.state() == before) continue;
    include_state(capacity, *timeline.state(), *before);
    actions.watch(timeline);
    const Network checked(*timeline.state(), schedule);
    if (visit) visit(*timeline.state());
  }
  actions.run_all(timeline, capacity);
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
  if (needed.flow_devices != room.flow_devices) return "a device in a segment";
  if (needed.tubing_head_limits != room.tubing_head_limits) return "a limit on a tubing-head pressure";
  if (needed.own_saturation_tables != room.own_saturation_tables)
    return "a connection's own saturation table";
  if (needed.lift_tables != room.lift_tables) return "this VFP table";
  if (needed.scaled_faces != room.scaled_faces) return "this multiplier";
  if (needed.sources != room.sources) return "this source";
  if (needed.boundary_kinds != room.boundary_kinds) return "this kind of boundary";
  if (model.thermal &&
      (needed.coldest_inflow < room.coldest_inflow || needed.hottest_inflow > room.hottest_inflow))
    return "so cold or so hot an inflow";
  const auto transfer = [](const Capacity& capacity) {
    return std::array{capacity.limits_dissolution,  capacity.limits_vaporisation,
                      capacity.hinders_dissolution, capacity.hinders_vaporisation,
                      capacity.regional_limits,     capacity.convection};
  };
  return transfer(needed) != transfer(room) ? "this limit on dissolution or vaporisation" : "";
}

}  // namespace fluvia::reservoir
