#include "reservoir/field/ledger.hpp"

#include <cmath>
#include "reservoir/field/rates.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::array all_streams = {&Streams::produced, &Streams::injected, &Streams::observed_produced,
                                    &Streams::observed_injected};
constexpr std::size_t numbers_in_streams = all_streams.size() * sizeof(Flows) / sizeof(double);

template <class F>
void for_each_pair(Flows& to, const Flows& from, F&& f) {
  for (int phase = 0; phase < phase_count; ++phase) f(to.surface[phase], from.surface[phase]);
  for (int phase = 0; phase < phase_count; ++phase) f(to.reservoir[phase], from.reservoir[phase]);
  f(to.dissolved_gas, from.dissolved_gas);
  f(to.vaporised_oil, from.vaporised_oil);
}

void add_to_group(GroupResult& group, const WellResult& well, bool producer, double efficiency) {
  const auto add = [&](double& sum, double rate) { sum += efficiency * rate; };
  for (const auto stream : all_streams) for_each_pair((group.*stream).rate, (well.*stream).rate, add);
  add(group.lift_gas.rate, well.lift_gas.rate);
  for (const auto carried : {&Streams::solutes, &Streams::tallies}) {
    for (std::size_t k = 0; k < (well.*carried).size(); ++k) {
      add((group.*carried)[k].produced_rate, (well.*carried)[k].produced_rate);
      add((group.*carried)[k].injected_rate, (well.*carried)[k].injected_rate);
    }
  }
  for (int phase = 0; phase < phase_count; ++phase) {
    add((producer ? group.production_potential : group.injection_potential)[phase], well.potential[phase]);
  }
}

}  // namespace

Ledger::Ledger(const Case& model, const WellLayout& layout, const StoredLayout& stored, run::StateSet& state)
    : group_count_(model.schedule.group_names.size()),
      solute_count_(model.solute_count()),
      tally_count_(tally_count(model)),
      totals_((group_count_ + layout.well_count()) * (numbers_in_streams + 2 * solute_count_) +
              std::size_t{2} * phase_count * layout.slot_count()),
      lift_gas_(layout.well_count() + group_count_),
      gas_consumed_(group_count_),
      gas_imported_(group_count_),
      tallies_(2 * tally_count_ * lift_gas_.size()) {
  start_from(model, layout);
  state.add("well_totals", totals_);
  // What a checkpoint has not counted is unknown.
  state.add_later("tally_totals", tallies_, std::vector<double>(tallies_.size(), NAN));
  const auto of_tallies = static_cast<int>(2 * tally_count_);
  state.relocate("tally_totals", stored.sources({.per_well = of_tallies, .per_group = of_tallies}));
  state.add_later("lift_gas_totals", lift_gas_, lift_gas_);
  state.relocate("lift_gas_totals", stored.sources({.per_well = 1, .per_group = 1}));
  state.add_later("gas_consumed", gas_consumed_, gas_consumed_);
  state.add_later("gas_imported", gas_imported_, gas_imported_);
  for (const char* name : {"gas_consumed", "gas_imported"})
    state.relocate(name, stored.sources({.per_group = 1}));
  const auto of_streams = static_cast<int>(numbers_in_streams + 2 * solute_count_);
  state.relocate(
      "well_totals",
      stored.sources({.per_well = of_streams, .per_slot = 2 * phase_count, .per_group = of_streams}));
}

void Ledger::start_from(const Case& model, const WellLayout& layout) {
  auto next = totals_.begin();
  const auto put = [&](const std::map<std::string, PastTotals>& all, const std::string& name) {
    const PastTotals past = all.contains(name) ? all.at(name) : PastTotals();
    const auto flows = [](const auto& totals) {
      return Flows{.surface = {totals[water], totals[oil], totals[gas]},
                   .reservoir = {totals.size() > phase_count ? totals.back() : 0}};
    };
    for (Flows each : {flows(past.produced), flows(past.injected), flows(past.observed_produced),
                       flows(past.observed_injected)})
      for_each_pair(each, each, [&](double&, double total) { *next++ = total; });
    next += static_cast<std::ptrdiff_t>(2 * solute_count_);
  };
  for (int w = 0; w < layout.well_count(); ++w) {
    put(model.initial.well_totals, model.schedule.well_names[w]);
    next += std::ptrdiff_t{2} * phase_count * (layout.end_slot(w) - layout.first_slot(w));
  }
  for (const std::string& name : model.schedule.group_names) put(model.initial.group_totals, name);
}

std::vector<GroupResult> Ledger::book(const FieldState& field, double step, std::vector<WellResult>& wells) {
  auto next_total = totals_.begin();
  const auto integrate = [&](double duration) {
    return [&, duration](double& total, double rate) { total = *next_total++ += duration * rate; };
  };
  auto next_lift_gas = lift_gas_.begin();
  auto next_tally = tallies_.begin();
  const auto integrate_streams = [&](Streams& streams, double duration) {
    streams.lift_gas.total = *next_lift_gas++ += duration * streams.lift_gas.rate;
    for (const auto stream : all_streams)
      for_each_pair((streams.*stream).total, (streams.*stream).rate, integrate(duration));
    for (Solute& tally : streams.tallies) {
      tally.produced_total = *next_tally++ += duration * tally.produced_rate;
      tally.injected_total = *next_tally++ += duration * tally.injected_rate;
    }
    for (Solute& solute : streams.solutes) {
      integrate(duration)(solute.produced_total, solute.produced_rate);
      integrate(duration)(solute.injected_total, solute.injected_rate);
    }
  };

  std::vector<GroupResult> groups(group_count_);
  for (GroupResult& group : groups) {
    group.solutes.resize(solute_count_);
    group.tallies.resize(tally_count_);
  }
  for (std::size_t w = 0; w < wells.size(); ++w) {
    WellResult& result = wells[w];
    const double duration = step * result.efficiency;
    integrate_streams(result, duration);
    for (ConnectionResult& connection : result.connections) {
      for (int phase = 0; phase < phase_count; ++phase) {
        integrate(duration)(connection.produced[phase], std::max(connection.rate[phase], 0.0));
        integrate(duration)(connection.injected[phase], std::max(-connection.rate[phase], 0.0));
      }
    }
    if (result.status == WellStatus::shut) continue;
    const Well& well = *field.wells[w];
    double efficiency = well.efficiency;
    for_each_ancestor(field, well.group, [&](int group) {
      add_to_group(groups[group], result, well.producer, efficiency);
      efficiency *= field.groups[group]->efficiency;
    });
  }
  for (int g = 0; g < std::ssize(groups); ++g) {
    integrate_streams(groups[g], step > 0 && field.groups[g] ? step * uptime(field, g) : 0);
  }
  if (!field.groups.empty()) book_gas_use(field, step, groups);  // The field is empty before the first step.
  return groups;
}

void Ledger::book_gas_use(const FieldState& field, double step, std::vector<GroupResult>& groups) {
  const std::vector<GasAccount> accounts =
      gas_accounts(field, [&](int g) { return uptime(field, g) * groups[g].produced.rate.surface[gas]; });
  for (int g = 0; g < std::ssize(accounts); ++g) {
    if (!field.groups[g]) continue;
    const auto flow = [&](double mean_rate, double& total) {
      total += step * mean_rate;
      return GasFlow{.rate = mean_rate == 0 ? 0 : mean_rate / uptime(field, g), .total = total};
    };
    groups[g].consumed = flow(accounts[g].consumed, gas_consumed_[g]);
    groups[g].imported = flow(accounts[g].imported, gas_imported_[g]);
  }
}

}  // namespace fluvia::reservoir
