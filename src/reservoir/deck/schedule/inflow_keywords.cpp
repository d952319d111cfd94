#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reservoir/deck/schedule/command_keywords.hpp"

// What enters the reservoir: through injectors, sources and boundaries.

namespace fluvia::reservoir {
namespace {

std::optional<double> read_temperature(const NamedRecord& record) {
  const std::optional<double> kelvin = record.given("temperature");
  if (kelvin && *kelvin <= 0) record.fail("temperature", "lies below absolute zero");
  return kelvin;
}

Phase read_component(const NamedRecord& record, const Case& model) {
  const Phase phase = read_phase(record, "component");
  if (!model.phases[phase]) record.fail("component", "names a phase that the model lacks");
  return phase;
}

Command read_injection_temperature(const NamedRecord& record, const ReadContext&) {
  return SetInjectionTemperature{.wells = record.wells(), .temperature = read_temperature(record)};
}

Command read_injected_tracer(const NamedRecord& record, const ReadContext& context) {
  const std::vector<Tracer>& tracers = context.model.tracers;
  const auto tracer = std::ranges::find(tracers, record.word("tracer"), &Tracer::name);
  if (tracer == tracers.end())
    record.record().fail(fmt::format("TRACER defines no \"{}\"", record.text("tracer")));
  return SetConcentration{.wells = record.wells(),
                          .solute = static_cast<int>(tracer - tracers.begin()),
                          .concentration = record.non_negative("concentration"),
                          .recycled_group = record.has("group") ? read_group(record, "group") : ""};
}

Command read_heat_loss(const NamedRecord& record, const ReadContext&) {
  HeatLoss loss{.surface_temperature = record.positive("surface_temperature"),
                .conductivity = record.positive("conductivity"),
                .heat_capacity = record.positive("heat_capacity"),
                .radius = (record.has("diameter") ? record.positive("diameter") : units::foot) / 2};
  if (record.has("transfer_coefficient"))
    loss.transfer_coefficient = record.non_negative("transfer_coefficient");
  if (record.has("length")) loss.length = record.positive("length");
  return SetHeatLoss{.wells = record.wells(), .loss = loss};
}

Command read_stream(const NamedRecord& record, const ReadContext& context) {
  const Record& all = record.record();
  std::vector<double> fractions;
  for (int component = 0; component < std::ssize(context.model.composition->components); ++component) {
    const int item = record.position("mole_fractions") + component;
    if (all.number(item, 0) < 0) all.fail(fmt::format("item {} cannot be negative", item));
    fractions.push_back(all.number(item, 0));
  }
  const double sum = std::accumulate(fractions.begin(), fractions.end(), 0.0);
  if (std::abs(sum - 1) > 1e-3) all.fail(fmt::format("the mole fractions add up to {:.6g}, not 1", sum));
  for (double& fraction : fractions) fraction /= sum;
  return DefineStream{.name = record.word("stream"), .mole_fractions = fractions};
}

Command read_injected_gas(const NamedRecord& record, const ReadContext&) {
  record.choice<bool>("origin", {{"STREAM", true}});
  return SetStream{.wells = record.wells(), .stream = record.word("stream")};
}

Command read_source(const NamedRecord& record, const ReadContext& context) {
  if (record.has("heat_rate") && record.has("temperature"))
    record.record().fail("give the rate of heat in item 6 or the temperature in item 7, not both");
  return SetSource{.cell = record.cell("i"),
                   .component = read_component(record, context.model),
                   .source = {.rate = record.number("mass_rate"),
                              .heat_rate = record.number("heat_rate"),
                              .temperature = record.has("heat_rate") ? 0.0 : read_temperature(record)}};
}

Command read_boundary(const NamedRecord& record, const ReadContext& context) {
  using enum BoundaryCondition::Kind;
  BoundaryCondition condition{
      .kind = record.choice<BoundaryCondition::Kind>(
          "kind",
          {{"NONE", closed}, {"RATE", rate}, {"FREE", free}, {"DIRICHLET", dirichlet}, {"THERMAL", thermal}}),
      .mass_flux = record.number("mass_flux"),
      .pressure = record.given("pressure"),
      .temperature = read_temperature(record)};
  if (condition.kind == rate || condition.kind == dirichlet)
    condition.phase = read_component(record, context.model);
  return SetBoundary{.faces = record.integer("faces"), .condition = condition};
}

double as_mass_rate(double value, const units::System& unit) { return value * unit.mass() / unit.time; }
double as_power(double value, const units::System& unit) { return value * unit.energy() / unit.time; }
double as_conductivity(double value, const units::System& unit) {
  return as_power(value, unit) / (unit.length * unit.degree());
}
double as_transfer_coefficient(double value, const units::System& unit) {
  return as_conductivity(value, unit) / unit.length;
}
double as_heat_capacity(double value, const units::System& unit) {
  return value * unit.energy() / (unit.length * unit.area() * unit.degree());
}
double as_mass_flux(double value, const units::System& unit) {
  return value * unit.mass() / (unit.time * unit.area());
}

}  // namespace

CommandKeywords inflow_keywords() {
  // clang-format off
  return {
      {"WTEMP", {{"wells"}, {"temperature", as::temperature}}, read_injection_temperature},
      {"WTRACER", {{"wells"}, {"tracer"}, {"concentration", as::number, 0}, only("cumulative_factor", 0), {"group"}},
       read_injected_tracer},
      {"WHEATLOS",
       {{"wells"}, {"surface_temperature", as::temperature}, {"conductivity", as_conductivity},
        {"heat_capacity", as_heat_capacity}, {"diameter", as::length},
        {"transfer_coefficient", as_transfer_coefficient}, {"length", as::length}},
       read_heat_loss},
      {"WELLSTRE", {{"stream"}, {"mole_fractions"}}, read_stream},
      {"WINJGAS", {{"wells"}, {"origin"}, {"stream"}}, read_injected_gas},
      {"SOURCE",
       {{"i"}, {"j"}, {"k"}, {"component"}, {"mass_rate", as_mass_rate, 0}, {"heat_rate", as_power, 0},
        {"temperature", as::temperature}},
       read_source},
      {"BCPROP",
       {{"faces"}, {"kind"}, ignored("component"), {"mass_flux", as_mass_flux, 0}, {"pressure", as::pressure},
        {"temperature", as::temperature}},
       read_boundary}};
  // clang-format on
}

}  // namespace fluvia::reservoir
