#pragma once

#include "expr/evaluator.hpp"
#include "mhd/scheme/layout.hpp"

namespace fluvia::mhd {

/// A case's initial formulas at the places where the scheme keeps them. A value that cannot be is an
/// InputError that names its formula and its place.
class InitialValues {
 public:
  explicit InitialValues(const Case& model);

  /// Density, pressure and motion. Only beyond a fixed boundary does a ghost have values of its own.
  void fluid(const Index& index, std::span<double> values);
  void scalars(const Index& index, std::span<double> values);
  /// Each component of the field, with the volume element, on the lower face across its axis.
  void field(const Index& cell, std::span<double> values);
  /// Each component of the potential, on the lowest edge along its axis.
  void potential(const Index& cell, std::span<double> values);

  /// Whether the cell is a ghost beyond a fixed side.
  bool held(const Index& cell) const;
  /// For such a ghost, all the `PrimitivePlane`s, with the field times `scale`.
  void held_cell(const Index& cell, double scale, std::span<double> values);
  /// For such a ghost, the field and the drifts among the `FacePlane`s of each axis.
  void held_faces(const Index& cell, double scale, std::span<double> values);

  /// Checks the values of every cell of a block.
  void check(const Layout& layout);

 private:
  /// `lower_along` has a bit for each axis along which the point lies on the cell's lower side.
  std::array<double, 3> point(const Index& cell, unsigned lower_along) const;
  double staggered(expr::Evaluator& formula, const Location& where, const Index& cell, unsigned lower_along);
  /// The nearest cell that lies on the grid or beyond a fixed side.
  Index nearest_stated(Index cell) const;
  /// The whole field across a lower face, with the volume element: a plain curl of the potential is added.
  double face_field(const Index& cell, int axis);
  /// That point, then the values of the case's table there.
  std::span<const double> inputs(const Index& cell, unsigned lower_along, bool extrapolated);

  const Case& model_;
  std::vector<double> inputs_;
  expr::Evaluator fluid_;
  expr::Evaluator volume_and_drift_;
  std::vector<expr::Evaluator> scalars_;
  std::vector<expr::Evaluator> field_;
  std::vector<expr::Evaluator> potential_;
};

}  // namespace fluvia::mhd
