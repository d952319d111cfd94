#include "reservoir/field/closures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::reservoir {

namespace {

/// Whether a well that could not flow in the period `before` might do so now.
bool is_changed_for_flow(int index, const Period& period, const Period& before) {
  if (index >= std::ssize(before.wells) || !before.wells[index]) return false;
  const Well& now = *period.wells[index];
  const Well& then = *before.wells[index];
  if (now.vfp_table != then.vfp_table) return true;
  if (now.vfp_table > 0 && now.producer && then.producer &&
      period.production_tables.at(now.vfp_table) != before.production_tables.at(now.vfp_table))
    return true;
  const auto conducts = [](const Connection& connection) { return connection.open ? connection.factor : 0; };
  return now.limits != then.limits || now.artificial_lift != then.artificial_lift ||
         now.reference_depth != then.reference_depth ||
         !std::ranges::equal(now.connections, then.connections, {}, conducts, conducts);
}

}  // namespace

Closures::Closures(const Case& model, const WellLayout& layout, run::StateSet& state)
    : schedule_(model.schedule),
      layout_(layout),
      reasons_(layout.well_count()),
      revisions_(layout.well_count()),
      times_(layout.well_count()),
      attempts_(layout.well_count()),
      slot_revisions_(layout.slot_count(), -1) {
  state.add("well_closing_reasons", reasons_);
  state.add("well_closing_revisions", revisions_);
  state.add("well_closing_times", times_);
  state.add("well_test_attempts", attempts_);
  state.add("connection_closing_revisions", slot_revisions_);
}

WellStatus Closures::status(int index, const Well& well) const {
  const WellStatus status =
      well.status == WellStatus::open && is_closed(index, well) ? well.status_when_closed : well.status;
  return status == WellStatus::stopped && !well.crossflow ? WellStatus::shut : status;
}

std::vector<const Connection*> Closures::open_connections(int index, const Well& well) const {
  std::vector<const Connection*> open;
  for (const Connection& connection : well.connections) {
    const bool closed = slot_revisions_[layout_.slot_of(index, connection)] == connection.status_revision;
    if (connection.open && connection.factor > 0 && !closed) open.push_back(&connection);
  }
  return open;
}

void Closures::close(int index, const Well& well, Reason reason, double time, const std::string& why) {
  if (revisions_[index] != well.status_revision) attempts_[index] = 0;
  reasons_[index] = reason;
  ++count_;
  revisions_[index] = well.status_revision;
  times_[index] = time;
  if (!testing_) events_.push_back(fmt::format("well {} is closed: {}", schedule_.well_names[index], why));
}

void Closures::work_over(int index, const Well& well, int completion, bool and_below, double time,
                         const std::string& why) {
  ++count_;
  bool reached = false;
  for (const Connection& connection : well.connections) {
    reached = connection.completion == completion || (reached && and_below);
    if (reached) slot_revisions_[layout_.slot_of(index, connection)] = connection.status_revision;
  }
  times_[index] = time;
  if (!testing_) {
    events_.push_back(fmt::format("well {} loses completion {}{}: {}", schedule_.well_names[index],
                                  completion, and_below ? " and those below" : "", why));
  }
  if (open_connections(index, well).empty()) close(index, well, economic, time, "no connection is left");
}

Closures::Trial Closures::trial_of(int index, const Period& period) const {
  const Well* well = period.wells[index].get();
  if (well == nullptr || !well->test || well->status != WellStatus::open) return {};
  const WellTest& test = *well->test;
  if (test.attempts > 0 && attempts_[index] >= test.attempts) return {};
  const auto is_worked_over = [&](const Connection& connection) {
    return slot_revisions_[layout_.slot_of(index, connection)] == connection.status_revision;
  };
  const bool reopens =
      is_closed(index, *well) && std::array{false, test.physical, test.economic, test.group}[reasons_[index]];
  const bool reconnects = test.connections && std::ranges::any_of(well->connections, is_worked_over);
  return {reopens, reconnects,
          reopens || reconnects ? times_[index] + test.interval * (1 - 1e-9) : unlimited};
}

double Closures::next_test(const Period& period) const {
  double due = unlimited;
  for (int w = 0; w < layout_.well_count(); ++w) due = std::min(due, trial_of(w, period).due);
  return due * (1 + 1e-9);
}

std::vector<int> Closures::begin_tests(const Period& period, const Period& before, double time) {
  std::vector<int> tested;
  for (int w = 0; w < layout_.well_count(); ++w) {
    const Well* well = period.wells[w].get();
    if (well != nullptr && well->status == WellStatus::open && is_closed(w, *well) &&
        reasons_[w] == physical && is_changed_for_flow(w, period, before)) {
      reasons_[w] = none;
      tested.push_back(w);
      continue;
    }
    const Trial trial = trial_of(w, period);
    if (time < trial.due) continue;
    if (trial.reopens) reasons_[w] = none;
    if (trial.reconnects)
      std::fill(slot_revisions_.begin() + layout_.first_slot(w),
                slot_revisions_.begin() + layout_.end_slot(w), -1);
    times_[w] = time;
    ++attempts_[w];
    tested.push_back(w);
  }
  testing_ = !tested.empty();
  return tested;
}

bool Closures::end_tests(const Period& period, const std::vector<int>& tested) {
  testing_ = false;
  bool passed = false;
  for (const int w : tested) {
    if (is_closed(w, *period.wells[w])) continue;
    events_.push_back(fmt::format("well {} flows after its test", schedule_.well_names[w]));
    passed = true;
  }
  return passed;
}

}  // namespace fluvia::reservoir
