#pragma once

#include "cfd/scheme/solver.hpp"

namespace fluvia::cfd {

/// This rank's elements of a group that have that face on a boundary.
std::vector<int> elements_on(const ElementGroup& group, int face, int boundary);

/// The points of a quadrature over this rank's part of a boundary.
class Surface {
 public:
  struct Site {
    Point position;
    Point area;     ///< Outward from the flow.
    double height;  ///< Of the nearest solution point that is off the boundary.
  };
  /// The row is as `Solver::visit` gives it.
  using Visitor = std::function<void(const Site&, std::span<const double> row)>;

  /// A face that has none of `rules` takes one that suits the order.
  Surface(const Case& model, int boundary, const std::map<ElementShape, PointSet>& rules = {});

  /// The field must have been prepared.
  void visit(Solver& solver, Solver::Field field, const Visitor& visitor) const;

 private:
  /// The elements of one group that have the same face on the boundary.
  struct Patch {
    int group;
    Dense to_rule;
    std::vector<int> elements;
    std::vector<Site> sites;
  };

  std::vector<Patch> patches_;
};

/// What the gas does to an area of a boundary.
struct Traction {
  double density;
  double pressure;
  double viscosity;
  double mass_flow;
  Point viscous_force;  ///< 0 unless the row has gradients.
};

Traction traction_on(const Case& model, const Point& area, std::span<const double> row);

}  // namespace fluvia::cfd
