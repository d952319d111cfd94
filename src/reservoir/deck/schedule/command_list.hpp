#pragma once

#include <vector>

#include "reservoir/deck/source.hpp"
#include "reservoir/model/commands.hpp"

namespace fluvia::reservoir {

/// Collects commands in their order. Those between the head of an action and its ENDACTIO go into the action.
class CommandList {
 public:
  void add(DatedCommand command);
  /// One that needs no ENDACTIO, even if it defines an action.
  void add_whole(DatedCommand command) { innermost().push_back(std::move(command)); }
  /// Takes an ENDACTIO.
  void end_action(const Keyword& keyword);
  bool is_in_action() const { return !open_actions_.empty(); }
  /// Throws if an action lacks its ENDACTIO.
  void require_ended() const;
  std::vector<DatedCommand> take();

 private:
  struct OpenAction {
    DatedCommand head;
    std::vector<DatedCommand> commands;
  };

  std::vector<DatedCommand>& innermost() {
    return is_in_action() ? open_actions_.back().commands : commands_;
  }

  std::vector<DatedCommand> commands_;
  std::vector<OpenAction> open_actions_;
};

}  // namespace fluvia::reservoir
