#pragma once

#include <map>
#include <string>
#include <vector>

#include "reservoir/study/experiment.hpp"
#include "reservoir/summary/summary.hpp"

namespace fluvia::reservoir {

/// Runs the branches of an ensemble for one member. They share the run up to the day on which they part.
class Forecast {
 public:
  /// Reads each branch with the deck as it is, and throws InputError if one is at fault. `plan` must outlive
  /// this.
  Forecast(const Experiment& experiment, const EnsemblePlan& plan);

  /// The vectors of all branches. TIME comes first.
  const std::vector<SummaryVector>& columns() const { return columns_; }
  const std::vector<std::string>& notes() const { return notes_; }

  struct Run {
    std::vector<double> rows;  ///< One for each report time, with NaN for what the branch lacks.
    std::string failure;       ///< If it has one, there are no rows.
    long long time_steps = 0;  ///< Without those that it has taken from an earlier branch.
  };
  /// One for each branch.
  std::vector<Run> run(const Experiment::Place& place, const ParameterSpace& space,
                       std::span<const double> values) const;

 private:
  /// The run up to the day on which the branches part.
  struct History;

  LoadedDeck read_branch(const ParameterSpace& space, deck::Deck parsed, const Branch& branch) const;
  Summary summary_of(const Case& model) const;
  Run run_branch(const Experiment::Place& place, const Case& model, const SimulatorOptions& method,
                 std::optional<History>& history) const;

  const EnsemblePlan& plan_;
  SimulatorOptions method_;
  double day_;
  bool parts_;  ///< Whether any branch changes the schedule.
  std::vector<SummaryVector> columns_;
  std::map<std::string, std::size_t> column_of_;
  std::vector<std::string> notes_;
};

}  // namespace fluvia::reservoir
