#pragma once

#include <memory>

#include "cfd/scheme/stepper.hpp"
#include "run/destination.hpp"

namespace fluvia::cfd {

class Triggers;
class Walls;

/// What a plugin looks at.
struct Scene {
  const Case& model;
  const MeshShare& share;
  Solver& solver;
  const Stepper& stepper;
  run::StateSet& state;
  run::Destination& destination;
  Triggers* triggers = nullptr;
  Walls* walls = nullptr;  ///< Null unless the case has walls in a stream.
};

/// One output of a run. Its constructor adds to the state set what it must remember, which the checkpoint
/// lacks if the plugin has joined the run since. All ranks make the same calls, and the root writes.
class Plugin {
 public:
  virtual ~Plugin() = default;

  /// Call when the state set is filled, and again whenever the run has gone back.
  virtual void open(bool resumed) = 0;
  /// Call at the start and after each step.
  virtual void observe() = 0;
  /// The next time at which a step must end.
  virtual double next_time() const { return INFINITY; }
  /// Writes all that is pending.
  virtual void flush() {}
  /// Call if the run ends early, after its checkpoint.
  virtual void stop() {}
  /// Call if a search for a steady state ends, after its checkpoint.
  virtual void conclude() {}
  /// Call if the solution is no longer finite.
  virtual void fail() {}
  /// False while it is still changing the flow, which then cannot count as steady.
  virtual bool is_settled() const { return true; }
};

using Plugins = std::vector<std::unique_ptr<Plugin>>;

void add_table_plugins(Plugins& plugins, const Scene& scene);
void add_outlet_plugins(Plugins& plugins, const Scene& scene);
void add_field_plugins(Plugins& plugins, const Scene& scene);

/// What a snapshot would hold, and the "Points" that it is at.
run::Fields present_fields(const Scene& scene);

/// Writes the series of a run that was kept in memory.
void save_series(const Case& model, const MeshShare& share, const run::Recording& recording,
                 run::Folder& folder);

}  // namespace fluvia::cfd
