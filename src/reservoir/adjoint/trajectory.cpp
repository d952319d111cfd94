#include "reservoir/adjoint/trajectory.hpp"

#include <algorithm>

#include "fluvia/error.hpp"

namespace fluvia::reservoir {
namespace {

/// The amounts follow from the cells, and the solvers' histories change no solution.
bool is_in_frame(const std::string& name) {
  return name != "amounts" && name != "last_change" && name != "next_step" && !name.starts_with("linear_") &&
         !name.starts_with("step_");
}

}  // namespace

SimulatorOptions with_prescribed_steps(SimulatorOptions options) {
  options.steps = {.first = unlimited,
                   .longest = unlimited,
                   .prescribed = true,
                   .target_iterations = unlimited,
                   .extrapolate = options.steps.extrapolate};
  return options;
}

Trajectory::Trajectory(const Case& model, const SimulatorOptions& options, Simulator& simulator,
                       const run::StateSet& state, std::size_t budget)
    : model_(model),
      options_(with_prescribed_steps(options)),
      simulator_(simulator),
      state_(state),
      budget_(budget) {}

void Trajectory::record() {
  const int frame = static_cast<int>(times_.size());
  times_.push_back(simulator_.time());
  const HeldState& held = frames_.emplace(frame, HeldState(state_, is_in_frame)).first->second;
  if (frame == 0) {
    constexpr double fewest_frames = 4;
    const double bytes = simulator_.cells().ranks().max(static_cast<double>(held.bytes()));
    room_ = static_cast<int>(std::clamp(static_cast<double>(budget_) / bytes, fewest_frames, 1e9));
  }
  // Once frames are left out, half of the room is for computing them again.
  const auto thin_out = [&] {
    std::erase_if(frames_,
                  [&](const auto& kept) { return kept.first % stride_ != 0 && kept.first != frame; });
  };
  if (stride_ > 1) thin_out();
  while (std::ssize(frames_) > (stride_ > 1 ? room_ / 2 + 1 : room_)) {
    stride_ *= 2;
    thin_out();
  }
}

void Trajectory::recompute(int frame) {
  frames_.erase(frames_.upper_bound(frame + 1), frames_.end());
  const int first = std::prev(frames_.upper_bound(frame))->first;
  const int free = room_ - static_cast<int>(frames_.size());
  const int missing = frame - first;
  const int kept = missing <= free ? missing : std::max(free / 2, 2);
  const int stride = (missing + kept - 1) / kept;

  run::StateSet state;
  run::PhaseTimes phases;
  Simulator again(simulator_.cells().device(), model_, options_, state, phases, simulator_.cells().ranks());
  frames_.at(first).restore(state, is_in_frame);
  again.take_up_state();
  again.equations().start();
  for (int next = first + 1; next <= frame; ++next) {
    for (; again.time() < times_[next]; ++recomputed_steps_) {
      if (again.finished()) throw Error("the run ends sooner when it is repeated; raise adjoint.memory_mb");
      again.step(times_[next]);
    }
    if ((next - first) % stride == 0 || next == frame) frames_.emplace(next, HeldState(state, is_in_frame));
  }
}

void Trajectory::restore(int frame) {
  if (!frames_.contains(frame)) recompute(frame);
  frames_.at(frame).restore(state_, is_in_frame);
}

void Trajectory::restore_unknowns(int frame) {
  frames_.at(frame).restore(state_, [](const std::string& name) {
    return name == "unknowns" || name == "meanings" || name == "flash_history";
  });
}

}  // namespace fluvia::reservoir
