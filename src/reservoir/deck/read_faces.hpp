#pragma once

#include "reservoir/deck/read_aquifers.hpp"
#include "reservoir/deck/read_grid.hpp"

namespace fluvia::reservoir {

/// For each side of each cell, the product of MULTX to MULTZ- and of the faults' multipliers.
class FaceMultipliers {
 public:
  /// Multiplies by the arrays and removes them, so that those of EDIT come on top of those of GRID.
  void take_from(CellArrays& arrays);
  /// Throws if an active cell has had a multiplier out of range. In any other, such a value counts as 1.
  void check(const CellArrays& arrays, const Conductors& rock) const;
  void multiply(const Lattice& lattice, int cell, Direction side, double factor);
  double operator()(int cell, Direction side) const {
    const std::vector<double>& values = values_[side.axis][side.forwards];
    return values.empty() ? 1 : values[cell];
  }

 private:
  struct OutOfRange {
    int side;
    int cell;
    double value;
  };

  std::array<std::array<std::vector<double>, 2>, 3> values_;
  std::vector<OutOfRange> out_of_range_;
};

std::optional<PinchOut> read_pinch(const Source& source);

/// What one MULTFLT gives to each fault that it names.
std::map<std::string, double> fault_factors(const Source& source, const Keyword& keyword);
void multiply_faults(const Source& source, const std::map<std::string, double>& factors,
                     FaceMultipliers& multipliers);

/// How the deck wants its cells joined sideways.
Joining joining_of(const Source& source, const Mesh& mesh);

/// Gives the grid the faces of the geometry and of the deck, with all multipliers and edits, in ascending
/// order.
void read_faces(Source& source, CellArrays& arrays, const GridCells& cells, FaceMultipliers multipliers,
                const std::vector<AquiferCell>& aquifer_cells, Grid& grid);

}  // namespace fluvia::reservoir
