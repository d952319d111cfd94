#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "fluvia/reservoir.hpp"
#include "reservoir/deck/read_case.hpp"
#include "reservoir/field/well_change.hpp"
#include "reservoir/output/writer.hpp"

namespace fluvia::run {
class Session;
}

namespace fluvia::reservoir {

class Simulator;

/// A deck on its way through a session, with its result files, one time step at a time.
class DeckRun {
 public:
  DeckRun(run::Session& session, const std::filesystem::path& deck, const std::vector<Property>& properties);
  ~DeckRun();

  const Case& model() const { return loaded_.model; }
  /// False if there is nothing to run, as under `--check`. Then only `over` and `close` may be called.
  bool started() const { return simulator_ != nullptr; }
  /// Whether the schedule has ended, or the session wants to stop.
  bool over() const;
  bool at_report_time() const;
  double time() const;

  /// One time step, which ends at `latest` if not before.
  void step(double latest = unlimited);
  Readings results();
  const Summary& summary() const { return writer_->summary(); }
  /// Takes effect with the next step. The schedule must not have ended.
  void change_well(const WellChange& change);
  /// Writes a checkpoint and the present state, and records the figures.
  void close();

 private:
  void open_output(const WriterOptions& output);
  bool should_stop();
  void write(void (Writer::*how)(const Readings&));
  void settle_output();

  run::Session& session_;
  LoadedDeck loaded_;
  std::optional<Case> swapped_;  ///< What is solved in the model's place, for gas stored in brine.
  std::unique_ptr<Simulator> simulator_;
  WriterProgress progress_;
  std::unique_ptr<Writer> writer_;  ///< On the root alone.
  std::vector<char>
      events_;  ///< The notes of the run so far, each ended by a zero, which a resumed run repeats.
  bool with_potentials_ = false;
  long long first_step_ = 0;
  bool stopping_ = false;
};

}  // namespace fluvia::reservoir
