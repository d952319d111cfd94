#include "reservoir/wells/closures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::reservoir {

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
  revisions_[index] = well.status_revision;
  times_[index] = time;
  if (!testing_) events_.push_back(fmt::format("well {} is closed: {}", schedule_.well_names[index], why));
}

void Closures::work_over(int index, const Well& well, int completion, bool and_below, double time,
                         const std::string& why) {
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

std::vector<int> Closures::begin_tests(const Period& period, double time) {
  std::vector<int> tested;
  for (int w = 0; w < layout_.well_count(); ++w) {
    const Well* well = period.wells[w].get();
    if (well == nullptr || !well->test || well->status != WellStatus::open) continue;
    const WellTest& test = *well->test;
    if (time < times_[w] + test.interval * (1 - 1e-9) || (test.attempts > 0 && attempts_[w] >= test.attempts))
      continue;
    const bool reopens =
        is_closed(w, *well) && std::array{false, test.physical, test.economic, test.group}[reasons_[w]];
    const auto slots = std::span(slot_revisions_)
                           .subspan(layout_.first_slot(w), layout_.end_slot(w) - layout_.first_slot(w));
    const bool reconnects =
        test.connections && std::ranges::any_of(slots, [](int revision) { return revision >= 0; });
    if (!reopens && !reconnects) continue;
    if (reopens) reasons_[w] = none;
    if (reconnects) std::ranges::fill(slots, -1);
    times_[w] = time;
    ++attempts_[w];
    tested.push_back(w);
  }
  testing_ = !tested.empty();
  return tested;
}

void Closures::end_tests(const Period& period, const std::vector<int>& tested) {
  testing_ = false;
  for (const int w : tested) {
    if (!is_closed(w, *period.wells[w]))
      events_.push_back(fmt::format("well {} flows after its test", schedule_.well_names[w]));
  }
}

}  // namespace fluvia::reservoir
