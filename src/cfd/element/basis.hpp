#pragma once

#include "cfd/element/matrix.hpp"
#include "cfd/element/point_sets.hpp"

namespace fluvia::cfd {

/// The orthonormal polynomials of an element up to an order (Karniadakis and Sherwin, Spectral/hp Element
/// Methods, 2005).
class Modes {
 public:
  /// The degree in each collapsed coordinate.
  using Degrees = std::array<int, 3>;

  Modes(const Topology& element, int order);

  static std::vector<Degrees> list(const Topology& element, int order);

  int size() const { return static_cast<int>(degrees_.size()); }
  const std::vector<Degrees>& degrees() const { return degrees_; }
  /// The lowest order whose polynomials include a mode. The modes of one rank span a space that does not
  /// depend on how the element's corners are numbered.
  int rank(const Degrees& degrees) const;
  /// A row for each point and a column for each mode: the values, or the derivatives along an axis.
  Dense at(const Points& points, int axis = -1) const;

 private:
  ElementShape shape_;
  std::vector<Degrees> degrees_;
  std::vector<double> scales_;
};

/// The Lagrange polynomials of a set of nodes.
class Basis {
 public:
  Basis(const Topology& element, int order, Points nodes);

  const Points& nodes() const { return nodes_; }
  int size() const { return modes_.size(); }
  const Modes& modes() const { return modes_; }
  /// Takes values at the nodes to the coefficients of the modes.
  const Dense& to_modes() const { return to_modes_; }
  /// Takes values at the nodes to the values, or the derivatives along an axis, at `points`.
  Dense at(const Points& points, int axis = -1) const { return modes_.at(points, axis) * to_modes_; }
  /// Takes values at the points of a rule to their L2 projection at the nodes.
  Dense project(const PointSet& rule) const;
  /// The integral of each polynomial.
  std::vector<double> weights() const;

 private:
  Points nodes_;
  Modes modes_;
  Dense to_modes_;
};

}  // namespace fluvia::cfd
