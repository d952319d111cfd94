#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/calendar.hpp"
#include "reservoir/deck/restart/restart.hpp"
#include "reservoir/model/restart_layout.hpp"
#include "reservoir/summary/measures.hpp"

namespace fluvia::reservoir {
namespace {

/// Empty if the file lacks it.
std::vector<double> optional_field(const Restart& restart, const Case& model, const std::string& name,
                                   double unit = 1) {
  const auto found = restart.numbers.find(name);
  if (found == restart.numbers.end()) return {};
  std::vector<double> values = found->second;
  if (std::ssize(values) != model.grid.cell_count())
    restart.fail(fmt::format("its {} has {} values, and the deck {} active cells", name, values.size(),
                             model.grid.cell_count()));
  for (double& value : values) {
    if (!std::isfinite(value)) restart.fail(fmt::format("its {} has a value that is no number", name));
    value *= unit;
  }
  return values;
}

std::vector<double> restarted_field(const Restart& restart, const Case& model, const std::string& name,
                                    double unit = 1) {
  if (!restart.numbers.contains(name)) restart.fail("that has no " + name);
  return optional_field(restart, model, name, unit);
}

std::vector<double> as_saturations(std::vector<double> values) {
  for (double& value : values) value = std::clamp(value, 0.0, 1.0);
  return values;
}

void take_time(const Restart& restart, Case& model) {
  using namespace restart;
  const Date date{
      restart.head(year), restart.head(month), restart.head(day),
      restart.head(hour) * units::hour + restart.head(minute) * 60.0 + restart.head(microseconds) * 1e-6};
  if (!date.exists()) restart.fail("its date does not exist");
  model.schedule.begin = date.seconds_since(Date{}.after(static_cast<double>(model.start)));
  if (model.schedule.begin < 0) restart.fail(fmt::format("its date, {}, lies before START", date.text()));
  model.reporting.first_step = restart.keyword->record().integer(2);
}

void take_totals(const Restart& restart, Case& model) {
  using namespace restart;
  const auto totals_of = [&](const char* array, int length, int owner, const TotalPlaces& places) {
    PastTotals totals;
    for_each_total(totals, places, model.reporting.units, [&](double& total, int place, double unit) {
      total = restart.entry(array, length, owner, place) * unit;
    });
    return totals;
  };
  for (int well = 0; well < restart.head(wells); ++well)
    model.initial.well_totals[restart.name("ZWEL", zwel_length, well)] =
        totals_of("XWEL", xwel_length, well, xwel_totals);
  const std::vector<std::string> names = restart.group_names();
  for (int group = 0; group < std::ssize(names); ++group)
    model.initial.group_totals[names[group]] = totals_of("XGRP", xgrp_length, group, xgrp_totals);
}

void take_thresholds(const Restart& restart, Source& source, Case& model) {
  const std::size_t regions = source.count("EQLDIMS", 1);
  const auto stored = restart.numbers.find("THRESHPR");
  for (ThresholdPressure& threshold : model.initial.thresholds) {
    if (threshold.pressure) continue;
    if (stored == restart.numbers.end() || stored->second.size() != regions * regions)
      return restart.lacks(source, "the defaulted pressures of THPRES; give them");
    threshold.pressure = stored->second[threshold.from * regions + threshold.to] * source.units.pressure;
  }
}

}  // namespace

void take_restarted_cells(const Restart& restart, Source& source, Case& model) {
  const units::System& unit = source.units;
  if (model.composition)
    restart.keyword->fail("is not supported with COMPS; a run of Fluvia goes on with --from");
  if (restart.head(restart::unit_system) != system_code(unit))
    restart.fail(fmt::format("that is not in {} units", unit.name));
  for (int axis = 0; axis < 3; ++axis) {
    if (restart.head(restart::dimensions + axis) != model.grid.dimensions[axis])
      restart.fail("its grid has other dimensions");
  }
  take_time(restart, model);
  take_totals(restart, model);
  take_thresholds(restart, source, model);

  InitialState& state = model.initial;
  state.equilibria.clear();
  state.pressure = restarted_field(restart, model, "PRESSURE", unit.pressure);
  if (std::ranges::min(state.pressure) <= 0) restart.fail("it has a pressure that is not positive");
  const bool has_other_phase = std::ranges::count(model.phases, true) > 1;
  const bool needs_water = model.phases[water] && has_other_phase;
  const bool needs_gas = model.phases[gas] && (model.phases[oil] || model.storage);
  state.gas_saturation =
      needs_gas ? as_saturations(restarted_field(restart, model, "SGAS")) : std::vector<double>();
  state.water_saturation =
      needs_water ? as_saturations(restarted_field(restart, model, "SWAT")) : std::vector<double>();
  for (std::size_t cell = 0; needs_gas && needs_water && cell < state.pressure.size(); ++cell)
    state.water_saturation[cell] = std::min(state.water_saturation[cell], 1 - state.gas_saturation[cell]);
  const bool in_brine = model.storage && model.phases[water];
  if (in_brine ? model.storage->dissolves : model.dissolved_gas)
    state.dissolved_gas = restarted_field(restart, model, in_brine ? "RSW" : "RS", unit.gas_oil_ratio());
  if (in_brine ? model.storage->vaporises : model.vaporised_oil)
    state.vaporised_oil = restarted_field(restart, model, in_brine ? "RVW" : "RV", unit.oil_gas_ratio());
  for (NumericalAquifer& aquifer : model.numerical_aquifers)
    std::ranges::fill(aquifer.initial_pressure, std::nullopt);

  if (std::exchange(state.imposed_water, {}).empty()) return;
  const std::vector<double> scaled = optional_field(restart, model, "PPCW", unit.pressure);
  if (scaled.empty())
    return restart.lacks(source, "the capillary pressures of SWATINIT, since the file has no PPCW");
  if (!model.properties.scaling) model.properties.scaling.emplace();
  model.properties.scaling->drainage[pcw] = scaled;
}

void take_restarted_processes(const Restart& restart, Source& source, Case& model) {
  const units::System& unit = source.units;
  InitialState& state = model.initial;
  const bool has_hysteresis = model.properties.hysteresis.has_value();
  if (model.phases[oil] && (has_hysteresis || source.find("VAPPARS") != nullptr)) {
    state.peak_oil = as_saturations(optional_field(restart, model, "SOMAX"));
    if (state.peak_oil.empty())
      restart.lacks(source, "the greatest saturations of oil, since the file has no SOMAX");
  }
  if (model.phases[gas] && has_hysteresis) {
    state.peak_gas = as_saturations(optional_field(restart, model, "SGMAX"));
    if (state.peak_gas.empty()) restart.lacks(source, "the hysteresis of gas, since the file has no SGMAX");
  }
  if (model.thermal) state.temperature = restarted_field(restart, model, "TEMP");
  for (std::size_t cell = 0; model.thermal && cell < state.temperature.size(); ++cell)
    state.temperature[cell] = unit.kelvin(state.temperature[cell]);
  for (Module& module : model.modules)
    module.initial_concentration =
        restarted_field(restart, model, module.field_name, result_unit(measure_of(module), unit).size);
  for (Tracer& tracer : model.tracers)
    tracer.initial_concentration = restarted_field(restart, model, (tracer.name + "F").substr(0, 8));

  if (!model.analytic_aquifers.empty()) restart.lacks(source, "the aquifers of AQUCT and AQUFETP");
  if (model.properties.irreversible_compaction || source.find("ROCK2D") != nullptr)
    restart.lacks(source, "the history of compaction");
  if (source.find("BCPROP") != nullptr) restart.lacks(source, "the initial conditions that BCPROP refers to");
  if (model.solute_count() > 0 || model.thermal || !model.numerical_aquifers.empty() ||
      !model.reporting.region_pairs.empty())
    source.note("The totals of solutes and heat, of aquifers and between regions start anew at the restart");
}

}  // namespace fluvia::reservoir
