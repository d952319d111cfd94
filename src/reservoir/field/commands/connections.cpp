#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

/// How far a well runs along one axis of a cell.
struct Stretch {
  int axis;
  double length;
};

/// The radius at which steady radial flow has the cell's pressure: Peaceman's (1983) for an anisotropic
/// block, and that of the mean pressure for the innermost ring of a radial grid.
double equivalent_radius(const Connect& command, const WellSite& site, int axis) {
  if (command.equivalent_radius > 0) return command.equivalent_radius;
  if (site.sector && axis == 2) {
    const double outer = (*site.sector)[0];
    const double well = command.radius;
    return well * std::exp(outer * outer / (outer * outer - well * well) * std::log(outer / well) - 0.5);
  }
  std::array<double, 3> size = site.size;
  size[2] *= site.net_to_gross;
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  const double k_u = site.permeability[u];
  const double k_v = site.permeability[v];
  const double ratio = k_u * k_v > 0 ? std::sqrt(k_v / k_u) : 1;
  return 0.28 * std::sqrt(ratio * size[u] * size[u] + size[v] * size[v] / ratio) /
         (std::sqrt(ratio) + 1 / std::sqrt(ratio));
}

double factor_of_stretch(const Batch& batch, const Connect& command, const WellSite& site, int address,
                         const Stretch& stretch) {
  const int axis = stretch.axis;
  const bool is_radial = site.sector && axis == 2;
  const double permeability =
      is_radial ? site.permeability[0]
                : std::sqrt(site.permeability[(axis + 1) % 3] * site.permeability[(axis + 2) % 3]);
  const double net_length = stretch.length * (axis == 2 ? site.net_to_gross : 1);
  const double flow_capacity = command.flow_capacity > 0 ? command.flow_capacity : permeability * net_length;
  if (std::isnan(flow_capacity)) {
    batch.fail(fmt::format("cell {} has no permeability; give PERMX in GRID, or the well index in item 8",
                           batch.model.grid.name_of(address)));
  }
  if (flow_capacity == 0) return 0;

  const double resistance =
      std::log(std::max(equivalent_radius(command, site, axis) / command.radius, 1.0)) + command.skin;
  if (!(resistance > 0)) {
    batch.fail(
        fmt::format("the well index in cell {} is not positive: the diameter is too large or the skin too "
                    "negative for the cell; give the index in item 8",
                    batch.model.grid.name_of(address)));
  }
  return (is_radial ? (*site.sector)[1] : 2 * std::numbers::pi) * flow_capacity / resistance;
}

/// An oblique well has the root of the summed squares of its projections' factors (Shu 2005).
double connection_factor(const Batch& batch, const Connect& command, const WellSite& site, int address) {
  if (command.factor > 0) return command.factor;
  if (std::ranges::max(command.lengths) == 0 || command.flow_capacity > 0)
    return factor_of_stretch(batch, command, site, address, {command.axis, site.size[command.axis]});
  double squares = 0;
  for (int axis = 0; axis < 3; ++axis)
    squares += std::pow(factor_of_stretch(batch, command, site, address, {axis, command.lengths[axis]}), 2);
  return std::sqrt(squares);
}

/// A cylinder whose radius is the geometric mean of the well's and that of a disc as large as the cell.
double shear_area(const Connect& command, const WellSite& site) {
  const int axis = command.axis;
  const double outer = std::sqrt(site.size[(axis + 1) % 3] * site.size[(axis + 2) % 3] / std::numbers::pi);
  return 2 * std::numbers::pi * std::sqrt(command.radius * outer) * site.size[axis];
}

void connect_cell(Batch& batch, const Connect& command, WellDefinition& well,
                  const std::array<int, 3>& position) {
  const int address = batch.model.grid.address(well.local_grid, position);
  const WellSite site = batch.sites(address);
  if (site.is_refined) {
    batch.fail(
        fmt::format("a local grid replaces cell {}; connect the well there, with WELSPECL and COMPDATL",
                    batch.model.grid.name_of(address)));
  }
  if (site.cell < 0) {
    batch.effects.notes.push_back(fmt::format("Left out the connection of {} in the inactive cell {}",
                                              batch.model.schedule.well_names[well.index],
                                              batch.model.grid.name_of(address)));
    return;
  }
  std::vector<Perforation>& all = well.perforations;
  auto perforation = std::ranges::find(all, address, &Perforation::address);
  if (perforation == all.end()) {
    perforation = all.emplace(all.end());
    perforation->cell = site.cell;
    perforation->address = address;
    perforation->position = position;
    perforation->depth = site.depth;
    perforation->completion = static_cast<int>(all.size());
  }
  if (command.completion > 0) perforation->completion = command.completion;
  perforation->factor = connection_factor(batch, command, site, address);
  perforation->axis = command.axis;
  perforation->radius = command.radius;
  perforation->shear_area = shear_area(command, site);
  perforation->wall_area = 2 * std::numbers::pi * command.radius * site.size[command.axis];
  perforation->saturation_region =
      command.saturation_region == site.saturation_region ? -1 : command.saturation_region;
  batch.set_status(well, *perforation, command.open);
}

std::vector<Perforation*> chosen(WellDefinition& well, const ConnectionChoice& choice) {
  const auto within = [](int value, std::optional<int> first, std::optional<int> last) {
    return first.value_or(value) <= value && value <= last.value_or(value);
  };
  std::vector<Perforation*> picked;
  for (Perforation& perforation : well.perforations) {
    const auto [i, j, k] = perforation.position;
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
  if (!is_new && well.local_grid != command.local_grid)
    batch.fail(fmt::format("well {} cannot move to another grid", command.name));
  well.local_grid = command.local_grid;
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
    if (well->local_grid != command.local_grid) {
      batch.fail(fmt::format("well {} lies in another grid; COMPDATL names the local grid of WELSPECL",
                             batch.model.schedule.well_names[well->index]));
    }
    const int i = command.column[0].value_or(well->head[0]);
    const int j = command.column[1].value_or(well->head[1]);
    for (int k = command.first_layer; k <= command.last_layer; ++k)
      connect_cell(batch, command, *well, {i, j, k});
  }
}

void act(Batch& batch, const SetWellStatus& command) {
  for (WellDefinition* well : batch.wells(command.wells)) batch.set_status(*well, command.status);
}

void act(Batch& batch, const SetConnectionStatus& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    for (Perforation* perforation : chosen(*well, command.connections))
      batch.set_status(*well, *perforation, command.open);
  }
}

void act(Batch& batch, const ScaleWellIndex& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    if (command.connections) {
      for (Perforation* perforation : chosen(*well, *command.connections))
        perforation->factor *= command.factor;
    } else {
      well->pending_multiplier = command.factor;
    }
  }
}

void act(Batch& batch, const SetProductivity& command) {
  if (batch.model.composition) batch.fail("it is not supported with COMPS");
  for (const int well : batch.select_wells(command.wells)) batch.effects.productivities[well] = command.index;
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
    for (Perforation* perforation : chosen(*well, command.connections))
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
