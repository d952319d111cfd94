#pragma once

#include <array>
#include <optional>
#include <vector>

#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

/// Two cells by their Cartesian indices. `first` is on the near side along `axis`.
struct Link {
  int first = 0;
  int second = 0;
  int axis = -1;  ///< -1 for a connection that the deck gives itself.
  double transmissibility = 0;
};

/// The conductance of two in a row.
inline double in_series(double a, double b) { return a > 0 && b > 0 ? a * b / (a + b) : 0; }

/// PINCH.
struct PinchOut {
  double max_thickness = 0.001;
  bool across_small_cells = true;  ///< GAP: cells that MINPV removed are bridged whatever their thickness.
  double max_gap = 1e20;
  bool through_all_cells = false;  ///< Item 4 is ALL: the bridged cells resist the flow too.
  bool least_multiplier = false;   ///< Item 5 is ALL: the least MULTZ of the column holds.
};

enum class CellState : char { active, inactive, too_small };

/// Over all cells of the mesh, in SI units.
struct Conductors {
  std::array<std::vector<double>, 3> permeability;
  std::vector<double> net_to_gross;
  std::vector<CellState> state;

  bool active(int cell) const { return state[cell] == CellState::active; }
};

/// How cells are joined sideways.
enum class Joining {
  by_overlap,            ///< Over the area that they share.
  along_layers,          ///< To their logical neighbours, by the formula of OLDTRAN.
  by_overlap_or_layers,  ///< The first, but the second between two columns that share no area at all.
};

/// All pairs of active cells that touch or that `pinch` joins, with two-point transmissibilities before
/// any multiplier. The two halves of a grid of dual porosity are not joined to each other.
std::vector<Link> link_cells(const Mesh& mesh, const Conductors& rock, Joining joining,
                             const std::optional<PinchOut>& pinch);

}  // namespace fluvia::reservoir
