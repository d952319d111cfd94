#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fluvia/error.hpp"
#include "fluvia/results.hpp"
#include "fluvia/run.hpp"

namespace fluvia {

namespace run {
class LiveRun;
}

/// What the `Simulation` of every solver does: a run that its caller steps, from one thread at a time.
///
/// Without `RunOptions::out` it writes no file, and keeps its results in memory. A step that fails throws
/// Error and closes the simulation, as `finish` does; any later call throws InputError.
///
/// Each solver adds `fork(options)`, which gives a second simulation with the same state and the same results
/// so far. It keeps the first one's device, threads, precision, `allow` and settings. It needs an `out` of
/// its own if the first has one, and takes none otherwise.
class BasicSimulation {
 public:
  BasicSimulation(BasicSimulation&& other) noexcept;
  BasicSimulation& operator=(BasicSimulation&& other) noexcept;
  ~BasicSimulation();

  /// In days for a reservoir, in seconds for a flood, and else in the case's unit.
  double time() const;
  /// Whether the case has ended, or `steps`, `until` or a signal has stopped it.
  bool finished() const;
  /// The signal that has stopped it, or 0. Only a simulation with an `out` handles signals, and only in
  /// `step`.
  int signal() const;

  /// Goes on for `duration`, or else to the next time of output; never beyond the end. `after_each` is called
  /// after each time step. If that throws, the simulation stays ready to go on.
  void step(std::optional<double> duration = {}, const std::function<void()>& after_each = {});

  /// The present value of each number that the solver reports, such as "WOPR:P1" or "depth:bridge".
  std::map<std::string, double> values();
  double value(const std::string& name);
  /// A field as it stands, in the shape that `Results` gives it.
  NumberArray field(const std::string& name);

  /// Ends the run where it stands.
  Results finish();

 protected:
  explicit BasicSimulation(std::unique_ptr<run::LiveRun> live);
  run::LiveRun& live() const;

 private:
  std::unique_ptr<run::LiveRun> live_;
};

}  // namespace fluvia
