#include "reservoir/field/timeline.hpp"

#include <fmt/core.h>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

FieldState empty_field(const Schedule& schedule) {
  FieldState state;
  state.wells.resize(schedule.well_names.size());
  state.definitions.resize(schedule.well_names.size());
  state.groups.resize(schedule.group_names.size());
  state.groups[0] = std::make_shared<const Group>();
  return state;
}

SiteLookup rehearsed_sites(const Case& model) {
  return [&model](int cell) {
    const auto site = model.capacity.sites.find(cell);
    if (site != model.capacity.sites.end()) return site->second;
    throw InputError(
        fmt::format("the run has no room for a connection or a source in cell {}, which the "
                    "schedule never names",
                    Lattice{model.grid.dimensions}.name(cell)));
  };
}

}  // namespace

void Effects::append(const Effects& later) {
  well_statuses.insert(well_statuses.end(), later.well_statuses.begin(), later.well_statuses.end());
  connection_statuses.insert(connection_statuses.end(), later.connection_statuses.begin(),
                             later.connection_statuses.end());
  notes.insert(notes.end(), later.notes.begin(), later.notes.end());
}

Timeline::Timeline(const Case& model) : Timeline(model, rehearsed_sites(model)) {}

Timeline::Timeline(const Case& model, SiteLookup sites)
    : model_(&model),
      sites_(std::move(sites)),
      state_(std::make_shared<const FieldState>(empty_field(model.schedule))) {}

Effects Timeline::advance() {
  const Schedule& schedule = model_->schedule;
  if (state_->tuning.next_step != state_->tuning.step_after_reports) {
    FieldState next = *state_;
    next.tuning.next_step = next.tuning.step_after_reports;
    state_ = std::make_shared<const FieldState>(std::move(next));
  }
  const std::span waiting = std::span(*schedule.commands).subspan(next_command_);
  const double end = schedule.report_times.at(step_ + 1);
  const std::size_t due = std::ranges::lower_bound(waiting, end, {}, &DatedCommand::time) - waiting.begin();
  Effects effects = apply(waiting.first(due));
  next_command_ += due;
  ++step_;
  return effects;
}

Effects Timeline::apply(std::span<const DatedCommand> commands) {
  if (commands.empty()) return {};
  Batch batch(*model_, sites_, *state_);
  for (const DatedCommand& command : commands) batch.apply(command);
  batch.settle();
  state_ = std::make_shared<const FieldState>(std::move(batch.state));
  return std::move(batch.effects);
}

void for_each_report_step(const Case& model, const std::function<void(int, const FieldState&)>& visit) {
  Timeline timeline(model);
  for (int step = 0; step < model.schedule.step_count(); ++step) {
    timeline.advance();
    visit(step, *timeline.state());
  }
}

}  // namespace fluvia::reservoir
