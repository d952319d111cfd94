#pragma once

#include <array>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "reservoir/discretise/initial_state.hpp"
#include "reservoir/simulation/field_control.hpp"

namespace fluvia::reservoir {

/// A kind of number that the simulator takes from a case, and by which the adjoint differentiates.
enum class Input {
  // These have a number for each cell, in planes. The first five act in every step.
  pore_volume,
  rock_volume,
  heat_capacity,
  end_point,
  coefficient,
  initial_unknown,
  initial_ratio,
  face,     ///< For each face, in a plane for each `FaceNumber`.
  factor,   ///< For each `Period` and slot.
  limit,    ///< For each `Period`, well and control.
  aquifer,  ///< For each analytic one, in a plane for each `AquiferNumber`.
};

enum AquiferNumber : int {
  aquifer_capacity,
  aquifer_time_constant,
  aquifer_productivity,
  aquifer_pressure,
  aquifer_number_count
};

using InputPlane = std::pair<Input, int>;

/// Such numbers, or their bars, in the case's order.
using Inputs = std::map<InputPlane, std::vector<double>>;

/// Where in the model one of them belongs; -1 for what does not apply.
struct Site {
  std::array<int, 2> cells = {-1, -1};
  int well = -1;
  int report_step = -1;
};

/// The change in one input from one case to another.
struct InputChange {
  InputPlane plane;
  int index;
  Site site;
  double change;
};

/// Calls `visit` for each input in which two nearly equal cases differ. Throws InputError if they differ in
/// something that the adjoint does not cover.
void compare_inputs(const Case& before, const Case& after, std::span<const OwnCommands> own_commands,
                    const std::function<void(const InputChange&)>& visit);

/// Throws InputError, with its name, for a feature of the case that the adjoint does not cover.
void require_adjoint_covers(const Case& model);

/// Throws InputError if the case takes something from its initial state that the adjoint holds fixed.
void require_free_initial_state(const Case& model);

}  // namespace fluvia::reservoir
