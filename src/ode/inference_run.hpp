#pragma once

#include <optional>

#include "fluvia/keys.hpp"
#include "ode/inference/findings.hpp"
#include "run/session.hpp"
#include "run/solver_run.hpp"

namespace fluvia::ode {

/// A fit, ABC or Sobol's indices on their way through a session. A step is the whole inference for one run of
/// the sweep, and a signal drops the one that is under way.
class InferenceRun final : public run::SolverRun {
 public:
  InferenceRun(run::Session& session, const CaseKeys& given, Case problem);
  /// False if there is nothing to run.
  bool start();

  run::Position position() const override;
  std::string label() const override;
  long long step(double latest) override;
  void flush() override;
  void end(bool stopped) override;
  bool is_extendable() const override { return false; }
  double next_output_time() const override { return 0; }
  std::map<std::string, double> values() override;
  run::Fields fields() override { return {}; }

 private:
  void write(const Findings& findings);
  void tell(const Findings& findings);

  run::Session& session_;
  Case problem_;
  TableColumns columns_;
  run::Job job_;
  std::optional<Runner> runner_;
  std::map<std::string, run::TableWriter> tables_;  ///< On the root.
  int notes_ = 0;

  // A checkpoint holds these.
  long long runs_ = 0;
  long long failed_runs_ = 0;
  long long integrations_ = 0;
  std::vector<long long> marks_;
};

}  // namespace fluvia::ode
