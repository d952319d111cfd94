#pragma once

#include "reservoir/study/study_run.hpp"

namespace fluvia::reservoir {

/// The mean of the objective over an ensemble, as a function of the parameters that have no prior. All
/// members take the time steps of the deck as it is.
class EnsembleMean {
 public:
  EnsembleMean(run::Session& session, StudyRun& run)
      : session_(session), run_(run), plan_(*run.plan().ensemble) {
    run.experiment().hold_priors();
  }

  /// As `StudyRun::evaluate`.
  double evaluate(std::span<const double> values, std::span<double> gradient);

 private:
  /// The objective, and then its slopes by the parameters that all members share.
  std::vector<double> evaluate_member(const Experiment::Place& place, int member,
                                      std::span<const double> shared) const;

  run::Session& session_;
  StudyRun& run_;
  const EnsemblePlan& plan_;
};

}  // namespace fluvia::reservoir
