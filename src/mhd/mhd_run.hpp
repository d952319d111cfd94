#pragma once

#include <memory>
#include <optional>

#include "fluvia/mhd.hpp"
#include "mhd/output/output.hpp"
#include "run/session.hpp"
#include "run/solver_run.hpp"

namespace fluvia::mhd {

/// A case on its way through a session, with its results.
class MhdRun final : public run::SolverRun {
 public:
  MhdRun(run::Session& session, const Model& model);
  /// False if there is nothing to run.
  bool start();

  run::Position position() const override;
  std::string label() const override;
  long long step(double latest) override;
  void write_due() override;
  void flush() override;
  void end(bool stopped) override;
  double next_output_time() const override;
  std::map<std::string, double> values() override;
  run::Fields fields() override;

 private:
  run::Session& session_;
  std::shared_ptr<const Case> model_;  ///< Results in memory keep it, to be saved.
  run::Job job_;
  device::Precision precision_;
  std::unique_ptr<Solver> solver_;
  OutputMarks marks_;
  std::unique_ptr<Output> output_;
};

}  // namespace fluvia::mhd
