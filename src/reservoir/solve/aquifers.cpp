#include "reservoir/solve/aquifers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fluvia::reservoir {

Aquifers::Aquifers(const Case& model, const Cells& cells, run::StateSet& state)
    : model_(model), cells_(cells) {
  std::map<int, std::vector<AquiferContact>> by_cell;
  for (const AnalyticAquifer& aquifer : model.analytic_aquifers) {
    for (const auto& [cell, share] : aquifer.contacts) {
      if (!cells.domain().owns(cell)) continue;
      by_cell[cells.ordering().renumbered[cell]].push_back(
          {static_cast<int>(waters_.size()), share, model.grid.depth[cell] - aquifer.datum_depth});
    }
    waters_.push_back(initial_water(aquifer));
  }
  std::vector<int> touched;
  std::vector<int> first_contact = {0};
  for (const auto& [cell, contacts] : by_cell) {
    touched.push_back(cell);
    host_contacts_.insert(host_contacts_.end(), contacts.begin(), contacts.end());
    first_contact.push_back(static_cast<int>(host_contacts_.size()));
  }
  device::Device& device = cells.device();
  touched_cells_ = {device, touched};
  first_contact_ = {device, first_contact};
  contacts_ = {device, host_contacts_};
  drives_ = {device, waters_.size()};
  for (std::size_t k = 0; k < touched.size(); ++k)
    places_.insert(places_.end(), first_contact[k + 1] - first_contact[k], touched[k]);
  host_contents_ = water_contents();
  contents_ = {device, host_contents_};
  influx_ = device::Buffer<double>::zeros(device, contents_.size());
  host_influx_.resize(contents_.size());
  for (const Water& water : waters_) host_drives_.push_back({0, water.pressure, water.gradient});
  rates_.resize(waters_.size());
  totals_.resize(waters_.size());
  state.add("aquifer_totals", totals_);
}

std::vector<double> Aquifers::water_contents() const {
  const Features& features = cells_.features();
  const Phase brine = features.brine();
  const std::size_t b = features.components();
  std::vector<double> contents(places_.size() * b);
  for (std::size_t k = 0; k < places_.size(); ++k) contents[k * b] = cells_.view().amount_scale[brine];
  for (int c = 1; c < features.components() && !places_.empty(); ++c) {
    if (!features.carries(brine, c)) continue;
    const std::vector<double> held = cells_.sample_places(SampleProperty::brine_content, c, places_);
    const std::vector<double> shrinkage = cells_.sample_places(SampleProperty::shrinkage, brine, places_);
    for (std::size_t k = 0; k < places_.size(); ++k) contents[k * b + c] = held[k] / shrinkage[k];
  }
  for (std::size_t k = 0; k < places_.size(); ++k) {
    const int number = host_contacts_[k].aquifer;
    const AnalyticAquifer& aquifer = model_.analytic_aquifers[number];
    for (int slot = 0; slot < features.module_count && aquifer.salinity; ++slot) {
      if (model_.modules[slot].name == "salt")
        contents[k * b + features.module_component(slot)] =
            *aquifer.salinity * model_.modules[slot].amount_scale;
    }
    if (!features.thermal || !aquifer.temperature) continue;
    const auto enthalpy = [&](double temperature) {
      return energy_scale *
             cells_.fluid(aquifer.pvt_region, temperature).surface_enthalpy(brine, waters_[number].pressure);
    };
    const double in_cell = model_.initial.temperature[cells_.ordering().original[places_[k]]];
    contents[k * b + features.energy_component()] += enthalpy(*aquifer.temperature) - enthalpy(in_cell);
  }
  return contents;
}

Aquifers::Water Aquifers::water_at(const AnalyticAquifer& aquifer, double pressure) const {
  const Phase brine = cells_.features().brine();
  double of_cells = 0;
  if (!model_.initial.temperature.empty()) {
    for (const auto& [cell, share] : aquifer.contacts) of_cells += share * model_.initial.temperature[cell];
  }
  const Fluid<int> fluid = cells_.fluid(aquifer.pvt_region, aquifer.temperature.value_or(of_cells));
  const auto properties = fluid.pure(brine, pressure);
  return {pressure, model_.gravity * fluid.density(brine, properties.shrinkage, 0.0), properties.viscosity};
}

Aquifers::Water Aquifers::initial_water(const AnalyticAquifer& aquifer) const {
  const Phase brine = cells_.features().brine();
  const auto at = [&](double pressure) { return water_at(aquifer, pressure); };
  if (aquifer.initial_pressure || aquifer.contacts.empty()) return at(aquifer.initial_pressure.value_or(0));
  std::vector<int> touched;
  for (const auto& contact : aquifer.contacts) touched.push_back(contact.cell);
  const std::vector<double> pressures = cells_.sample(SampleProperty::pressure, brine, touched);
  double mean = 0;
  for (std::size_t k = 0; k < touched.size(); ++k) {
    const double below = model_.grid.depth[touched[k]] - aquifer.datum_depth;
    mean += aquifer.contacts[k].share * (pressures[k] - at(pressures[k]).gradient * below);
  }
  return at(mean);
}

Aquifers::Supply Aquifers::supply(const AnalyticAquifer& aquifer, const Water& water, double total,
                                  double time, double step) {
  if (!aquifer.carter_tracy) {
    return {
        .conductance = -std::expm1(-step * aquifer.productivity / aquifer.capacity) * aquifer.capacity / step,
        .depletion = total / aquifer.capacity};
  }
  const double time_constant = aquifer.time_constant_per_viscosity * water.viscosity;
  const auto& [x, y] = aquifer.influence;
  const double end = (time + step) / time_constant;
  const std::size_t left = std::upper_bound(x.begin() + 1, x.end() - 1, end) - x.begin() - 1;
  const double slope = (y[left + 1] - y[left]) / (x[left + 1] - x[left]);
  const double influence = y[left] + slope * (end - x[left]);
  return {.conductance = aquifer.capacity / (time_constant * influence - time * slope),
          .depletion = total * slope / aquifer.capacity};
}

std::vector<Aquifers::Flow> Aquifers::flows() {
  influx_.download(host_influx_);
  const std::size_t b = cells_.features().components();
  std::vector<Flow> all;
  for (std::size_t k = 0; k < host_contacts_.size(); ++k) {
    all.push_back({.contact = host_contacts_[k],
                   .place = places_[k],
                   .rate = host_influx_[k * b] / host_contents_[k * b],
                   .contents = std::span(host_contents_).subspan(k * b, b),
                   .influx = std::span(host_influx_).subspan(k * b, b)});
  }
  return all;
}

void Aquifers::begin_step(double time, double step) {
  for (std::size_t a = 0; a < waters_.size(); ++a) {
    const Supply now = supply(model_.analytic_aquifers[a], waters_[a], totals_[a], time, step);
    host_drives_[a].conductance = now.conductance;
    host_drives_[a].pressure = waters_[a].pressure - now.depletion;
  }
  drives_.upload(host_drives_);
}

void Aquifers::add_influx(const FlowView& flow, const SystemView& system) {
  add_(touched_cells_.size(), {.flow = flow,
                               .system = system,
                               .cells = touched_cells_,
                               .first_contact = first_contact_,
                               .contacts = contacts_,
                               .drives = drives_,
                               .contents = contents_,
                               .influx = influx_});
}

void Aquifers::end_step(double step, Balance& balance) {
  influx_.download(host_influx_);
  const std::size_t b = cells_.features().components();
  std::vector<double> gains(waters_.size() * b);
  for (std::size_t k = 0; k < host_influx_.size(); ++k)
    gains[host_contacts_[k / b].aquifer * b + k % b] += host_influx_[k];
  cells_.ranks().sum(gains);
  for (std::size_t k = 0; k < gains.size(); ++k) balance.book(static_cast<int>(k % b), step * gains[k]);
  for (std::size_t a = 0; a < waters_.size(); ++a) {
    rates_[a] = gains[a * b] / cells_.view().amount_scale[cells_.features().brine()];
    totals_[a] += step * rates_[a];
  }
}

std::vector<AquiferResult> Aquifers::results() const {
  std::vector<AquiferResult> results;
  for (std::size_t a = 0; a < waters_.size(); ++a) {
    const AnalyticAquifer& aquifer = model_.analytic_aquifers[a];
    const double pressure =
        aquifer.carter_tracy ? host_drives_[a].pressure : waters_[a].pressure - totals_[a] / aquifer.capacity;
    results.push_back({aquifer.id, rates_[a], totals_[a], pressure});
  }
  return results;
}

}  // namespace fluvia::reservoir
