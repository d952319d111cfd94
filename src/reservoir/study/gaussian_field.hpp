#pragma once

#include <array>
#include <span>
#include <vector>

#include "fluvia/adjoint.hpp"

namespace fluvia::reservoir {

/// A stationary Gaussian field of variance 1 on a lattice, by circulant embedding (Dietrich and Newsam 1997):
/// on a padded, periodic lattice the root of the covariance is a product in Fourier space.
class GaussianField {
 public:
  /// `spacing` is in the unit of the prior's ranges. Throws InputError for an unknown variogram.
  GaussianField(const std::array<int, 3>& dimensions, const std::array<double, 3>& spacing,
                const Prior& prior, const Location& where);

  /// The points of the padded lattice.
  int size() const { return padded_[0] * padded_[1] * padded_[2]; }
  int place_of(const std::array<int, 3>& position) const {
    return position[0] + padded_[0] * (position[1] + padded_[1] * position[2]);
  }
  /// The root of the covariance, which is symmetric, times a value for each point. It makes a realisation of
  /// white noise.
  std::vector<double> correlate(std::span<const double> values) const;

 private:
  std::array<int, 3> padded_{};
  std::vector<double> amplitudes_;  ///< The roots of the eigenvalues.
};

}  // namespace fluvia::reservoir
