#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fluvia/reservoir.hpp"
#include "reservoir/deck/read_case.hpp"
#include "reservoir/output/writer.hpp"
#include "reservoir/simulation/journal.hpp"
#include "run/solver_run.hpp"

namespace fluvia::reservoir {

/// A model on its way through a session, with its results.
class DeckRun final : public run::SolverRun {
 public:
  DeckRun(run::Session& session, const Model& given);
  /// False if there is nothing to run.
  bool start();
  /// They take effect with the next step. The schedule must not have ended.
  void apply(const std::vector<Instruction>& instructions);

  run::Position position() const override;
  std::string label() const override;
  long long step(double latest) override;
  void write_due() override;
  void flush() override;
  void end(bool stopped) override;
  bool has_rewritten_files() const override { return has_rewritten_files_; }
  double time_unit() const override { return units::day / model().scales.time; }
  double next_output_time() const override;
  std::map<std::string, double> values() override;
  run::Fields fields() override;

 private:
  const Case& model() const { return loaded_->model; }
  /// Returns the number of report steps before the checkpoint, if there is one.
  std::optional<int> resume();
  void open_output(std::optional<int> resumed_reports);
  Readings results();
  void write_print_file(const std::string& failure);
  void write(void (Output::*how)(const Readings&));

  run::Session& session_;
  SimulatorOptions method_;
  OutputOptions output_options_;
  bool is_changed_;
  std::shared_ptr<LoadedDeck> loaded_;  ///< Results in memory keep it, to be saved.
  std::unique_ptr<Simulator> simulator_;
  std::unique_ptr<Journal> journal_;
  WriterProgress progress_;
  /// These two are on the root alone.
  std::unique_ptr<Summary> summary_;
  std::unique_ptr<Output> output_;
  /// The notes of the run so far, each ended by a zero, which a resumed run repeats.
  std::vector<char> events_;
  bool with_potentials_ = false;
  bool has_rewritten_files_ = false;
  long long first_step_ = 0;
};

}  // namespace fluvia::reservoir
