#include "run/session.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <zlib.h>

#include <limits>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "run/checkpoint.hpp"
#include "run/report/report.hpp"

namespace fluvia::run {
namespace {

constexpr const char* checkpoint_name = "checkpoint.h5";

/// A checksum of all that shapes the answer.
long long fingerprint(const std::vector<std::filesystem::path>& inputs, const RunOptions& options) {
  uLong sum = 0;
  const auto add = [&](const std::string& bytes) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  for (const auto& file : inputs) add(read_file(file));
  for (const auto& [key, value] : options.settings) {
    // The content of a file of changes is among the inputs.
    if (key != "checkpoint.seconds" && key != "profile" && key != "report" && key != "algorithms" &&
        key != "grid.changes")
      add(key + "=" + value);
  }
  add(options.precision.value_or(""));
  return static_cast<long long>(sum);
}

/// Removes what `write_file` was writing when a run was killed: NAME.THREAD.partial.
void remove_partial_files(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           folder, std::filesystem::directory_options::skip_permission_denied)) {
    const std::string thread = entry.path().stem().extension();
    if (entry.path().extension() == ".partial" && thread.size() > 1 &&
        thread.find_first_not_of("0123456789", 1) == std::string::npos)
      std::filesystem::remove(entry);
  }
}

long long peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024LL;
}

}  // namespace

Session::Session(const std::string& solver, const std::filesystem::path& input, const RunOptions& options)
    : options_(options),
      settings_(options.settings),
      out_(options.out.empty() ? std::filesystem::path(input.stem().string() + "-results") : options.out),
      checkpoint_seconds_(settings_.number("checkpoint.seconds", 600, 0, 1e9)),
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
    body(session);
  } catch (const std::exception& failure) {
    session.fail(failure);
    throw;
  }
  return session.finish();
}

void Session::fail(const std::exception& failure) {
  ranks_.fail(dynamic_cast<const InputError*>(&failure) != nullptr ? 2 : 1);
  record_.status = "failed";
  record_.error = failure.what();
  try {
    if (!owns_folder_) return;
    write_record();
    write_report();
  } catch (const std::exception&) {
    // The first failure is the one to report.
  }
}

RunOutcome Session::finish() {
  if (!device_) return {out_};
  const bool stopped = record_.status == "stopped";
  if (!stopped) record_.status = "finished";
  record_.peak_memory_bytes = static_cast<long long>(ranks_.max(static_cast<double>(peak_memory_bytes())));
  ranks_.together([&] {
    write_record();
    write_report();
  });
  print(fmt::format("\n{}\n\n{} in {}", record_.table(),
                    stopped ? "Stopped; --resume goes on. Results so far are" : "Finished. Results are",
                    out_.string()));
  return {out_, stopped ? signal_ : 0};
}

void Session::write_report() {
  if (!report_ || !comm::Communicator::speaks()) return;
  try {
    report::write(out_);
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

device::Precision Session::precision(device::Precision of_case) const {
  if (!options_.precision) return of_case;
  if (*options_.precision == "double") return device::Precision::double_;
  if (*options_.precision == "single") return device::Precision::single;
  throw InputError(fmt::format("--precision {}: give double or single", *options_.precision));
}

bool Session::start(const device::Demand& demand, const std::vector<std::filesystem::path>& inputs) {
  settings_.require_all_taken();
  if (!ranks_.alone() && !splits_)
    throw InputError("this kind of run takes one rank; start it without mpirun");
  if (options_.check) {
    print(fmt::format("The input is sound. A run needs about {} of memory.", format_bytes(demand.bytes)));
    return false;
  }
  record_.fingerprint = fingerprint(inputs, options_);
  bool finished = false;
  ranks_.on_root([&] { finished = already_finished(); });
  if (ranks_.any(finished)) {
    print("This run has finished; there is nothing to resume.");
    return false;
  }
  ranks_.together([&] { open_device(demand); });
  ranks_.on_root([&] { prepare_folder(); });
  // A refused checkpoint must leave the earlier run's record alone.
  owns_folder_ = !options_.resume;
  if (owns_folder_) write_record();
  signals_.emplace(options_.stop_requested);
  return true;
}

bool Session::already_finished() const {
  const auto finished = options_.resume ? Record::finished_fingerprint(out_ / "run.json") : std::nullopt;
  if (finished && *finished != record_.fingerprint) {
    throw InputError(
        {out_.string()},
        "the input or the settings have changed since this run finished; run it again with --force");
  }
  return finished.has_value();
}

void Session::open_device(device::Demand demand) {
  demand.bytes /= ranks_.size();
  demand.further_bytes_on_gpu /= ranks_.size();
  demand.items /= ranks_.size();
  device_ = device::open_device(options_.device, workers_.threads(), demand, ranks_.seat().node_rank);
  device_->set_workers(workers_);
  if (algorithms_ != "auto") device_->set_massively_parallel(algorithms_ == "gpu");
  if (profile_) device_->keep_time();
  phases_.watch(*device_, profile_);
  const device::Traits& traits = device_->traits();
  print(fmt::format("Running on {} ({}){}", traits.name, traits.description,
                    ranks_.alone() ? "" : fmt::format(", as the first of {} ranks", ranks_.size())));
  record_.device = traits.name;
  record_.device_description = traits.description;
  record_.threads = traits.threads;
}

void Session::prepare_folder() const {
  std::error_code failure;
  std::filesystem::create_directories(out_, failure);
  if (failure) throw InputError({out_.string()}, "cannot make the output folder: " + failure.message());
  if (options_.resume) return;
  if (!options_.force && !std::filesystem::is_empty(out_)) {
    throw InputError({out_.string()},
                     "the output folder is not empty; choose another with --out, overwrite "
                     "its results with --force, or go on with --resume");
  }
  std::filesystem::remove(out_ / checkpoint_name);
  std::filesystem::remove(out_ / report::file_name);
}

bool Session::resume() {
  if (!options_.resume) return false;
  const bool found = ranks_.any(std::filesystem::exists(out_ / checkpoint_name));
  if (found) read_checkpoint(out_ / checkpoint_name, state_, record_.fingerprint, ranks_);
  ranks_.on_root([&] { remove_partial_files(out_); });
  resumed_steps_ = steps_;
  owns_folder_ = true;
  note(found ? fmt::format("resuming after step {}", steps_) : "no checkpoint yet, so the run starts afresh");
  write_record();
  return found;
}

void Session::count_step(double fraction, const std::function<std::string()>& label, long long steps) {
  steps_ += steps;
  if (ranks_.root()) progress_.update(fraction, label);
}

long long Session::steps_allowed() const {
  return options_.steps ? *options_.steps - (steps_ - resumed_steps_) : std::numeric_limits<long long>::max();
}

bool Session::should_stop(double time) {
  std::array<double, 2> news = {static_cast<double>(signals_->received()), since_checkpoint_.seconds()};
  ranks_.max(news);
  signal_ = static_cast<int>(news[0]);
  checkpoint_agreed_ = news[1] >= checkpoint_seconds_;
  return signal_ != 0 || steps_allowed() <= 0 || (options_.until && time >= *options_.until * (1 - 1e-14));
}

bool Session::checkpoint_due() const {
  return ranks_.alone() ? since_checkpoint_.seconds() >= checkpoint_seconds_ : checkpoint_agreed_;
}

void Session::checkpoint() {
  const auto timer = phases_("checkpoints");
  write_checkpoint(out_ / checkpoint_name, state_, record_.fingerprint, ranks_);
  checkpoint_agreed_ = false;
  since_checkpoint_ = {};
}

void Session::stop() {
  checkpoint();
  record_.status = "stopped";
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
  record_.write(out_ / "run.json");
}

}  // namespace fluvia::run
