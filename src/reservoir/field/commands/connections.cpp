#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

/// Peaceman (1983), for a well along an axis through an anisotropic cell.
double connection_factor(const Batch& batch, const Connect& command, const WellSite& site, int cell) {
  if (command.factor > 0) return command.factor;

  std::array<double, 3> size = site.size;
  size[2] *= site.net_to_gross;
  const int u = (command.axis + 1) % 3;
  const int v = (command.axis + 2) % 3;
  const double k_u = site.permeability[u];
  const double k_v = site.permeability[v];
  const double flow_capacity =
      command.flow_capacity > 0 ? command.flow_capacity : std::sqrt(k_u * k_v) * size[command.axis];
  if (std::isnan(flow_capacity)) {
    batch.fail(fmt::format("cell {} has no permeability; give PERMX in GRID, or the well index in item 8",
                           batch.lattice.name(cell)));
  }
  if (flow_capacity == 0) return 0;

  double equivalent_radius = command.equivalent_radius;
  if (equivalent_radius <= 0) {
    const double ratio = k_u * k_v > 0 ? std::sqrt(k_v / k_u) : 1;
    equivalent_radius = 0.28 * std::sqrt(ratio * size[u] * size[u] + size[v] * size[v] / ratio) /
                        (std::sqrt(ratio) + 1 / std::sqrt(ratio));
  }
  const double resistance = std::log(std::max(equivalent_radius / command.radius, 1.0)) + command.skin;
  if (resistance <= 0) {
    batch.fail(
        fmt::format("the well index in cell {} is not positive: the diameter is too large or the skin too "
                    "negative for the cell; give the index in item 8",
                    batch.lattice.name(cell)));
  }
  return 2 * std::numbers::pi * flow_capacity / resistance;
}

/// A cylinder whose radius is the geometric mean of the well's and that of a disc as large as the cell.
double shear_area(const Connect& command, const WellSite& site) {
  const int axis = command.axis;
  const double outer = std::sqrt(site.size[(axis + 1) % 3] * site.size[(axis + 2) % 3] / std::numbers::pi);
  return 2 * std::numbers::pi * std::sqrt(command.radius * outer) * site.size[axis];
}

void connect_cell(Batch& batch, const Connect& command, WellDefinition& well, int cell) {
  const WellSite site = batch.sites(cell);
  if (site.cell < 0) {
    batch.effects.notes.push_back(fmt::format("Left out the connection of {} in the inactive cell {}",
                                              batch.model.schedule.well_names[well.index],
                                              batch.lattice.name(cell)));
    return;
  }
  std::vector<Perforation>& all = well.perforations;
  auto perforation = std::ranges::find(all, cell, &Perforation::cartesian_index);
  if (perforation == all.end()) {
    perforation = all.emplace(all.end());
    perforation->cell = site.cell;
    perforation->cartesian_index = cell;
    perforation->depth = site.depth;
    perforation->completion = static_cast<int>(all.size());
  }
  perforation->factor = connection_factor(batch, command, site, cell);
  perforation->shear_area = shear_area(command, site);
  perforation->saturation_region =
      command.saturation_region == site.saturation_region ? -1 : command.saturation_region;
  batch.set_status(well, *perforation, command.open);
}

std::vector<Perforation*> chosen(WellDefinition& well, const ConnectionChoice& choice,
                                 const Lattice& lattice) {
  const auto within = [](int value, std::optional<int> first, std::optional<int> last) {
    return first.value_or(value) <= value && value <= last.value_or(value);
  };
  std::vector<Perforation*> picked;
  for (Perforation& perforation : well.perforations) {
    const auto [i, j, k] = lattice.position(perforation.cartesian_index);
    const bool in_column = choice.column[0].value_or(i) == i && choice.column[1].value_or(j) == j;
    if (in_column && within(k, choice.first_layer, choice.last_layer) &&
        within(perforation.completion, choice.first_completion, choice.last_completion))
      picked.push_back(&perforation);
  }
  return picked;
}

}  // namespace

void act(Batch& batch, const DefineWell& command) {
  const auto number = batch.model.schedule.well_numbers.find(command.name);
  if (number == batch.model.schedule.well_numbers.end())
    batch.fail(
        fmt::format("the run has no room for a well \"{}\", which the schedule never names", command.name));
  const bool is_new = !batch.has_well(number->second);
  WellDefinition& well = batch.well(number->second);
  for (int axis = 0; axis < 2; ++axis) {
    if (is_new && !command.head[axis])
      batch.fail(fmt::format("the new well {} needs the {} of its head", command.name, "IJ"[axis]));
    well.head[axis] = command.head[axis].value_or(well.head[axis]);
  }
  well.group = batch.define_group(command.group);
  well.given_depth = command.reference_depth;
  well.preferred_phase = command.preferred_phase;
  well.status_when_closed = command.status_when_closed;
  well.crossflow = command.crossflow;
  well.regional_voidage = command.regional_voidage;
}

void act(Batch& batch, const Connect& command) {
  if (command.saturation_region < -1 ||
      command.saturation_region >= std::ssize(batch.model.properties.saturation))
    batch.fail(fmt::format("there is no saturation table {}", command.saturation_region + 1));
  for (WellDefinition* well : batch.wells(command.wells)) {
    const int i = command.column[0].value_or(well->head[0]);
    const int j = command.column[1].value_or(well->head[1]);
    for (int k = command.first_layer; k <= command.last_layer; ++k)
      connect_cell(batch, command, *well, batch.lattice.index(i, j, k));
  }
}

void act(Batch& batch, const SetWellStatus& command) {
  for (WellDefinition* well : batch.wells(command.wells)) batch.set_status(*well, command.status);
}

void act(Batch& batch, const SetConnectionStatus& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    for (Perforation* perforation : chosen(*well, command.connections, batch.lattice))
      batch.set_status(*well, *perforation, command.open);
  }
}

void act(Batch& batch, const ScaleWellIndex& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    if (command.connections) {
      for (Perforation* perforation : chosen(*well, *command.connections, batch.lattice))
        perforation->factor *= command.factor;
    } else {
      well->pending_multiplier = command.factor;
    }
  }
}

void act(Batch& batch, const DefineIndexTables& command) { batch.state.index_tables = command.tables; }

void act(Batch& batch, const SetIndexTable& command) {
  const std::vector<Curve>& tables = batch.state.index_tables;
  if (command.table < 0 || command.table > std::ssize(tables))
    batch.fail(fmt::format("PIMULTAB has given no table {}", command.table));
  for (WellDefinition* well : batch.wells(command.wells))
    well->index_multiplier = command.table == 0 ? Curve{} : tables[command.table - 1];
}

void act(Batch& batch, const SetCompletion& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    for (Perforation* perforation : chosen(*well, command.connections, batch.lattice))
      perforation->completion = command.completion;
  }
}

void act(Batch& batch, const SetConnectionOrder& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->order = command.order;
}

void act(Batch& batch, const EditWellList& command) {
  if (!command.list.starts_with('*')) batch.fail("the name of a list starts with *");
  std::vector<int> wells;
  for (const std::string& pattern : command.wells) {
    for (const int well : batch.select_wells(pattern)) wells.push_back(well);
  }
  auto& lists = batch.state.well_lists;
  if (command.edit == EditWellList::create) lists[command.list].clear();
  for (const int well : wells) {
    for (auto& [name, members] : lists) {
      if (name == command.list || command.edit == EditWellList::move) std::erase(members, well);
    }
    if (command.edit != EditWellList::remove) lists[command.list].push_back(well);
  }
}

}  // namespace fluvia::reservoir
