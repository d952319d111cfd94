#pragma once

#include <optional>

#include "fluvia/simulation.hpp"
#include "run/driver.hpp"

namespace fluvia::run {

/// What a `Simulation` holds: a session with its run, between the caller's steps.
class LiveRun {
 public:
  /// `parent` is the run in memory that this one is a fork of.
  LiveRun(std::string solver, std::filesystem::path input, const RunOptions& options, Opener open,
          const LiveRun* parent = nullptr);

  /// False once it has failed or finished.
  bool is_open() const { return session_.has_value(); }
  bool over() const { return !driver_ || driver_->over(); }
  int signal() const { return session_->signal(); }
  /// Throws InputError if there was nothing to run.
  SolverRun& run();
  /// The same, as the solver's own class, to be given a command. Throws InputError if the run is over.
  template <class Own>
  Own& changeable() {
    require_time_left();
    return static_cast<Own&>(run());
  }

  void step(std::optional<double> duration, const std::function<void()>& after_each);
  std::map<std::string, double> values();
  std::unique_ptr<LiveRun> fork(RunOptions options);
  Results finish();

 private:
  void require_time_left() const;
  /// A failure ends the run, and its record says so.
  void recorded(const std::function<void()>& action);
  void close();

  std::string solver_;
  std::filesystem::path input_;
  Opener open_;
  std::optional<Session> session_;
  std::unique_ptr<SolverRun> run_;
  std::optional<Driver> driver_;
  /// A state holds no rates, so a fork has its parent's values until it has taken a step.
  std::optional<std::map<std::string, double>> inherited_values_;
};

}  // namespace fluvia::run
