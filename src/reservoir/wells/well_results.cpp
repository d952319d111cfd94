#include <algorithm>

#include "reservoir/wells/well_operator.hpp"

namespace fluvia::reservoir {

void WellOperator::describe_wells(bool with_potentials) {
  const std::vector<ConnectionReport> connections = system_.connection_reports();
  const std::vector<double> temperatures = system_.cell_temperatures();
  const std::vector<Rates> potential =
      with_potentials ? rates_under(pressure_limits) : std::vector<Rates>(layout_.well_count());
  wells_.assign(layout_.well_count(), {});
  for (int w = 0; w < layout_.well_count(); ++w) {
    WellResult& result = wells_[w];
    result.status = statuses_[w];
    result.potential = potential[w];
    result.solutes.resize(model_.solute_count());
    result.tallies.resize(tally_count(model_));
    for (int slot = layout_.first_slot(w); slot < layout_.end_slot(w); ++slot)
      result.connections.push_back({layout_.cell_of(slot)});
    if (result.status == WellStatus::shut) continue;
    describe_flows(w, connections, result);
    if (model_.thermal) describe_heat(w, connections, temperatures, result);
  }
}

void WellOperator::describe_heat(int index, const std::vector<ConnectionReport>& connections,
                                 const std::vector<double>& temperatures, WellResult& result) const {
  std::vector<WellHeat::Inflow> inflows;
  for (int slot = layout_.first_slot(index); slot < layout_.end_slot(index); ++slot) {
    if (system_.is_open(slot)) inflows.push_back({connections[slot].rate, temperatures[slot]});
  }
  heat_.describe({index, *field_->wells[index], system_.setting(index), reports_[index]}, inflows, result);
}

void WellOperator::describe_flows(int index, const std::vector<ConnectionReport>& connections,
                                  WellResult& result) const {
  const Well& well = *field_->wells[index];
  const WellSetting& setting = system_.setting(index);
  const WellReport& report = reports_[index];
  result.control = report.mode < control_count ? static_cast<Control>(report.mode) : well.control;
  result.bottom_hole_pressure = report.pressure;
  result.efficiency = setting.efficiency;
  Flows& flows = (well.producer ? result.produced : result.injected).rate;
  const WellReading reading = meter().read(gauge(index, report), *voidage_);
  // The share of a phase that does not move is round-off, which a user's formula may divide by.
  const double negligible = 1e-13 * sum_of(reading.surface);
  std::ranges::replace_copy_if(
      reading.surface, flows.surface.begin(), [&](double rate) { return std::abs(rate) < negligible; }, 0);
  flows.reservoir = reading.reservoir;
  result.tubing_head_pressure = reading.tubing_head_pressure;
  result.top_density = report.top_density;
  result.artificial_lift = setting.artificial_lift;
  result.lift_gas.rate = sum_of(flows.surface) > 0 ? surface_.lift_gas(index) : 0;
  for (int slot = 0; slot < cells_.features().module_count; ++slot) {
    Solute& solute = result.solutes[model_.solute_of_module(slot)];
    (well.producer ? solute.produced_rate : solute.injected_rate) = reading.module_rates[slot];
  }
  for (int solute = 0; solute < std::ssize(result.solutes) && !well.producer; ++solute)
    result.solutes[solute].injected_concentration = recycling_.concentration(well, solute);
  const std::vector<double> moles = separators_.surface_moles(well.producer, report.rate);
  for (std::size_t k = 0; k < moles.size(); ++k) {
    Solute& tally = result.tallies[first_mole_tally + k];
    (well.producer ? tally.produced_rate : tally.injected_rate) = moles[k];
  }
  if (well.history)
    (well.producer ? result.observed_produced : result.observed_injected).rate.surface = well.observed_rates;

  Rates inflow{};
  for (int slot = layout_.first_slot(index); slot < layout_.end_slot(index); ++slot) {
    if (!system_.is_open(slot)) continue;
    const ConnectionReport& connection = connections[slot];
    const Rates rates = surface_rates(index, connection.rate);
    result.connections[slot - layout_.first_slot(index)] = {.cell = layout_.cell_of(slot),
                                                            .open = true,
                                                            .pressure = connection.pressure,
                                                            .rate = rates,
                                                            .moles = separators_.moles(connection.rate)};
    const Rates productivity = surface_rates(index, connection.productivity);
    for (int phase = 0; phase < phase_count; ++phase) {
      result.productivity_index[phase] += productivity[phase];
      inflow[phase] += std::max(rates[phase], 0.0);
    }
    flows.dissolved_gas += connection.dissolved_gas_share * std::max(rates[gas], 0.0);
    flows.vaporised_oil += connection.vaporised_oil_share * std::max(rates[oil], 0.0);
  }
  flows.dissolved_gas *= well.producer && inflow[gas] > 0 ? flows.surface[gas] / inflow[gas] : 0;
  flows.vaporised_oil *= well.producer && inflow[oil] > 0 ? flows.surface[oil] / inflow[oil] : 0;
}

void WellOperator::describe_segments(std::vector<WellResult>& wells) const {
  const std::vector<double> unknowns = system_.segment_unknowns();
  const int components = cells_.features().components();
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (statuses_[w] == WellStatus::shut) continue;
    std::vector<SegmentResult>& results = wells[w].segments;
    for (const Segment& segment : field_->wells[w]->segments) {
      const double* const own = &unknowns[(layout_.first_segment(w) + results.size()) * (components + 1)];
      Amounts amounts{own[segment_rate]};
      for (int c = 1; c < components; ++c)
        amounts[0] -= amounts[c] = own[segment_rate] * own[segment_fractions + c - 1];
      const double pressure = own[segment_pressure];
      results.push_back(
          {.number = segment.number,
           .pressure = pressure,
           .pressure_drop = segment.outlet < 0 ? 0 : pressure - results[segment.outlet].pressure,
           .rate = surface_rates(w, amounts)});
    }
  }
}

void WellOperator::keep_shown() {
  auto next = shown_.begin();
  for (const WellResult& well : wells_) {
    *next++ = well.control;
    *next++ = well.bottom_hole_pressure;
    for (const Flows* flows : {&well.produced.rate, &well.injected.rate})
      next = std::ranges::copy(flows->reservoir, std::ranges::copy(flows->surface, next).out).out;
  }
}

void WellOperator::recall_shown() {
  auto next = shown_.begin();
  for (int w = 0; w < layout_.well_count(); ++w) {
    WellResult& well = wells_[w];
    well.control = static_cast<Control>(static_cast<int>(*next++));
    well.bottom_hole_pressure = *next++;
    for (Flows* flows : {&well.produced.rate, &well.injected.rate}) {
      for (double& rate : flows->surface) rate = *next++;
      for (double& rate : flows->reservoir) rate = *next++;
    }
    for (int slot = layout_.first_slot(w); slot < layout_.end_slot(w); ++slot) {
      if (!system_.is_open(slot)) continue;
      well.connections[slot - layout_.first_slot(w)].open = true;
      well.status = stopped_[w] != 0 ? WellStatus::stopped : WellStatus::open;
    }
  }
}

void WellOperator::report(Readings& results) {
  if (field_ == nullptr) {
    describe_wells(false);
    groups_ = ledger_.book({}, 0, wells_);
    recall_shown();
  }
  results.wells = wells_;
  results.groups = groups_;
  if (field_ != nullptr && cells_.features().segments) describe_segments(results.wells);
}

}  // namespace fluvia::reservoir
