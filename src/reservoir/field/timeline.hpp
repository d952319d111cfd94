#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// Describes the cell of a `Grid::address`.
using SiteLookup = std::function<WellSite(int address)>;

/// What commands have done that their `FieldState` does not show.
struct Effects {
  struct ConnectionOf {
    int well;
    int cell;
  };

  struct Assignment {
    std::string quantity;
    std::vector<int> owners;  ///< Empty for all.
    double value;
  };

  /// One entry for each time that a status was set, even to what it was. That overrules a closure.
  std::vector<int> well_statuses;
  std::vector<ConnectionOf> connection_statuses;
  std::vector<Assignment> assignments;
  std::vector<std::string> single_updates;  ///< Quantities whose formula holds for the next step alone.
  std::map<int, double> productivities;     ///< By well, what `SetProductivity` asks for.
  std::vector<std::string> notes;           ///< For the user.

  void append(const Effects& later);
};

/// Takes the field through a schedule. The commands of the deck and those of a program pass through one
/// `apply`.
class Timeline {
 public:
  /// Stands before the first report step. The case must have been rehearsed, and must outlive this.
  explicit Timeline(const Case& model);
  /// For the rehearsal, which may connect any cell.
  Timeline(const Case& model, SiteLookup sites);

  /// A state never changes: each change makes a new one.
  const std::shared_ptr<const FieldState>& state() const { return state_; }
  /// The report step that has begun last, or -1.
  int step() const { return step_; }

  /// Begins the next report step, with the commands that are dated at its start.
  Effects advance();
  /// Applies commands that act together, so that a well need be whole only after the last. Throws InputError,
  /// and changes nothing, if one makes no sense.
  Effects apply(std::span<const DatedCommand> commands);

 private:
  const Case* model_;
  SiteLookup sites_;
  std::shared_ptr<const FieldState> state_;
  int step_ = -1;
  std::size_t next_command_ = 0;
};

/// Calls `visit(step, state)` for each report step, as the deck's commands alone make them.
void for_each_report_step(const Case& model, const std::function<void(int, const FieldState&)>& visit);

}  // namespace fluvia::reservoir
