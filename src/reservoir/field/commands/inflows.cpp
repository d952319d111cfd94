#include <fmt/core.h>

#include <algorithm>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {

void act(Batch& batch, const SetInjectionTemperature& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->injection_temperature = command.temperature;
}

void act(Batch& batch, const SetConcentration& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    well->concentrations[command.solute] = command.concentration;
    well->recycled_groups.erase(command.solute);
    if (!command.recycled_group.empty())
      well->recycled_groups[command.solute] = batch.find_group(command.recycled_group);
  }
}

void act(Batch& batch, const SetHeatLoss& command) {
  for (WellDefinition* well : batch.wells(command.wells)) well->heat_loss = command.loss;
}

void act(Batch& batch, const SetWellTables& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    for (const auto& [name, number] : command.tables) well->module_tables[name] = number;
  }
}

void act(Batch& batch, const DefineStream& command) {
  batch.state.streams[command.name] = command.mole_fractions;
}

void act(Batch& batch, const SetStream& command) {
  const auto stream = batch.state.streams.find(command.stream);
  if (stream == batch.state.streams.end())
    batch.fail(fmt::format("WELLSTRE defines no \"{}\"", command.stream));
  for (WellDefinition* well : batch.wells(command.wells)) well->stream = stream->second;
}

void act(Batch& batch, const SetSource& command) {
  const int cell = batch.sites(command.cell).cell;
  if (cell < 0) batch.fail("the cell is inactive");
  batch.state.sources[{cell, command.component}] = command.source;
}

void act(Batch& batch, const SetBoundary& command) {
  if (std::ranges::count(batch.model.grid.boundary_faces, command.faces, &BoundaryFace::group) == 0)
    batch.fail(fmt::format("BCCON gives the number {} to no face of an active cell", command.faces));
  batch.state.boundaries[command.faces] = command.condition;
}

}  // namespace fluvia::reservoir
