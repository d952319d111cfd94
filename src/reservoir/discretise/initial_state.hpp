#pragma once

#include <vector>

#include "reservoir/model/case.hpp"
#include "reservoir/physics/pvt.hpp"

namespace fluvia::reservoir {

/// The cells at the start, in the case's order.
struct InitialCells {
  std::vector<double> pressure;  ///< The first unknown.
  std::vector<double> water_saturation;
  std::vector<double> gas_saturation;
  std::vector<double> dissolved_gas;
  std::vector<double> vaporised_oil;
  std::vector<double> end_points;  ///< In planes, with what SWATINIT makes of them.

  /// The planes of `MemoryView::ratios`.
  std::vector<double> ratios() const {
    std::vector<double> planes = dissolved_gas;
    planes.insert(planes.end(), vaporised_oil.begin(), vaporised_oil.end());
    return planes;
  }
};

/// That of the first datum of EQUIL, or else the mean of the cells.
double typical_pressure(const Case& model);

/// Takes the deck's arrays, or finds the equilibrium of gravity and capillarity.
InitialCells initial_cells(const Case& model, const Features& features, const FluidTables& fluids);
/// The same, for a caller that has no tables yet.
InitialCells initial_cells(const Case& model);

/// In planes, with the `Meaning` of each cell's last one.
std::vector<double> initial_unknowns(const Case& model, const Features& features, const InitialCells& initial,
                                     std::vector<int>& meanings);

}  // namespace fluvia::reservoir
