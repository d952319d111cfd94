#pragma once

#include <map>
#include <vector>

#include "reservoir/simulation/held_state.hpp"
#include "reservoir/simulation/simulator.hpp"

namespace fluvia::reservoir {

/// The same options, for a run whose caller ends each time step.
SimulatorOptions with_prescribed_steps(SimulatorOptions options);

/// The states of a run: frame 0 is the start, and one follows each time step. Beyond a budget of memory it
/// keeps fewer, and computes the others again from those when they are wanted.
class Trajectory {
 public:
  /// `simulator` runs `model` with `options`, and `state` is its own. The budget is in bytes.
  Trajectory(const Case& model, const SimulatorOptions& options, Simulator& simulator,
             const run::StateSet& state, std::size_t budget);

  void record();
  /// Puts a frame back. No later frame but the next can be had afterwards.
  void restore(int frame);
  /// Puts back the cells' unknowns alone, of the frame after that.
  void restore_unknowns(int frame);

  long long recomputed_steps() const { return recomputed_steps_; }

 private:
  /// Up to this frame, from the nearest one before it.
  void recompute(int frame);

  const Case& model_;
  SimulatorOptions options_;
  Simulator& simulator_;
  const run::StateSet& state_;
  std::size_t budget_;
  int room_ = 0;               ///< The frames that fit into the budget.
  int stride_ = 1;             ///< Between those that `record` keeps.
  std::vector<double> times_;  ///< Of every frame.
  std::map<int, HeldState> frames_;
  long long recomputed_steps_ = 0;
};

}  // namespace fluvia::reservoir
