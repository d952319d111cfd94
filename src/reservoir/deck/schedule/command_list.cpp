#include "reservoir/deck/schedule/command_list.hpp"

#include <fmt/core.h>

#include <utility>

namespace fluvia::reservoir {

void CommandList::add(DatedCommand command) {
  constexpr std::size_t deepest = 32;
  if (!std::holds_alternative<DefineAction>(command.command)) return add_whole(std::move(command));
  if (open_actions_.size() == deepest)
    command.origin.fail(fmt::format("actions nest at most {} deep", deepest));
  open_actions_.push_back({.head = std::move(command)});
}

void CommandList::end_action(const Keyword& keyword) {
  if (!is_in_action()) keyword.fail("ends no action");
  OpenAction ended = std::move(open_actions_.back());
  open_actions_.pop_back();
  ActionDefinition action = *std::get<DefineAction>(ended.head.command).action;
  action.commands = std::make_shared<const std::vector<DatedCommand>>(std::move(ended.commands));
  ended.head.command = DefineAction{std::make_shared<const ActionDefinition>(std::move(action))};
  add_whole(std::move(ended.head));
}

void CommandList::require_ended() const {
  if (is_in_action())
    open_actions_.back().head.origin.fail("ENDACTIO must end it, before the next DATES or TSTEP");
}

std::vector<DatedCommand> CommandList::take() {
  require_ended();
  return std::exchange(commands_, {});
}

}  // namespace fluvia::reservoir
