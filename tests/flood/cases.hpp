#pragma once

#include <functional>

#include "flood/scheme/solver.hpp"

namespace fluvia::flood {

using Function = std::function<double(double x, double y)>;

enum class Cells { raster, triangles };
inline constexpr std::array both_kinds = {Cells::raster, Cells::triangles};

/// A dry, frictionless rectangle from the origin, with walls. Triangles are half cells with shaken corners
/// and diagonals at random.
Case rectangle(Cells kind, int columns, int rows, Point size, const Function& bed);

Field field(const Case& model, const Function& value);

/// A condition on a side of a rectangle: 0 west, 1 east, 2 south, 3 north.
Boundary side(const Case& model, int which, BoundaryKind kind, const TimeSeries& value = 0);

/// A solver that has started.
class TestRun {
 public:
  TestRun(Case of, device::Device& device, device::Precision precision = device::Precision::double_);

  TestRun& until(double time);
  std::vector<double> operator[](Quantity quantity) const { return solver.download(solver.view(quantity)); }
  std::vector<double> concentration(int solute) const {
    return solver.download(solver.concentration(solute));
  }
  /// The integral of the error's magnitude over that of the exact values.
  double error(const std::vector<double>& values, const Function& exact) const;
  /// What is stored beyond the gains less the losses, over the supply.
  double imbalance(int quantity) const;

  const Case model;
  run::StateSet state;
  Solver solver;
};

/// The largest magnitude, in active cells.
double largest(const std::vector<double>& values);

}  // namespace fluvia::flood
