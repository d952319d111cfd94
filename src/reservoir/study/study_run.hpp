#pragma once

#include <string>
#include <vector>

#include "reservoir/study/experiment.hpp"
#include "run/session.hpp"

namespace fluvia::reservoir {

/// What the two commands share: a study inside a session.
class StudyRun {
 public:
  /// Thrown out of an evaluation when the session must stop.
  struct Interrupted {};

  StudyRun(run::Session& session, const Model& model, const std::filesystem::path& study, bool optimizes);

  /// As `Session::start`. `stem` is that of `write_parameters`, and `results` are the caller's own files.
  bool start(const std::string& stem, std::vector<std::string> results);
  const Plan& plan() const { return plan_; }
  const ParameterSpace& space() const { return experiment_.space(); }
  Experiment& experiment() { return experiment_; }

  /// One of `total` evaluations, which count as the session's steps.
  double evaluate(std::span<const double> values, std::span<double> gradient, int total);

  /// curves.csv, of the last evaluation.
  void write_curves() const;
  /// A table with a row for each parameter, and its arrays over cells for ResInsight and ParaView, which hold
  /// the last column.
  void write_parameters(const std::string& stem,
                        const std::vector<std::pair<std::string, std::span<const double>>>& columns,
                        const std::string& prefix) const;

 private:
  run::Session& session_;
  std::string name_;
  std::map<std::string, std::string> property_keys_;
  bool is_changed_;
  std::filesystem::path study_;
  Plan plan_;
  Experiment experiment_;
};

}  // namespace fluvia::reservoir
