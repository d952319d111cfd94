#include "reservoir/adjoint/observer.hpp"

#include <algorithm>

#include "reservoir/adjoint/differences.hpp"
#include "reservoir/adjoint/periods.hpp"
#include "reservoir/adjoint/watched_vectors.hpp"

namespace fluvia::reservoir {

namespace {

using Value = std::function<double()>;

void add_stream_slopes(Streams& streams, Streams& bars, const Value& value) {
  for (const auto stream : {&Streams::produced, &Streams::injected}) {
    for (const auto kind : {&Stream::rate, &Stream::total}) {
      for (const auto where : {&Flows::surface, &Flows::reservoir})
        add_slopes(streams.*stream.*kind.*where, bars.*stream.*kind.*where, value);
    }
  }
  for (std::size_t k = 0; k < streams.solutes.size(); ++k) {
    for (const auto number :
         {&Solute::produced_rate, &Solute::produced_total, &Solute::injected_rate, &Solute::injected_total})
      add_slope(streams.solutes[k].*number, bars.solutes[k].*number, value);
  }
}

void add_connection_slopes(WellResult& well, WellResult& bars, const Value& value) {
  for (std::size_t k = 0; k < well.connections.size(); ++k) {
    for (const auto volumes :
         {&ConnectionResult::rate, &ConnectionResult::produced, &ConnectionResult::injected})
      add_slopes(well.connections[k].*volumes, bars.connections[k].*volumes, value);
    add_slope(well.connections[k].pressure, bars.connections[k].pressure, value);
  }
}

/// Sets the rates of `to` to `kept` times themselves, plus `factor` times the rates or the totals of `from`.
void combine_rates(Streams& to, double kept, const Streams& from, Flows Stream::*kind, double factor) {
  for (const auto stream : {&Streams::produced, &Streams::injected}) {
    for (const auto where : {&Flows::surface, &Flows::reservoir}) {
      Rates& rates = (to.*stream).rate.*where;
      for (int p = 0; p < phase_count; ++p)
        rates[p] = kept * rates[p] + factor * (from.*stream.*kind.*where)[p];
    }
  }
  const bool totals = kind == &Stream::total;
  for (std::size_t k = 0; k < to.solutes.size(); ++k) {
    const Solute given = from.solutes[k];
    Solute& solute = to.solutes[k];
    solute.produced_rate =
        kept * solute.produced_rate + factor * (totals ? given.produced_total : given.produced_rate);
    solute.injected_rate =
        kept * solute.injected_rate + factor * (totals ? given.injected_total : given.injected_rate);
  }
}

/// The transpose of the ledger: a rate counts in its own total, and in the rates of the groups above it.
void pull_back_ledger(const Readings& results, Readings& bars) {
  const FieldState& field = *results.in_force;
  for (int g = 0; g < std::ssize(bars.groups); ++g) {
    if (field.groups[g])
      combine_rates(bars.groups[g], 1, bars.groups[g], &Stream::total,
                    results.step_length * uptime(field, g));
  }
  for (std::size_t w = 0; w < bars.wells.size(); ++w) {
    const WellResult& well = results.wells[w];
    if (well.status == WellStatus::shut) continue;
    WellResult& own = bars.wells[w];
    const double duration = results.step_length * well.efficiency;
    combine_rates(own, 1, own, &Stream::total, duration);
    double efficiency = field.wells[w]->efficiency;
    for_each_ancestor(field, field.wells[w]->group, [&](int group) {
      combine_rates(own, 1, bars.groups[group], &Stream::rate, efficiency);
      efficiency *= field.groups[group]->efficiency;
    });
    for (std::size_t k = 0; k < own.connections.size(); ++k) {
      ConnectionResult& bar = own.connections[k];
      for (int p = 0; p < phase_count; ++p)
        bar.rate[p] += duration * (well.connections[k].rate[p] > 0 ? bar.produced[p] : -bar.injected[p]);
    }
  }
}

void keep_totals_alone(Readings& bars) {
  for (GroupResult& group : bars.groups) combine_rates(group, 0, group, &Stream::rate, 0);
  for (WellResult& well : bars.wells) {
    combine_rates(well, 0, well, &Stream::rate, 0);
    well.bottom_hole_pressure = well.tubing_head_pressure = 0;
    for (ConnectionResult& connection : well.connections)
      connection = {.produced = connection.produced, .injected = connection.injected};
  }
}

int index_of(const std::vector<std::string>& names, const std::string& name) {
  return static_cast<int>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

Observer::Observer(const Case& model, const std::vector<std::string>& labels, Simulator& simulator)
    : model_(model),
      summary_(watched_vectors(model, labels)),
      maps_(watched_maps(model, labels)),
      simulator_(simulator),
      initial_field_(simulator.sums().field()) {
  const WellLayout& layout = simulator.wells().layout();
  bars_.groups.resize(model.schedule.group_names.size());
  bars_.wells.resize(layout.well_count());
  for (GroupResult& group : bars_.groups) group.solutes.resize(model.solute_count());
  for (int w = 0; w < layout.well_count(); ++w) {
    bars_.wells[w].solutes.resize(model.solute_count());
    bars_.wells[w].connections.resize(layout.end_slot(w) - layout.first_slot(w));
  }
  response_.first_day = simulator.time() / units::day;
  const std::vector<double> values = summary_.values(simulator.results());
  for (std::size_t k = 0; k < values.size(); ++k) response_.at_start[summary_.vectors()[k].label] = values[k];
  record_maps();
}

double Observer::next_time() const {
  double next = unlimited;
  for (const WatchedMap& map : maps_) {
    if (!response_.curves.contains(map.label)) next = std::min(next, map.time);
  }
  return next;
}

void Observer::record_maps() {
  const Cells& cells = simulator_.cells();
  for (const WatchedMap& map : maps_) {
    if (!map.is_at(simulator_.time())) continue;
    const auto [property, phase] = *source_of(map.field, cells.features());
    std::vector<double> values = cells.sample(property, phase);
    cells.ranks().broadcast(values);
    for (double& value : values) value = (value - map.unit.zero) / map.unit.size;
    response_.curves[map.label] = std::move(values);
  }
}

void Observer::record() {
  if (simulator_.at_report_time()) response_.reports.push_back(static_cast<int>(response_.days.size()));
  response_.days.push_back(simulator_.time() / units::day);
  const std::vector<double> values = summary_.values(simulator_.results());
  for (std::size_t k = 0; k < values.size(); ++k)
    response_.curves[summary_.vectors()[k].label].push_back(values[k]);
  record_maps();
}

void Observer::record_for_adjoint() {
  record();
  WellOperator& wells = simulator_.wells();
  StepRecord& step = steps_.emplace_back(StepRecord{.results = simulator_.results(),
                                                    .in_force = simulator_.in_force(),
                                                    .field = simulator_.sums().field(),
                                                    .tape = wells.take_tape()});
  const FieldControl& field = simulator_.field();
  step.period = period_at(step.results.current_step, step.tape.time, field.own_commands());
  if (field.quantities().last_update().time_steps == step.results.time_steps)
    step.quantities = field.quantities().last_update();
  for (int w = 0; w < wells.layout().well_count(); ++w)
    step.gauges.push_back(wells.gauge(w, wells.reports()[w]));
  for (int r = 0; r < simulator_.sums().region_count(); ++r)
    step.regions.push_back(simulator_.sums().region(r));
}

QuantityValues Observer::quantity_bars(int step, const Curves& slopes) const {
  QuantityValues bars;
  for (const SummaryVector& vector : summary_.vectors()) {
    if (!is_user_quantity(vector.mnemonic)) continue;
    const auto& names = vector.mnemonic[0] == 'W' ? model_.schedule.well_names : model_.schedule.group_names;
    std::vector<double>& own = bars[vector.mnemonic];
    own.resize(vector.name.empty() ? 1 : names.size());
    own[vector.name.empty() ? 0 : index_of(names, vector.name)] = slopes.at(vector.label).at(step);
  }
  return bars;
}

void Observer::pull_back_maps(double time, const Curves& slopes, ReportBars& bars) const {
  for (const WatchedMap& map : maps_) {
    if (!map.is_at(time)) continue;
    const auto [property, phase] = *source_of(map.field, simulator_.cells().features());
    const std::vector<double>& of_cells = slopes.at(map.label);
    for (int cell = 0; cell < std::ssize(of_cells); ++cell) {
      if (of_cells[cell] != 0) bars.probes.push_back({cell, property, phase, of_cells[cell] / map.unit.size});
    }
  }
}

ReportBars Observer::pull_back_start(const Curves& slopes) const {
  ReportBars bars{.field = initial_field_bars_};
  pull_back_maps(model_.schedule.begin, slopes, bars);
  return bars;
}

ReportBars Observer::pull_back(int step, const Curves& slopes, const Demands& demands) {
  StepRecord& record = steps_[step];
  ReportBars bars{.wells = {std::vector<WellOutputBars>(record.gauges.size())},
                  .regions = std::vector<Sums>(record.regions.size()),
                  .field = demands.field,
                  .aquifers = std::vector<AquiferResult>(model_.analytic_aquifers.size())};
  keep_totals_alone(bars_);
  for (std::size_t column = 0; column < summary_.vectors().size(); ++column) {
    const SummaryVector& vector = summary_.vectors()[column];
    const double bar = slopes.at(vector.label).at(step);
    if (bar != 0 && !is_user_quantity(vector.mnemonic))
      pull_back_vector({&summary_, column, bar}, record, bars);
  }
  for (const Demands::OfVector& demand : demands.vectors) {
    const std::string& mnemonic = demand.summary->vectors()[demand.column].mnemonic;
    if (is_held_vector(mnemonic)) continue;
    if (!is_covered_vector(model_, mnemonic))
      throw InputError("the adjoint does not cover the summary vector " + mnemonic +
                       ", which a formula of UDQ uses");
    pull_back_vector(demand, record, bars);
  }
  pull_back_maps(record.results.time, slopes, bars);
  pull_back_ledger(record.results, bars_);
  for (int w = 0; w < std::ssize(record.gauges); ++w) {
    if (record.gauges[w].well == nullptr) continue;
    pull_back_meter(w, record, bars);
    pull_back_connections(w, bars);
  }
  return bars;
}

void Observer::pull_back_vector(const Demands::OfVector& demand, StepRecord& step, ReportBars& bars) {
  const SummaryVector& vector = demand.summary->vectors()[demand.column];
  Readings& results = step.results;
  const Value value = [&] { return demand.bar * demand.summary->value(demand.column, results); };
  const char owner = vector.mnemonic[0];
  const bool is_stored = region_quantity(vector.mnemonic.substr(1)) || vector.mnemonic == "FOE";
  if (owner == 'B') {
    // The summary names the field and the cell by asking for them.
    Readings asking;
    asking.cell_values = [&](CellField field, std::span<const int> cells) {
      if (const auto source = source_of(field, simulator_.cells().features()))
        bars.probes.push_back({cells[0], source->first, source->second, demand.bar / vector.unit.size});
      return std::vector<double>(1);
    };
    demand.summary->value(demand.column, asking);
  } else if (vector.mnemonic.substr(1, 2) == "AQ") {
    for (std::size_t a = 0; a < bars.aquifers.size(); ++a) {
      for (const auto number : {&AquiferResult::rate, &AquiferResult::total})
        add_slope(results.analytic_aquifers[a].*number, bars.aquifers[a].*number, value);
    }
  } else if (owner == 'F' && is_stored) {
    pull_back_sums(step.field, results.field, bars.field, value);
    if (vector.mnemonic == "FOE")
      pull_back_sums(initial_field_, results.initial_field, initial_field_bars_, value);
  } else if (owner == 'R' && is_stored) {
    const int r = vector.number - 1;
    pull_back_sums(step.regions[r], results.regions[r], bars.regions[r], value);
  } else if (owner == 'R' || owner == 'C') {
    for (std::size_t w = 0; w < results.wells.size(); ++w) {
      if (owner == 'R' || model_.schedule.well_names[w] == vector.name)
        add_connection_slopes(results.wells[w], bars_.wells[w], value);
    }
  } else if (owner == 'W') {
    const int w = index_of(model_.schedule.well_names, vector.name);
    add_stream_slopes(results.wells[w], bars_.wells[w], value);
    for (const auto pressure : {&WellResult::bottom_hole_pressure, &WellResult::tubing_head_pressure})
      add_slope(results.wells[w].*pressure, bars_.wells[w].*pressure, value);
  } else {
    const int g = owner == 'F' ? 0 : index_of(model_.schedule.group_names, vector.name);
    add_stream_slopes(results.groups[g], bars_.groups[g], value);
  }
}

void Observer::pull_back_sums(Sums& sums, RegionResult& described, Sums& bars, const Value& value) const {
  const RegionResult kept = described;
  const auto of_sums = [&] {
    described = simulator_.sums().describe(sums);
    return value();
  };
  add_slopes(sums, bars, of_sums, sums.pore_volume());
  described = kept;
}

void Observer::pull_back_meter(int well, StepRecord& step, ReportBars& bars) const {
  WellGauge& gauge = step.gauges[well];
  const WellResult& given = bars_.wells[well];
  const Flows& flows = (gauge.well->producer ? given.produced : given.injected).rate;
  std::array<double, max_modules> module_bars{};
  for (int slot = 0; slot < std::ssize(model_.modules); ++slot) {
    const Solute& solute = given.solutes[model_.solute_of_module(slot)];
    module_bars[slot] = gauge.well->producer ? solute.produced_rate : solute.injected_rate;
  }
  WellOutputBars& outputs = bars.wells.wells[well];
  outputs.pressure = given.bottom_hole_pressure;
  const bool by_volume = flows.reservoir != Rates{};
  const bool by_module = module_bars != std::array<double, max_modules>{};
  if (flows.surface == Rates{} && !by_volume && !by_module && given.tubing_head_pressure == 0) return;

  const WellMeter meter = simulator_.wells().meter();
  const auto read = [&] { return meter.read(gauge, {meter.cells, step.field}); };
  // Changes are summed, so that a large term does not drown a small one.
  const auto change = [&, before = read()] {
    const WellReading now = read();
    double sum = given.tubing_head_pressure * (now.tubing_head_pressure - before.tubing_head_pressure);
    for (int slot = 0; slot < max_modules; ++slot)
      sum += module_bars[slot] * (now.module_rates[slot] - before.module_rates[slot]);
    for (int p = 0; p < phase_count; ++p) {
      sum += flows.surface[p] * (now.surface[p] - before.surface[p]) +
             flows.reservoir[p] * (now.reservoir[p] - before.reservoir[p]);
    }
    return sum;
  };
  add_slopes(gauge.report.rate.data, outputs.rate.data, change);
  if (by_volume) add_slopes(step.field, bars.field, change, step.field.pore_volume());
  if (given.tubing_head_pressure == 0) return;
  add_slope(gauge.report.pressure, outputs.pressure, change);
  add_slope(gauge.report.top_density, outputs.top_density, change);
}

void Observer::pull_back_connections(int well, ReportBars& bars) const {
  const WellOperator& wells = simulator_.wells();
  int slot = wells.layout().first_slot(well) - 1;
  for (const ConnectionResult& given : bars_.wells[well].connections) {
    ++slot;
    if (given.pressure == 0 && given.rate == Rates{}) continue;
    bars.wells.connections.resize(wells.layout().slot_count());
    bars.wells.connections[slot].pressure = given.pressure;
    const PerPhase<Amounts> yields = wells.meter().separators.yields(well, true);
    for (int p = 0; p < phase_count; ++p) {
      for (int c = 0; c < max_components; ++c)
        bars.wells.connections[slot].rate[c] += given.rate[p] * yields[p][c];
    }
  }
}

}  // namespace fluvia::reservoir
