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
#include "run/checkpoint_timer.hpp"
#include "run/destination.hpp"
#include "run/phase_times.hpp"
#include "run/progress.hpp"
#include "run/record.hpp"
#include "run/settings.hpp"
#include "run/state_set.hpp"
#include "run/stop_signals.hpp"
#include "run/takeover.hpp"

namespace fluvia::run {

/// What every solver's run shares: settings, the device, the output folder, progress, checkpoints and
/// run.json. A solver opens its run like this, and a `Driver` does the rest:
///
///     const Case model = read(..., session.settings());
///     session.print(description);
///     if (!session.start({.demand = ..., .files = model.files})) return;  // --check
///     Solver solver(session.device(), model, session.state());
///     Output output(session.destination(), session.resume());
///
/// Every rank makes the same calls. Only the root prints and writes.
class Session {
 public:
  /// Runs `body`, then writes run.json, also if it throws, and prints the closing table.
  static RunOutcome execute(const std::string& solver, const std::filesystem::path& input,
                            const RunOptions& options, const std::function<void(Session&)>& body);

  /// For a run that its caller steps. It ends with `finish` or `fail`, as in `execute`.
  Session(const std::string& solver, const std::filesystem::path& input, const RunOptions& options);
  RunOutcome finish();
  void fail(const std::exception& failure);
  /// Call before `start`. The run then has no folder, no checkpoints and no signals. With a `parent`,
  /// `resume` takes up that session's state and results.
  void keep_in_memory(const Session* parent);
  const Record& record() const { return record_; }
  /// Whether signals are the run's, as they are from `start` on. A caller takes them back between steps.
  void listen(bool listening);
  /// The signal that the run stops for, or 0.
  int signal() const { return signal_; }

  const RunOptions& options() const { return options_; }
  Settings& settings() { return settings_; }
  /// All of `--set`, less what only says how the run is carried out.
  std::map<std::string, std::string> settings_of_the_answer() const;
  PhaseTimes& phases() { return phases_; }
  StateSet& state() { return state_; }
  device::Device& device() { return *device_; }
  Destination& destination() { return destination_; }
  /// For a run that is never kept in memory. Each result file gets its place from this.
  Folder& folder() { return folder_; }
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
  const std::vector<std::string>& notes() const { return record_.notes; }
  void set_count(const std::string& name, long long count) { record_.counts[name] = count; }
  void set_figure(const std::string& name, double figure) { record_.figures[name] = figure; }
  void set_unit(const std::string& quantity, const std::string& unit) { record_.units[quantity] = unit; }

  /// `--precision`, or else what the case file asks for.
  device::Precision precision(device::Precision of_case = device::Precision::double_) const;

  /// Throws TooLarge if a case does not fit. `start` does that too, so this is for a solver that knows its
  /// need long before its input is read and checked.
  void require_room(const device::Demand& demand) const;

  /// Call once the input is read and the settings are taken. It returns false if there is nothing to run, as
  /// under `--check`; otherwise it has the device and holds the output folder.
  bool start(const Job& job);

  /// Under `--resume` or `--from`, fills the state set from the checkpoint, and removes the files that came
  /// after that. False if the run starts afresh.
  bool resume();

  /// `fraction` is the share of the whole run that is done, and `label` says where it stands.
  void show_progress(double fraction, const std::function<std::string()>& label);
  void count_steps(long long steps) { steps_ += steps; }
  long long steps() const { return steps_; }
  /// How many more steps `--steps` allows.
  long long steps_allowed() const;

  /// Whether a signal, `--steps` or `--until` ends the run here. `time` is in the unit of `--until`.
  /// The ranks agree here on signals, and on whether a checkpoint is due.
  bool should_stop(double time);
  bool checkpoint_due() const { return checkpoint_due_; }
  /// Output files must be flushed first, so that they hold all that came before the checkpoint.
  void checkpoint();
  /// The same, at another time than that of the last `should_stop`.
  void checkpoint(double time);
  /// Ends a run early, with a checkpoint.
  void stop();
  /// The checkpoint of a run that has finished, from which it can be extended.
  void checkpoint_at_end(double time);

 private:
  /// Under `--check` there may be none.
  std::unique_ptr<device::Device> open_device(device::Demand demand) const;
  bool in_memory() const { return destination_.folder == nullptr; }
  void take_folder(const Job& job);
  void require_input_of_parent(const Job& job) const;
  void take_up_device();
  /// Whether an exception ends a step that a signal has cut short.
  bool is_interruption();
  RunOutcome give_up();
  /// From here on, no signal cuts the run short.
  void begin_ending();
  double working_seconds() const { return clock_.seconds() - device_->counters().compile_seconds; }
  void write_record();
  void write_report();

  comm::Communicator ranks_ = comm::Communicator::world();
  RunOptions options_;
  Settings settings_;
  /// It outlives the folder's lock, since it may pass on a signal that ends the process.
  std::optional<StopSignals> signals_;
  Folder folder_;
  Destination destination_;
  const Session* parent_ = nullptr;  ///< Until `resume`.
  Takeover takeover_;
  CheckpointTimer checkpoint_timer_;
  bool checkpoint_at_end_;
  bool profile_;
  bool report_;
  std::string algorithms_;
  Workers workers_;
  Stopwatch clock_;
  Progress progress_;
  Record record_;
  std::unique_ptr<device::Device> device_;
  PhaseTimes phases_;
  StateSet state_;
  Job::Past past_;
  double time_ = 0;  ///< Where the run stood at the last `should_stop`.
  long long steps_ = 0;
  long long resumed_steps_ = 0;
  int signal_ = 0;
  bool checkpoint_due_ = false;
  bool splits_ = false;
  bool started_ = false;
  bool ending_ = false;
  bool owns_record_ = false;  ///< Whether run.json is this run's to write.
};

}  // namespace fluvia::run
