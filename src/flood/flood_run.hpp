#pragma once

#include <memory>
#include <optional>

#include "flood/input/instructions.hpp"
#include "flood/output/output.hpp"
#include "fluvia/flood.hpp"
#include "run/session.hpp"
#include "run/solver_run.hpp"

namespace fluvia::flood {

/// A case on its way through a session, with its results.
class FloodRun final : public run::SolverRun {
 public:
  FloodRun(run::Session& session, const Model& model);
  /// False if there is nothing to run.
  bool start();
  void apply(const Instruction& instruction) { journal_.apply(instruction, *model_); }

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
  std::shared_ptr<Case> model_;  ///< Results in memory keep it, to be saved.
  run::Job job_;
  device::Precision precision_;
  Journal journal_;
  std::unique_ptr<Solver> solver_;
  OutputMarks marks_;
  std::unique_ptr<Output> output_;
};

}  // namespace fluvia::flood
