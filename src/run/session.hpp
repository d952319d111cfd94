#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "device/open_device.hpp"
#include "fluvia/run.hpp"
#include "run/phase_times.hpp"
#include "run/progress.hpp"
#include "run/record.hpp"
#include "run/settings.hpp"
#include "run/state_set.hpp"
#include "run/stop_signals.hpp"

namespace fluvia::run {

/// What every solver's run shares: settings, the device, the output folder, progress, checkpoints and
/// run.json. A solver's body reads like this:
///
///     const Case model = read(..., session.settings());
///     session.print(description);
///     if (!session.start(demand, model.files)) return;  // --check
///     Solver solver(session.device(), model, session.state());
///     Output output(session.out(), session.resume());
///     while (!solver.finished()) {
///       solver.step();
///       session.count_step(fraction, label);
///       if (due) output.write(...);
///       if (session.should_stop(solver.time())) return session.stop();
///       if (session.checkpoint_due()) session.checkpoint();
///     }
///
/// Every rank runs the body and makes the same calls. Only the root prints and writes.
class Session {
 public:
  /// Runs `body`, then writes run.json, also if it throws, and prints the closing table.
  static RunOutcome execute(const std::string& solver, const std::filesystem::path& input,
                            const RunOptions& options, const std::function<void(Session&)>& body);

  /// For a run that its caller steps. It ends with `finish` or `fail`, as in `execute`.
  Session(const std::string& solver, const std::filesystem::path& input, const RunOptions& options);
  RunOutcome finish();
  void fail(const std::exception& failure);
  /// The caller has changed the run in a way that its input does not hold, so that it cannot be resumed.
  void depart_from_input() { record_.fingerprint = -1; }

  const RunOptions& options() const { return options_; }
  Settings& settings() { return settings_; }
  PhaseTimes& phases() { return phases_; }
  StateSet& state() { return state_; }
  device::Device& device() { return *device_; }
  const std::filesystem::path& out() const { return out_; }
  /// The host's threads, for reading and setting up.
  const Workers& workers() const { return workers_; }
  /// Whether a thread may write output while the device works: not if the run has one thread in all.
  bool has_spare_thread() const { return workers_.threads() > 1; }
  double wall_seconds() const { return clock_.seconds(); }

  const comm::Communicator& ranks() const { return ranks_; }
  /// A solver that shares its work between the ranks says so before `start`, which else refuses several.
  void allow_ranks() { splits_ = true; }

  void print(const std::string& line);
  /// Prints a remark that run.json keeps.
  void note(const std::string& text);
  void set_count(const std::string& name, long long count) { record_.counts[name] = count; }
  void set_figure(const std::string& name, double figure) { record_.figures[name] = figure; }
  void set_unit(const std::string& quantity, const std::string& unit) { record_.units[quantity] = unit; }

  /// `--precision`, or else what the case file asks for.
  device::Precision precision(device::Precision of_case = device::Precision::double_) const;

  /// Call once the input is read and the settings are taken. It returns false if there is nothing
  /// to run, as under `--check`; otherwise it opens the device and makes the output folder. A checkpoint is
  /// tied to the content of `inputs`. `demand` is that of the whole case, on all ranks together.
  bool start(const device::Demand& demand, const std::vector<std::filesystem::path>& inputs);

  /// Under `--resume`, fills the state set from the checkpoint. False if the run starts afresh.
  bool resume();

  /// `fraction` is the share of the whole run that is done, and `label` says where it stands.
  void count_step(double fraction, const std::function<std::string()>& label, long long steps = 1);
  long long steps() const { return steps_; }
  /// How many more steps `--steps` allows.
  long long steps_allowed() const;

  /// Whether a signal, `--steps` or `--until` ends the run here. `time` is in the unit of `--until`.
  /// The ranks agree here on signals, and on whether a checkpoint is due.
  bool should_stop(double time);
  bool checkpoint_due() const;
  /// Output files must be flushed first, so that they hold all that came before the checkpoint.
  void checkpoint();
  /// Ends a run early, with a checkpoint.
  void stop();

 private:
  bool already_finished() const;
  void open_device(device::Demand demand);
  void prepare_folder() const;
  void write_record();
  void write_report();

  comm::Communicator ranks_ = comm::Communicator::world();
  RunOptions options_;
  Settings settings_;
  std::filesystem::path out_;
  double checkpoint_seconds_;
  bool profile_;
  bool report_;
  std::string algorithms_;
  Workers workers_;
  Stopwatch clock_;
  Stopwatch since_checkpoint_;
  Progress progress_;
  Record record_;
  std::unique_ptr<device::Device> device_;
  PhaseTimes phases_;
  StateSet state_;
  std::optional<StopSignals> signals_;
  long long steps_ = 0;
  long long resumed_steps_ = 0;
  int signal_ = 0;
  bool checkpoint_agreed_ = false;
  bool splits_ = false;
  bool owns_folder_ = false;  ///< Whether run.json is this run's to write.
};

}  // namespace fluvia::run
