#pragma once

#include <vector>

#include "linalg/kernels/pressure.hpp"

namespace fluvia::linalg {

/// Unknowns beside the block matrix A that have been eliminated, such as those of wells. The operator is
/// their Schur complement A - C D⁻¹ B, which is applied and never formed. The pressure matrix keeps one
/// unknown for each of their groups. The border of a transposed solver applies the transposes of both
/// products.
class Border {
 public:
  struct Link {
    int group;
    int row;
  };

  virtual ~Border() = default;

  virtual int group_count() const = 0;
  /// Every pair of a group and a block row that may ever be coupled. A pair appears once.
  virtual std::vector<Link> links() const = 0;

  /// y -= C D⁻¹ B x.
  virtual void subtract_product(View<const float> x, View<double> y) = 0;
  /// residual += C D⁻¹ B x, where x holds `pressure` in its first plane and zeros elsewhere.
  virtual void add_pressure_product(View<const float> pressure, View<float> residual) = 0;
  /// Fills the groups' rows and columns of the pressure matrix; their rows come after the block rows.
  virtual void form_pressure_entries(const ScalarMatrixView& pressure, const BorderPlaces& places,
                                     View<const float> weights) = 0;
};

}  // namespace fluvia::linalg
