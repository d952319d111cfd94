#pragma once

#include <string>
#include <vector>

#include "device/kept_programs.hpp"
#include "reservoir/study/experiment.hpp"
#include "run/session.hpp"

namespace fluvia::reservoir {

/// What the commands share: a study inside a session.
class StudyRun {
 public:
  /// Thrown out of an evaluation when the session must stop.
  struct Interrupted {};

  enum class Command { gradient, optimize, ensemble };
  StudyRun(run::Session& session, const Model& model, const std::filesystem::path& study, Command command);

  /// The files of `write_curves` and `write_parameters`.
  std::vector<std::string> result_names(const std::string& stem) const;
  /// As `Session::start`. `keys` are what shapes the answer beside the deck, the study and the settings.
  bool start(const std::vector<std::string>& results, const device::Demand& demand,
             std::map<std::string, std::string> keys = {});
  const Plan& plan() const { return plan_; }
  const ParameterSpace& space() const { return experiment_.space(); }
  Experiment& experiment() { return experiment_; }

  /// One of `total` evaluations, which count as the session's steps.
  double evaluate(std::span<const double> values, std::span<double> gradient, int total);

  // These two are for the root.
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
  std::optional<device::KeptPrograms> programs_;
};

}  // namespace fluvia::reservoir
