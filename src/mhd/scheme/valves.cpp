#include "mhd/scheme/valves.hpp"

#include <algorithm>

#include "mhd/scheme/initial_values.hpp"

namespace fluvia::mhd {
namespace {

/// Whether the initial state flows inwards in every cell along a side.
bool stream_enters(const Case& model, int axis, int end) {
  InitialValues initial(model);
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  Index cell{};
  cell[axis] = end * (model.axes[axis].cells - 1);
  std::array<double, field_plane> state{};
  for (cell[a] = 0; cell[a] < model.axes[a].cells; ++cell[a]) {
    for (cell[b] = 0; cell[b] < model.axes[b].cells; ++cell[b]) {
      initial.fluid(cell, state);
      const double inward = (end == 0 ? 1 : -1) * state[motion_plane + axis];
      if (inward <= 0) return false;
    }
  }
  return true;
}

}  // namespace

unsigned find_valves(const Case& model) {
  const std::vector<Expr>& terms = model.spacetime.terms;
  const auto lapse_and_shift = std::span(terms).first(4);
  const bool gravity = model.gravity_axes != 0 || !std::ranges::all_of(lapse_and_shift, [](Expr term) {
                         return term.value().has_value();
                       });
  unsigned valves = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto varies = [&](Expr term) { return expr::depends_on(term, model.position[axis]); };
    const bool is_uniform = std::ranges::none_of(terms, varies) && (model.gravity_axes >> axis & 1) == 0;
    if (!model.axes[axis].active() || is_uniform) continue;
    for (int end = 0; end < 2; ++end) {
      if (model.axes[axis].ends[end] != Boundary::outflow) continue;
      if (gravity || !stream_enters(model, axis, end)) valves |= side_bit(axis, end);
    }
  }
  return valves;
}

}  // namespace fluvia::mhd
