#include "run/live_run.hpp"

#include <limits>

#include "run/result_source.hpp"

namespace fluvia::run {

LiveRun::LiveRun(std::string solver, std::filesystem::path input, const RunOptions& options, Opener open,
                 const LiveRun* parent)
    : solver_(std::move(solver)), input_(std::move(input)), open_(std::move(open)) {
  Session& session = session_.emplace(solver_, input_, options);
  if (options.out.empty()) session.keep_in_memory(parent != nullptr ? &*parent->session_ : nullptr);
  recorded([&] {
    run_ = open_(session);
    if (run_) driver_.emplace(session, *run_);
  });
  if (signal() == 0) session.listen(false);
}

SolverRun& LiveRun::run() {
  if (!run_) throw InputError("there is nothing to run");
  return *run_;
}

void LiveRun::require_time_left() const {
  if (over()) throw InputError("the run has ended");
}

void LiveRun::step(std::optional<double> duration, const std::function<void()>& after_each) {
  require_time_left();
  if (duration && !(*duration > 0)) throw InputError("the duration of a step must be positive");
  const double target =
      duration ? run_->position().time + *duration * run_->time_unit() : run_->next_output_time();
  const double round_off = 1e-13 * std::min(std::abs(target), std::numeric_limits<double>::max());
  inherited_values_.reset();
  do {
    session_->listen(true);
    recorded([&] { driver_->step(target); });
    // A signal stays the run's until that has written its checkpoint.
    if (signal() != 0) return;
    session_->listen(false);
    if (after_each) after_each();
  } while (!over() && run_->position().time < target - round_off);
}

std::map<std::string, double> LiveRun::values() {
  return inherited_values_ ? *inherited_values_ : run().values();
}

std::unique_ptr<LiveRun> LiveRun::fork(RunOptions options) {
  const RunOptions& own = session_->options();
  if (options.out.empty() != own.out.empty()) {
    throw InputError(own.out.empty() ? "the fork of a run in memory stays in memory; save its results instead"
                                     : "the fork of a run with files needs an output folder of its own");
  }
  options.device = own.device;
  options.threads = own.threads;
  options.precision = own.precision;
  options.allow = own.allow;
  options.settings = own.settings;
  options.from = own.out;
  run().flush();
  session_->checkpoint(run_->position().time);
  auto branch = std::make_unique<LiveRun>(solver_, input_, options, open_, this);
  branch->inherited_values_ = values();
  return branch;
}

Results LiveRun::finish() {
  std::optional<Results> results;
  recorded([&] {
    if (driver_) driver_->end();
    const std::filesystem::path out = session_->finish().out;
    Destination& destination = session_->destination();
    results = destination.folder != nullptr
                  ? Results::open(out)
                  : held_results(session_->record(), std::move(destination.recording));
  });
  close();
  return *results;
}

void LiveRun::recorded(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& failure) {
    session_->fail(failure);
    close();
    throw;
  }
}

void LiveRun::close() {
  driver_.reset();
  run_.reset();
  session_.reset();
}

}  // namespace fluvia::run
