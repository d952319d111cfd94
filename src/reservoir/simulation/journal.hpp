#pragma once

#include <string>
#include <vector>

#include "reservoir/deck/source.hpp"
#include "reservoir/simulation/simulator.hpp"

namespace fluvia::reservoir {

/// The keywords that a program has given to a run. A checkpoint holds them as text, and a run that goes on
/// replays them.
class Journal {
 public:
  explicit Journal(run::StateSet& state) { state.add_later("journal", text_, {}); }

  /// They have acted together, at `time` in the report step `step`.
  void add(int step, double time, const std::vector<Keyword>& keywords);
  std::vector<LateCommands> entries(const Case& model, const std::vector<std::string>& allow) const;

 private:
  std::vector<char> text_;  ///< Each entry is a line with its step and time, its keywords, and a zero.
};

}  // namespace fluvia::reservoir
