#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "reservoir/deck/schedule/draft.hpp"

// What enters the reservoir: through injectors, sources and boundaries.

namespace fluvia::reservoir {

namespace {

double non_negative(const Record& record, int item) {
  if (record.number(item, 0) < 0) record.fail(fmt::format("item {} cannot be negative", item));
  return record.number(item, 0);
}

std::optional<double> temperature(const ScheduleDraft& draft, const Record& record, int item) {
  if (!record.has(item)) return std::nullopt;
  const double kelvin = draft.unit.kelvin(record.number(item));
  if (kelvin <= 0) record.fail(fmt::format("item {} lies below absolute zero", item));
  return kelvin;
}

Phase component(const ScheduleDraft& draft, const Record& record, int item) {
  const auto phase = static_cast<Phase>(record.choice(item, {"WATER", "OIL", "GAS"}));
  if (!draft.model.phases[phase]) record.fail(fmt::format("the model lacks the phase in item {}", item));
  return phase;
}

void read_injection_temperature(ScheduleDraft& draft, const Record& record) {
  for (WellDraft* well : draft.wells(record)) well->injection_temperature = temperature(draft, record, 2);
}

void read_injected_polymer(ScheduleDraft& draft, const Record& record) {
  const double concentration = non_negative(record, 2) * draft.unit.mass() / draft.unit.liquid_volume;
  if (concentration > std::ranges::min(draft.model.polymer->greatest_concentration) * (1 + 1e-9))
    record.fail("item 2 exceeds PLYMAX");
  for (WellDraft* well : draft.wells(record)) well->polymer_concentration = concentration;
  record.accept(3, 0);
}

void read_injected_tracer(ScheduleDraft& draft, const Record& record) {
  const std::vector<Tracer>& tracers = draft.model.tracers;
  const auto tracer = std::ranges::find(tracers, record.word(2), &Tracer::name);
  if (tracer == tracers.end()) record.fail(fmt::format("TRACER defines no \"{}\"", record.text(2)));
  for (WellDraft* well : draft.wells(record))
    well->tracer_concentrations[static_cast<int>(tracer - tracers.begin())] = non_negative(record, 3);
}

void read_stream(ScheduleDraft& draft, const Record& record) {
  std::vector<double> fractions;
  for (int i = 0; i < std::ssize(draft.model.composition->components); ++i)
    fractions.push_back(non_negative(record, 2 + i));
  const double sum = std::accumulate(fractions.begin(), fractions.end(), 0.0);
  if (std::abs(sum - 1) > 1e-3) record.fail(fmt::format("the mole fractions add up to {:.6g}, not 1", sum));
  for (double& fraction : fractions) fraction /= sum;
  draft.streams[record.word(1)] = fractions;
}

void read_injected_gas(ScheduleDraft& draft, const Record& record) {
  record.choice(2, {"STREAM"});
  const auto stream = draft.streams.find(record.word(3));
  if (stream == draft.streams.end()) record.fail(fmt::format("WELLSTRE defines no \"{}\"", record.text(3)));
  for (WellDraft* well : draft.wells(record)) well->stream = stream->second;
}

void read_source(ScheduleDraft& draft, const Record& record) {
  const units::System& unit = draft.unit;
  const int cell = draft.cells.active_index[draft.source.cell(record, 1)];
  if (cell < 0) record.fail("the cell is inactive");
  if (record.has(6) && record.has(7))
    record.fail("give the rate of heat in item 6 or the temperature in item 7, not both");
  draft.period.sources[{cell, component(draft, record, 4)}] = {
      record.number(5, 0) * unit.mass() / unit.time, record.number(6, 0) * unit.energy() / unit.time,
      record.has(6) ? std::optional(0.0) : temperature(draft, record, 7)};
}

void read_boundary(ScheduleDraft& draft, const Record& record) {
  const units::System& unit = draft.unit;
  const int group = record.integer(1);
  if (std::ranges::count(draft.model.grid.boundary_faces, group, &BoundaryFace::group) == 0) {
    record.fail(fmt::format("BCCON gives the number {} to no face of an active cell", group));
  }
  BoundaryCondition condition{static_cast<BoundaryCondition::Kind>(
      record.choice(2, {"NONE", "RATE", "FREE", "DIRICHLET", "THERMAL"}))};
  const bool has_fluid =
      condition.kind == BoundaryCondition::rate || condition.kind == BoundaryCondition::dirichlet;
  if (has_fluid) condition.phase = component(draft, record, 3);
  if (!has_fluid) record.ignore({3});
  condition.mass_flux = record.number(4, 0) * unit.mass() / (unit.time * unit.area());
  if (record.has(5)) condition.pressure = record.number(5) * unit.pressure;
  condition.temperature = temperature(draft, record, 6);
  draft.period.boundaries[group] = condition;
}

}  // namespace

RecordReaders stream_readers() {
  return {{"WTEMP", read_injection_temperature},
          {"WPOLYMER", read_injected_polymer},
          {"WTRACER", read_injected_tracer},
          {"WELLSTRE", read_stream},
          {"WINJGAS", read_injected_gas},
          {"SOURCE", read_source},
          {"BCPROP", read_boundary}};
}

}  // namespace fluvia::reservoir
