#pragma once

#include <memory>
#include <optional>

#include "cfd/output/triggers.hpp"
#include "cfd/output/walls.hpp"
#include "fluvia/cfd.hpp"
#include "run/session.hpp"
#include "run/solver_run.hpp"

namespace fluvia::cfd {

/// A case on its way through a session, with its results.
class CfdRun final : public run::SolverRun {
 public:
  CfdRun(run::Session& session, const Model& model);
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
  void add_plugins();
  bool is_steady() const;
  /// Throws unless the solution is finite, after the plugins that wait for that have written.
  void check_for_nan();

  run::Session& session_;
  /// Results in memory keep these two, to be saved.
  std::shared_ptr<Case> model_;
  std::shared_ptr<const MeshShare> share_;
  run::Job job_;
  device::Precision precision_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Stepper> stepper_;
  std::unique_ptr<Scene> scene_;
  Plugins plugins_;
  std::optional<Triggers> triggers_;
  std::optional<Walls> walls_;
  double initial_mass_ = 0;
};

}  // namespace fluvia::cfd
