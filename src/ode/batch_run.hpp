#pragma once

#include <memory>
#include <optional>

#include "fluvia/keys.hpp"
#include "ode/output/recorder.hpp"
#include "run/session.hpp"
#include "run/solver_run.hpp"

namespace fluvia::ode {

/// A batch on its way through a session, with its results. Its time stays 0.
class BatchRun final : public run::SolverRun {
 public:
  BatchRun(run::Session& session, const CaseKeys& given, Case problem);
  ~BatchRun() override;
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
  class Chunks;

  void resume();

  run::Session& session_;
  Case problem_;
  bool is_cut_ = false;  ///< Whether `--until` ends the runs early.
  run::Job job_;
  Tally tally_;
  std::unique_ptr<ChunkWriter> writer_;  ///< On the root.
  std::unique_ptr<Chunks> chunks_;
};

}  // namespace fluvia::ode
