#include "reservoir/adjoint/aquifer_adjoint.hpp"

#include "reservoir/adjoint/differences.hpp"

namespace fluvia::reservoir {

AquiferAdjoint::AquiferAdjoint(const Case& model, const Cells& cells, Aquifers& aquifers, Inputs& bars)
    : model_(model),
      cells_(cells),
      aquifers_(aquifers),
      bars_(bars),
      steps_(model.analytic_aquifers.size()),
      total_bars_(steps_.size()) {
  for (int number = 0; number < aquifer_number_count; ++number)
    bars[{Input::aquifer, number}].resize(steps_.size());
}

void AquiferAdjoint::add_probes(const StepRecord& step, const std::vector<AquiferResult>& earlier,
                                const std::vector<AquiferResult>& reported, std::vector<Probe>& probes) {
  time_ = step.tape.time;
  length_ = step.results.step_length;
  for (int a = 0; a < std::ssize(steps_); ++a) {
    const AnalyticAquifer& aquifer = model_.analytic_aquifers[a];
    const double total = earlier.empty() ? 0 : earlier[a].total;
    total_bars_[a] += reported[a].total;
    const Step& own =
        steps_[a] = {.total_before = total,
                     .supply = Aquifers::supply(aquifer, aquifers_.water_of(a), total, time_, length_),
                     .rate_bar = length_ * total_bars_[a] + reported[a].rate};
    for (const auto& [cell, share] : aquifer.contacts)
      probes.push_back({cell, SampleProperty::pressure, cells_.features().brine(),
                        -own.rate_bar * share * own.supply.conductance});
  }
}

void AquiferAdjoint::pull_back_step(const std::vector<double>& multipliers) {
  const std::vector<Aquifers::Flow> flows = aquifers_.flows();
  const std::size_t b = cells_.features().components();
  content_bars_.resize(flows.size() * b);
  std::vector<DriveBars> drives(steps_.size());
  for (std::size_t k = 0; k < flows.size(); ++k) {
    const Aquifers::Flow& flow = flows[k];
    const Step& step = steps_[flow.contact.aquifer];
    double rate_bar = step.rate_bar;
    for (std::size_t c = 0; c < b; ++c) {
      const double multiplier = multipliers[c * cells_.count() + flow.place];
      rate_bar += multiplier * (flow.rate < 0 ? flow.influx[c] / flow.rate : flow.contents[c]);
      content_bars_[k * b + c] += multiplier * std::max(flow.rate, 0.0);
    }
    DriveBars& drive = drives[flow.contact.aquifer];
    const double pressure_bar = rate_bar * flow.contact.share * step.supply.conductance;
    drive.conductance += rate_bar * flow.rate / step.supply.conductance;
    drive.pressure += pressure_bar;
    drive.gradient += pressure_bar * flow.contact.depth;
  }
  for (int a = 0; a < std::ssize(drives); ++a) {
    const comm::Communicator& ranks = cells_.ranks();
    pull_back_drive(
        a, {ranks.sum(drives[a].conductance), ranks.sum(drives[a].pressure), ranks.sum(drives[a].gradient)});
  }
}

void AquiferAdjoint::pull_back_drive(int number, const DriveBars& drive) {
  AnalyticAquifer aquifer = model_.analytic_aquifers[number];
  Step& step = steps_[number];
  const Aquifers::Water& initial = aquifers_.water_of(number);
  double pressure = initial.pressure;
  const auto change = [&] {
    const Aquifers::Water now = aquifers_.water_at(aquifer, pressure);
    const Aquifers::Supply supply = Aquifers::supply(aquifer, now, step.total_before, time_, length_);
    return drive.conductance * (supply.conductance - step.supply.conductance) -
           drive.pressure * (supply.depletion - step.supply.depletion) +
           drive.gradient * (now.gradient - initial.gradient);
  };
  add_slope(step.total_before, total_bars_[number], change);
  add_slope(aquifer.capacity, bar_of(aquifer_capacity, number), change);
  add_slope(aquifer.time_constant_per_viscosity, bar_of(aquifer_time_constant, number), change);
  add_slope(aquifer.productivity, bar_of(aquifer_productivity, number), change);
  add_slope(pressure, bar_of(aquifer_pressure, number), change);
  bar_of(aquifer_pressure, number) += drive.pressure;
}

void AquiferAdjoint::add_initial_probes(std::vector<Probe>& probes) {
  const Features& features = cells_.features();
  const Phase brine = features.brine();
  for (int a = 0; a < std::ssize(steps_); ++a) {
    const AnalyticAquifer& aquifer = model_.analytic_aquifers[a];
    if (aquifer.initial_pressure) continue;
    double pressure = aquifers_.water_of(a).pressure;
    double compaction = 0;  // The slope of the gradient by the pressure.
    add_slope(pressure, compaction, [&] { return aquifers_.water_at(aquifer, pressure).gradient; });
    for (const auto& [cell, share] : aquifer.contacts) {
      const double below = model_.grid.depth[cell] - aquifer.datum_depth;
      probes.push_back({cell, SampleProperty::pressure, brine,
                        bar_of(aquifer_pressure, a) * share * (1 - compaction * below)});
    }
  }

  // The water holds what that of each cell did, unless the deck gives its salt.
  const std::vector<Aquifers::Flow> flows = aquifers_.flows();
  std::vector<int> places;
  for (const Aquifers::Flow& flow : flows) places.push_back(flow.place);
  for (int c = 1; c < features.components() && !content_bars_.empty(); ++c) {
    if (!features.carries(brine, c)) continue;
    const int slot = c - features.module_component(0);
    const bool is_salt = slot >= 0 && slot < features.module_count && model_.modules[slot].name == "salt";
    const std::vector<double> held = cells_.sample_places(SampleProperty::brine_content, c, places);
    const std::vector<double> shrinkage = cells_.sample_places(SampleProperty::shrinkage, brine, places);
    for (std::size_t k = 0; k < flows.size(); ++k) {
      if (is_salt && model_.analytic_aquifers[flows[k].contact.aquifer].salinity) continue;
      const int cell = cells_.ordering().original[places[k]];
      const double bar = content_bars_[k * features.components() + c] / shrinkage[k];
      probes.push_back({cell, SampleProperty::brine_content, c, bar});
      probes.push_back({cell, SampleProperty::shrinkage, brine, -bar * held[k] / shrinkage[k]});
    }
  }
}

}  // namespace fluvia::reservoir
