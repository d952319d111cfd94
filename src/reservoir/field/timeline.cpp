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
                    model.grid.name_of(cell)));
  };
}

}  // namespace

void Effects::append(const Effects& later) {
  const auto extend = [&](auto Effects::*list) {
    (this->*list).insert((this->*list).end(), (later.*list).begin(), (later.*list).end());
  };
  extend(&Effects::well_statuses);
  extend(&Effects::connection_statuses);
  extend(&Effects::assignments);
  extend(&Effects::single_updates);
  extend(&Effects::notes);
  for (const auto& [well, index] : later.productivities) productivities[well] = index;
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
  const double end = schedule.report_times.at(step_ + 1);
  Effects effects;
  // The first step of a restart also has the commands of all earlier times.
  for (std::span waiting = std::span(*schedule.commands).subspan(next_command_);
       !waiting.empty() && waiting.front().time < end;) {
    const std::size_t due =
        std::ranges::upper_bound(waiting, waiting.front().time, {}, &DatedCommand::time) - waiting.begin();
    effects.append(apply(waiting.first(due)));
    waiting = waiting.subspan(due);
    next_command_ += due;
  }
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
