#pragma once

#include <optional>
#include <span>
#include <vector>

#include "reservoir/study/gaussian_field.hpp"
#include "reservoir/study/parameter_space.hpp"

namespace fluvia::reservoir {

/// Standard normal numbers, which depend on these three alone.
std::vector<double> normal_numbers(std::size_t count, int seed, int member, int purpose);

/// The coordinates in which parameters are searched and drawn. Those of a parameter with a prior are white
/// noise under it. Any other has its logarithm, or its share of the way between its bounds.
class SearchSpace {
 public:
  /// With `hold_priors`, parameters that have a prior get no coordinates. `space` must outlive this.
  explicit SearchSpace(const ParameterSpace& space, bool hold_priors = false);

  /// Throws InputError if a parameter has neither a prior nor fitting bounds.
  void require_bounds() const;
  /// The point of the deck's own values, and the bounds.
  const std::vector<double>& start() const { return start_; }
  const std::vector<double>& lower() const { return lower_; }
  const std::vector<double>& upper() const { return upper_; }
  /// The start, with what has a prior drawn from it.
  std::vector<double> draw(int seed, int member) const;

  std::vector<double> values_at(std::span<const double> point) const;
  /// From a gradient by the `values` at a point to that by its coordinates.
  void pull_back(std::span<const double> values, std::span<const double> by_values,
                 std::span<double> gradient) const;
  /// Twice the negative logarithm of the priors, were they centred on `centre`. It adds its gradient.
  double penalty(std::span<const double> point, std::span<const double> centre,
                 std::span<double> gradient) const;

 private:
  struct Part {
    const ParameterSpace::Member* member;
    int first;  ///< Of its coordinates.
    int count;
    std::optional<GaussianField> field;
    std::vector<int> places;  ///< Of each value on the field's lattice.
  };
  void add_prior(Part& part);
  void add_bounded(const Part& part);

  const ParameterSpace& space_;
  std::vector<Part> parts_;
  std::vector<double> start_;
  std::vector<double> lower_;
  std::vector<double> upper_;
};

}  // namespace fluvia::reservoir
