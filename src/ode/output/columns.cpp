#include "ode/output/columns.hpp"

#include <algorithm>

#include "ode/input/read_outputs.hpp"

namespace fluvia::ode {

const char* status_name(Status status) {
  constexpr std::array names = {
      "ok",           "not_finite", "step_too_small", "too_many_steps", "events_accumulate",
      "inconsistent", "not_steady"};
  return names.at(static_cast<int>(status));
}

std::vector<std::string> swept_columns(const Dynamics& model) {
  std::vector<std::string> names = model.sweep.names();
  for (std::string& name : names) {
    if (std::ranges::count(model.states, name, &State::name) > 0) name += "_initial";
  }
  return names;
}

std::vector<FinalEntry> final_entries(const Dynamics& model) {
  using enum FinalEntry::Kind;
  std::vector<FinalEntry> entries;
  int column = FinalColumn::events + 2 * static_cast<int>(model.events.size());
  for (const State& state : model.states) entries.push_back({state.name, column++, number});
  const auto add = [&](std::string name, int at, FinalEntry::Kind kind) {
    while (std::ranges::count(entries, name, &FinalEntry::name) +
               std::ranges::count(model.sweep.names(), name) >
           0)
      name += "_";
    entries.push_back({name, at, kind});
  };
  add("t", FinalColumn::time, number);
  add("steps", FinalColumn::steps, count);
  add("rejected_steps", FinalColumn::rejected_steps, count);
  column = FinalColumn::events;
  for (const Event& event : model.events) {
    add(event.name + "_count", column++, count);
    add(event.name + "_time", column++, optional);
  }
  return entries;
}

double window_edge(const Summaries& summaries, int window) {
  if (!summaries.sampled && window >= summaries.samples) return summaries.end;
  return grid_time(summaries.start, summaries.interval,
                   std::min(window * summaries.window_samples, summaries.samples));
}

}  // namespace fluvia::ode
