#include "run/session.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <limits>

#include "base/files.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "run/checkpoint.hpp"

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
    if (key != "checkpoint.seconds" && key != "profile") add(key + "=" + value);
  }
  add(options.precision.value_or(""));
  return static_cast<long long>(sum);
}

}  // namespace

Session::Session(const std::string& solver, const std::filesystem::path& input, const RunOptions& options)
    : options_(options),
      settings_(options.settings),
      out_(options.out.empty() ? std::filesystem::path(input.stem().string() + "-results") : options.out),
      checkpoint_seconds_(settings_.number("checkpoint.seconds", 600, 0, 1e9)),
      profile_(settings_.flag("profile", false)),
      progress_(options.quiet),
      record_{.solver = solver, .input = input, .allowed = options.allow, .settings = options.settings} {
  state_.add("steps", steps_);
}

RunOutcome Session::execute(const std::string& solver, const std::filesystem::path& input,
                            const RunOptions& options, const std::function<void(Session&)>& body) {
  Session session(solver, input, options);
  Record& record = session.record_;
  try {
    body(session);
  } catch (const std::exception& failure) {
    record.status = "failed";
    record.error = failure.what();
    try {
      if (session.owns_folder_) session.write_record();
    } catch (const std::exception&) {
      // The first failure is the one to report.
    }
    throw;
  }
  if (!session.device_) return {session.out_};
  const bool stopped = record.status == "stopped";
  if (!stopped) record.status = "finished";
  session.write_record();
  session.print(
      fmt::format("\n{}\n\n{} in {}", record.table(),
                  stopped ? "Stopped; --resume goes on. Results so far are" : "Finished. Results are",
                  session.out_.string()));
  return {session.out_, stopped ? session.signals_->received() : 0};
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
  if (options_.check) {
    print(fmt::format("The input is sound. A run needs about {} of memory.", format_bytes(demand.bytes)));
    return false;
  }
  record_.fingerprint = fingerprint(inputs, options_);
  if (const auto finished =
          options_.resume ? Record::finished_fingerprint(out_ / "run.json") : std::nullopt) {
    if (*finished != record_.fingerprint) {
      throw InputError(
          {out_.string()},
          "the input or the settings have changed since this run finished; run it again with --force");
    }
    print("This run has finished; there is nothing to resume.");
    return false;
  }
  device_ = device::open_device(options_.device, options_.threads, demand);
  phases_.watch(*device_, profile_);
  const device::Traits& traits = device_->traits();
  print(fmt::format("Running on {} ({})", traits.name, traits.description));
  record_.device = traits.name;
  record_.device_description = traits.description;
  record_.threads = traits.threads;
  prepare_folder();
  // A refused checkpoint must leave the earlier run's record alone.
  owns_folder_ = !options_.resume;
  if (owns_folder_) write_record();
  signals_.emplace();
  return true;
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
}

bool Session::resume() {
  if (!options_.resume) return false;
  const bool found = std::filesystem::exists(out_ / checkpoint_name);
  if (found) read_checkpoint(out_ / checkpoint_name, state_, record_.fingerprint);
  resumed_steps_ = steps_;
  owns_folder_ = true;
  note(found ? fmt::format("resuming after step {}", steps_) : "no checkpoint yet, so the run starts afresh");
  write_record();
  return found;
}

void Session::count_step(double fraction, const std::function<std::string()>& label, long long steps) {
  steps_ += steps;
  progress_.update(fraction, label);
}

long long Session::steps_allowed() const {
  return options_.steps ? *options_.steps - (steps_ - resumed_steps_) : std::numeric_limits<long long>::max();
}

bool Session::should_stop(double time) const {
  return signals_->received() != 0 || steps_allowed() <= 0 ||
         (options_.until && time >= *options_.until * (1 - 1e-14));
}

bool Session::checkpoint_due() const { return since_checkpoint_.seconds() >= checkpoint_seconds_; }

void Session::checkpoint() {
  const auto timer = phases_("checkpoints");
  write_checkpoint(out_ / checkpoint_name, state_, record_.fingerprint);
  since_checkpoint_ = {};
}

void Session::stop() {
  checkpoint();
  record_.status = "stopped";
}

void Session::write_record() {
  record_.seconds = phases_.seconds();
  record_.wall_seconds = clock_.seconds();
  record_.counts["steps"] = steps_;
  record_.counts["kernel_launches"] = static_cast<long long>(device_->counters().launches);
  record_.counts["host_waits"] = static_cast<long long>(device_->counters().host_waits);
  record_.write(out_ / "run.json");
}

}  // namespace fluvia::run
