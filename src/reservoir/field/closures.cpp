#include "reservoir/field/closures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::reservoir {

namespace {

/// Whether a well that could not flow under `before` might do so now.
bool is_changed_for_flow(int index, const FieldState& field, const FieldState& before) {
  if (!before.wells[index]) return false;
  const Well& now = *field.wells[index];
  const Well& then = *before.wells[index];
  if (now.vfp_table != then.vfp_table) return true;
  if (now.vfp_table > 0 && now.producer && then.producer &&
      field.production_tables.at(now.vfp_table) != before.production_tables.at(now.vfp_table))
    return true;
  const auto conducts = [](const Connection& connection) { return connection.open ? connection.factor : 0; };
  return now.limits != then.limits || now.artificial_lift != then.artificial_lift ||
         now.reference_depth != then.reference_depth ||
         !std::ranges::equal(now.connections, then.connections, {}, conducts, conducts);
}

}  // namespace

Closures::Closures(const Case& model, const WellLayout& layout, const StoredLayout& stored,
                   run::StateSet& state)
    : schedule_(model.schedule),
      layout_(layout),
      reasons_(layout.well_count()),
      overruled_(layout.well_count(), 1),
      times_(layout.well_count()),
      attempts_(layout.well_count()),
      worked_over_(layout.slot_count()) {
  state.add("well_closing_reasons", reasons_);
  state.add("well_closing_times", times_);
  state.add("well_test_attempts", attempts_);
  state.add_later("well_closing_overruled", overruled_, overruled_);
  state.add_later("connections_worked_over", worked_over_, worked_over_);
  state.add_later("well_closing_revisions", stored_well_counts_, {});
  state.add_later("connection_closing_revisions", stored_slot_counts_, {});
  for (const char* name :
       {"well_closing_reasons", "well_closing_times", "well_test_attempts", "well_closing_overruled"})
    state.relocate(name, stored.sources({.per_well = 1}));
  state.relocate("connections_worked_over", stored.sources({.per_slot = 1}));
}

void Closures::overrule(const Effects& effects) {
  for (const int well : effects.well_statuses) {
    reasons_[well] = none;
    overruled_[well] = 1;
  }
  for (const auto [well, cell] : effects.connection_statuses) worked_over_[layout_.slot_of(well, cell)] = 0;
}

void Closures::take_up(const Effects& past) {
  if (stored_well_counts_.empty()) return;
  std::vector<int> wells = std::exchange(stored_well_counts_, {});
  std::vector<int> slots = std::exchange(stored_slot_counts_, {});
  // A closure holds if no command has followed it, so that the count comes down to 0.
  for (const int well : past.well_statuses) --wells.at(well);
  for (const auto [well, cell] : past.connection_statuses) --slots.at(layout_.slot_of(well, cell));
  for (int well = 0; well < layout_.well_count(); ++well) {
    overruled_[well] = wells.at(well) != 0;
    if (overruled_[well] != 0) reasons_[well] = none;
  }
  for (int slot = 0; slot < layout_.slot_count(); ++slot) worked_over_[slot] = slots.at(slot) == 0;
}

WellStatus Closures::status(int index, const Well& well) const {
  const WellStatus status =
      well.status == WellStatus::open && is_closed(index) ? well.status_when_closed : well.status;
  return status == WellStatus::stopped && !well.crossflow ? WellStatus::shut : status;
}

std::vector<const Connection*> Closures::open_connections(int index, const Well& well) const {
  std::vector<const Connection*> open;
  for (const Connection& connection : well.connections) {
    const bool closed = is_worked_over(index, connection);
    if (connection.open && connection.factor > 0 && !closed) open.push_back(&connection);
  }
  return open;
}

void Closures::close(int index, Reason reason, double time, const std::string& why) {
  if (std::exchange(overruled_[index], 0) != 0) attempts_[index] = 0;
  reasons_[index] = reason;
  ++count_;
  times_[index] = time;
  if (!testing_) events_.push_back(fmt::format("well {} is closed: {}", schedule_.well_names[index], why));
}

void Closures::work_over(int index, const Well& well, int completion, bool and_below, double time,
                         const std::string& why) {
  ++count_;
  bool reached = false;
  for (const Connection& connection : well.connections) {
    reached = connection.completion == completion || (reached && and_below);
    if (reached) worked_over_[layout_.slot_of(index, connection)] = 1;
  }
  times_[index] = time;
  if (!testing_) {
    events_.push_back(fmt::format("well {} loses completion {}{}: {}", schedule_.well_names[index],
                                  completion, and_below ? " and those below" : "", why));
  }
  if (open_connections(index, well).empty()) close(index, economic, time, "no connection is left");
}

Closures::Trial Closures::trial_of(int index, const FieldState& field) const {
  const Well* well = field.wells[index].get();
  if (well == nullptr || !well->test || well->status != WellStatus::open) return {};
  const WellTest& test = *well->test;
  if (test.attempts > 0 && attempts_[index] >= test.attempts) return {};
  const auto is_lost = [&](const Connection& connection) { return is_worked_over(index, connection); };
  const bool reopens =
      is_closed(index) && std::array{false, test.physical, test.economic, test.group}[reasons_[index]];
  const bool reconnects = test.connections && std::ranges::any_of(well->connections, is_lost);
  return {reopens, reconnects,
          reopens || reconnects ? times_[index] + test.interval * (1 - 1e-9) : unlimited};
}

double Closures::next_test(const FieldState& field) const {
  double due = unlimited;
  for (int w = 0; w < layout_.well_count(); ++w) due = std::min(due, trial_of(w, field).due);
  return due * (1 + 1e-9);
}

std::vector<int> Closures::begin_tests(const FieldState& field, const FieldState& before, double time) {
  std::vector<int> tested;
  for (int w = 0; w < layout_.well_count(); ++w) {
    const Well* well = field.wells[w].get();
    if (well != nullptr && well->status == WellStatus::open && is_closed(w) && reasons_[w] == physical &&
        is_changed_for_flow(w, field, before)) {
      reasons_[w] = none;
      tested.push_back(w);
      continue;
    }
    const Trial trial = trial_of(w, field);
    if (time < trial.due) continue;
    if (trial.reopens) reasons_[w] = none;
    if (trial.reconnects)
      std::fill(worked_over_.begin() + layout_.first_slot(w), worked_over_.begin() + layout_.end_slot(w), 0);
    times_[w] = time;
    ++attempts_[w];
    tested.push_back(w);
  }
  testing_ = !tested.empty();
  return tested;
}

bool Closures::end_tests(const std::vector<int>& tested) {
  testing_ = false;
  bool passed = false;
  for (const int w : tested) {
    if (is_closed(w)) continue;
    events_.push_back(fmt::format("well {} flows after its test", schedule_.well_names[w]));
    passed = true;
  }
  return passed;
}

}  // namespace fluvia::reservoir
