#include "run/session.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/interruption.hpp"
#include "base/memory.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "run/checkpoint.hpp"
#include "run/ledger.hpp"
#include "run/precision.hpp"
#include "run/report/report.hpp"

namespace fluvia::run {
namespace {

long long peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024LL;
}

constexpr const char* live_report_phase = "live_report";

/// The report of a run that goes on is written every few seconds, but takes a small share of its time.
bool is_live_report_due(const Record& last_written, PhaseTimes& phases, double now) {
  constexpr double least_interval = 5;
  constexpr double share_of_time = 0.01;
  if (now - last_written.wall_seconds < least_interval) return false;
  return std::ranges::none_of(phases.seconds(), [&](const auto& phase) {
    return phase.first == live_report_phase && phase.second > share_of_time * now;
  });
}

void write_live_report(const Record& record, const std::filesystem::path& folder) {
  try {
    record.write(folder / record_name);
    report::write_curves_only(folder);
  } catch (const std::exception&) {
    // The run does not depend on this page. A fault that lasts is reported with the last one.
  }
}

}  // namespace

Session::Session(const std::string& solver, const std::filesystem::path& input, const RunOptions& options)
    : options_(options),
      settings_(options.settings),
      folder_(options.out.empty() ? std::filesystem::path(input.stem().string() + "-results") : options.out),
      destination_{.folder = &folder_, .exact_fields = options.exact_fields},
      checkpoint_timer_(settings_.number("checkpoint.seconds", 600, 0, 1e9),
                        !options.settings.contains("checkpoint.seconds")),
      checkpoint_at_end_(settings_.flag("checkpoint.at_end", true)),
      profile_(settings_.flag("profile", false)),
      report_(settings_.flag("report", true)),
      algorithms_(settings_.choice("algorithms", {"auto", "cpu", "gpu"})),
      workers_(options.threads > 0 || environment("OMP_NUM_THREADS") ? options.threads : ranks_.seat().cores),
      progress_(options),
      record_{.solver = solver,
              .input = input,
              .ranks = ranks_.size(),
              .allowed = options.allow,
              .settings = options.settings} {
  state_.add("steps", steps_);
}

RunOutcome Session::execute(const std::string& solver, const std::filesystem::path& input,
                            const RunOptions& options, const std::function<void(Session&)>& body) {
  Session session(solver, input, options);
  try {
    const Interruptible once_overdue([&] { return session.signals_ && session.signals_->overdue(); });
    body(session);
  } catch (const std::exception& failure) {
    if (session.is_interruption()) return session.give_up();
    session.fail(failure);
    if (session.started_ || dynamic_cast<const std::bad_alloc*>(&failure) == nullptr) throw;
    throw TooLarge({input.string()}, "the case is too large to be read into the memory at hand");
  }
  return session.finish();
}

/// A batch system sends its signal to the compiler too, so an interruption may come as any error.
bool Session::is_interruption() { return signals_ && !ending_ && signals_->received() != 0; }

RunOutcome Session::give_up() {
  signal_ = signals_->received();
  ranks_.fail(128 + signal_);
  begin_ending();
  record_.status = "stopped";
  if (owns_record_) {
    write_record();
    write_report();
  }
  print(fmt::format("Stopped within a step; --resume goes on from the {}. Results so far are in {}",
                    std::filesystem::exists(folder_.path() / checkpoint_name) ? "last checkpoint" : "start",
                    folder_.path().string()));
  return {folder_.path(), signal_};
}

void Session::keep_in_memory(const Session* parent) {
  if (options_.resume || !options_.from.empty() || !ranks_.alone())
    throw InputError(
        "to resume, to start from a folder or to use several ranks, a simulation needs an output folder");
  destination_.folder = nullptr;
  parent_ = parent;
}

void Session::listen(bool listening) {
  if (!listening || in_memory()) return signals_.reset();
  signals_.emplace(options_, [record = folder_.path() / record_name] { Record::mark_as_stopped(record); });
}

void Session::fail(const std::exception& failure) {
  ranks_.fail(dynamic_cast<const InputError*>(&failure) != nullptr ? 2 : 1);
  record_.status = "failed";
  record_.error = failure.what();
  try {
    if (!owns_record_) return;
    write_record();
    write_report();
  } catch (const std::exception&) {
    // The first failure is the one to report.
  }
}

RunOutcome Session::finish() {
  if (!started_) return {folder_.path()};
  begin_ending();
  const bool stopped = record_.status == "stopped";
  if (!stopped) record_.status = "finished";
  record_.peak_memory_bytes = static_cast<long long>(ranks_.max(static_cast<double>(peak_memory_bytes())));
  ranks_.together([&] {
    write_record();
    write_report();
  });
  if (in_memory()) return {};
  print(fmt::format("\n{}\n\n{} in {}", record_.table(),
                    stopped ? "Stopped; --resume goes on. Results so far are" : "Finished. Results are",
                    folder_.path().string()));
  return {folder_.path(), stopped ? signal_ : 0};
}

void Session::write_report() {
  if (!report_ || in_memory() || !comm::Communicator::speaks()) return;
  try {
    report::write(folder_.path());
  } catch (const Error& failure) {
    print(fmt::format("note: the results are whole, but there is no report: {}", failure.what()));
  }
}

void Session::print(const std::string& line) {
  if (ranks_.root()) progress_.print(line);
}

void Session::note(const std::string& text) {
  record_.notes.push_back(text);
  print("note: " + text);
}

std::map<std::string, std::string> Session::settings_of_the_answer() const {
  std::map<std::string, std::string> settings = options_.settings;
  // The content of a file of changes is among the inputs.
  for (const char* key :
       {"checkpoint.seconds", "checkpoint.at_end", "profile", "report", "algorithms", "grid.changes"})
    settings.erase(key);
  return settings;
}

device::Precision Session::precision(device::Precision of_case) const {
  return precision_of(options_).value_or(of_case);
}

std::unique_ptr<device::Device> Session::open_device(device::Demand demand) const {
  demand.bytes /= ranks_.size();
  demand.further_bytes_on_gpu /= ranks_.size();
  demand.host_bytes /= ranks_.size();
  demand.items /= ranks_.size();
  const int ranks_of_machine = static_cast<int>(ranks_.max(ranks_.seat().node_rank)) + 1;
  std::unique_ptr<device::Device> device;
  ranks_.together([&] {
    try {
      device = device::open_device(options_.device, workers_.threads(), demand, ranks_.seat().node_rank);
    } catch (const TooLarge&) {
      throw;
    } catch (const Error&) {
      // An input may be checked on a machine that lacks the device.
      if (!options_.check) throw;
    }
    const bool on_host = device && device->traits().host_memory;
    require_memory(static_cast<double>(demand.host_bytes + (on_host ? demand.bytes : 0)), "the case",
                   {record_.input}, ranks_of_machine);
  });
  return device;
}

void Session::require_room(const device::Demand& demand) const {
  // A smaller case is soon read, and to open a GPU takes a while.
  constexpr std::size_t large = 500'000'000;
  if (demand.bytes > large) open_device(demand);
}

bool Session::start(const Job& job) {
  settings_.require_all_taken();
  if (!ranks_.alone() && !splits_)
    throw InputError("this kind of run takes one rank; start it without mpirun");
  device_ = open_device(job.demand);
  if (options_.check) {
    print(fmt::format("The input is sound. A run needs about {} of memory.",
                      format_bytes(job.demand.bytes + job.demand.host_bytes)));
    return false;
  }
  ranks_.on_root([&] { take_folder(job); });
  takeover_.kind = static_cast<Takeover::Kind>(ranks_.each(static_cast<int>(takeover_.kind))[0]);
  if (takeover_.kind == Takeover::Kind::finished) {
    print("This run has finished; there is nothing to resume.");
    return false;
  }
  started_ = true;
  listen(true);
  past_ = job.past;
  take_up_device();
  // Until its checkpoint has been read, a run that is resumed keeps its record.
  if (takeover_.kind == Takeover::Kind::resumed || in_memory()) return true;
  owns_record_ = true;
  // In this order, a kill never leaves a record or a checkpoint that speaks of files which are gone.
  ranks_.on_root([&] {
    for (const char* name : {checkpoint_name, report_name}) std::filesystem::remove(folder_.path() / name);
    write_record();
    folder_.keep_first(0);
    if (takeover_.kind == Takeover::Kind::branched) folder_.copy_from(options_.from, takeover_.files);
    write_record();
  });
  return true;
}

void Session::take_folder(const Job& job) {
  record_.fingerprint = Fingerprint::of(job, settings_of_the_answer(), options_.precision.value_or(""));
  if (in_memory()) return require_input_of_parent(job);
  folder_.hold(record_.solver, job);
  takeover_ = plan_takeover(folder_, options_, job, record_.fingerprint);
}

void Session::require_input_of_parent(const Job& job) const {
  if (parent_ == nullptr) return;
  Fingerprint::Changes changes = record_.fingerprint.changes_since(parent_->record_.fingerprint, job);
  changes.barred.insert(changes.barred.end(), changes.allowed.begin(), changes.allowed.end());
  if (!changes.barred.empty())
    throw InputError("a run cannot be forked once its input has changed: " + join(changes.barred, "; "));
}

void Session::take_up_device() {
  device_->set_workers(workers_);
  if (algorithms_ != "auto") device_->set_massively_parallel(algorithms_ == "gpu");
  if (profile_) device_->keep_time();
  if (!options_.quiet)
    device_->on_compiling(
        [this] { print("Compiling kernels for this model; later runs find them in the cache"); });
  phases_.watch(*device_, profile_);
  const device::Traits& traits = device_->traits();
  print(fmt::format("Running on {} ({}){}", traits.name, traits.description,
                    ranks_.alone() ? "" : fmt::format(", as the first of {} ranks", ranks_.size())));
  record_.device = traits.name;
  record_.device_description = traits.description;
  record_.threads = traits.threads;
}

bool Session::resume() {
  checkpoint_timer_.start(working_seconds(), static_cast<double>(device_->counters().bytes_held));
  if (const Session* const parent = std::exchange(parent_, nullptr)) {
    state_.copy_from(parent->state_);
    destination_.recording = parent->destination_.recording;
    resumed_steps_ = steps_;
    return true;
  }
  if (takeover_.kind == Takeover::Kind::afresh) {
    if (options_.resume) note("no checkpoint yet, so the run starts afresh");
    return false;
  }
  read_checkpoint(folder_.path() / checkpoint_name, state_, {}, ranks_);
  resumed_steps_ = steps_;
  owns_record_ = true;
  const bool branched = takeover_.kind == Takeover::Kind::branched;
  note(fmt::format("resuming after step {}{}", steps_,
                   branched ? " of the run in " + options_.from.string() : ""));
  for (const std::string& change : takeover_.changes) note(change + " from here on");
  ranks_.on_root([&] {
    write_record();
    std::filesystem::remove(folder_.path() / report_name);
    folder_.keep_first(takeover_.files);
  });
  return true;
}

void Session::show_progress(double fraction, const std::function<std::string()>& label) {
  if (!ranks_.root()) return;
  progress_.update(fraction, label);
  const bool has_live_report = report_ && owns_record_ && !ending_ && signals_ && signals_->received() == 0;
  if (!has_live_report || !is_live_report_due(record_, phases_, clock_.seconds())) return;
  // Unlike `write_record`, this leaves the list of files alone, to which another thread may be adding.
  const auto timer = phases_(live_report_phase);
  record_.seconds = phases_.seconds();
  record_.wall_seconds = clock_.seconds();
  record_.peak_memory_bytes = peak_memory_bytes();
  record_.counts["steps"] = steps_;
  Record so_far = record_;
  so_far.figures["share_done"] = fraction;
  write_live_report(so_far, folder_.path());
}

long long Session::steps_allowed() const {
  return options_.steps ? *options_.steps - (steps_ - resumed_steps_) : std::numeric_limits<long long>::max();
}

bool Session::should_stop(double time) {
  time_ = time;
  const bool due = !in_memory() && checkpoint_timer_.due_after_step(working_seconds());
  std::array<double, 2> news = {signals_ ? static_cast<double>(signals_->received()) : 0, due ? 1.0 : 0.0};
  ranks_.max(news);
  signal_ = static_cast<int>(news[0]);
  checkpoint_due_ = news[1] > 0;
  const bool stops =
      signal_ != 0 || steps_allowed() <= 0 || (options_.until && time >= *options_.until * (1 - 1e-14));
  if (stops) begin_ending();
  return stops;
}

void Session::begin_ending() {
  ending_ = true;
  if (signals_) signals_->stand_down();
}

void Session::checkpoint(double time) {
  time_ = time;
  checkpoint();
}

void Session::checkpoint() {
  if (in_memory()) return;
  const auto timer = phases_("checkpoints");
  const double began = working_seconds();
  const Interruptible never([] { return false; });
  const auto reprieve = signals_ ? signals_->reprieve() : std::unique_lock<std::mutex>();
  const Ledger ledger{.input = record_.fingerprint,
                      .files = folder_.mark(),
                      .time = time_,
                      .past = checksums_of_past(past_, time_)};
  ledger.write(folder_.path() / checkpoint_name, state_, ranks_);
  checkpoint_timer_.count_checkpoint(began, working_seconds());
  checkpoint_due_ = false;
}

void Session::stop() {
  begin_ending();
  checkpoint();
  record_.status = "stopped";
}

void Session::checkpoint_at_end(double time) {
  begin_ending();
  try {
    if (checkpoint_at_end_) checkpoint(time);
  } catch (const Error& failure) {
    note(fmt::format("the run cannot be extended from its end: {}", failure.what()));
  }
}

void Session::write_record() {
  if (!comm::Communicator::speaks()) return;
  record_.peak_memory_bytes = std::max(record_.peak_memory_bytes, peak_memory_bytes());
  record_.seconds = phases_.seconds();
  record_.wall_seconds = clock_.seconds();
  if (profile_) {
    record_.figures["device_seconds"] = device_->counters().busy_seconds;
    record_.figures["shared_host_seconds"] = workers_.seconds();
  }
  record_.counts["steps"] = steps_;
  record_.counts["kernel_launches"] = static_cast<long long>(device_->counters().launches);
  record_.counts["host_waits"] = static_cast<long long>(device_->counters().host_waits);
  record_.files = folder_.names();
  if (!in_memory()) record_.write(folder_.path() / record_name);
}

}  // namespace fluvia::run
