#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "reservoir/field/action_watch.hpp"
#include "reservoir/field/closures.hpp"
#include "reservoir/field/user_quantities.hpp"
#include "reservoir/state/cells.hpp"
#include "reservoir/wells/productivity.hpp"

namespace fluvia::reservoir {

/// Commands that a program has given together, at a time in a report step.
struct LateCommands {
  int step = 0;
  double time = 0;
  std::vector<DatedCommand> commands;
};

/// Commands that the run has given itself: those of an action, or the factor that WELPI has asked for.
struct OwnCommands : LateCommands {
  std::vector<IndexTerm> index_terms;  ///< Of the index that the factor has been found from.
};

/// Applies the commands of the deck, of a program and of actions, and carries out their effects.
class FieldControl {
 public:
  FieldControl(const Case& model, const Cells& cells, Closures& closures, run::StateSet& state);

  /// After a checkpoint: applies all commands from before `time`, which lies in the report step `step` or
  /// ends it. Returns what held in the last time step. `resume` must follow.
  std::shared_ptr<const FieldState> replay(std::span<const LateCommands> journal, int step, double time);
  /// Applies the rest, which were given for the time step to come.
  void resume(std::span<const LateCommands> journal);

  const std::shared_ptr<const FieldState>& state() const { return timeline_.state(); }
  const UserQuantities& quantities() const { return quantities_; }
  /// Applies the deck's commands of a report step that starts at `time`, unless it has.
  void begin_report_step(int step, double time);
  /// A program's. Throws InputError, and changes nothing, if they make no sense or need more than the
  /// capacity.
  void apply(const std::vector<DatedCommand>& commands, double time);

  /// Whether there are quantities or actions, for which `end_step` must follow each time step.
  bool watches() const { return !state()->quantities.empty() || !state()->actions.empty(); }
  void end_step(const Readings& now);
  /// All since this object was made, in order.
  const std::vector<OwnCommands>& own_commands() const { return own_commands_; }
  double next_event() const { return watch_.next_event(); }
  std::vector<std::string> take_events() { return std::exchange(events_, {}); }

 private:
  /// A command that the run has given itself. It follows from the solution, so checkpoints hold it.
  struct Decision {
    int step = 0;
    double time = 0;
    int programs_before = 0;  ///< The entries of the journal that came earlier.
    int action = -1;          ///< -1 for a factor on the index of one well.
    double factor = 1;
    std::vector<int> wells;
  };

  std::vector<DatedCommand> commands_of(const Decision& decision) const;
  void decide(const Decision& decision, std::vector<IndexTerm> index_terms = {});
  std::vector<Decision> stored_decisions() const;
  /// Applies those of the journal and of the decisions that have not been, while `wanted(step, time)`.
  void catch_up(std::span<const LateCommands> journal, const std::function<bool(int, double)>& wanted);
  Effects apply_within_capacity(std::span<const DatedCommand> commands);
  void carry_out(const Effects& effects, double time);
  void announce(const RunAction& run);

  const Case& model_;
  const Cells& cells_;
  Closures& closures_;
  Timeline timeline_;
  UserQuantities quantities_;
  ActionWatch watch_;
  std::vector<double> decisions_;  ///< The members of each in their order, with a count before its wells.
  int programs_ = 0;               ///< The entries of the journal so far.
  std::size_t replayed_decisions_ = 0;
  Effects past_;  ///< Of the deck's commands, during a replay.
  std::vector<std::string> events_;
  std::vector<OwnCommands> own_commands_;
};

}  // namespace fluvia::reservoir
