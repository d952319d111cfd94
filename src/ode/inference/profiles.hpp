#pragma once

#include "ode/inference/least_squares.hpp"

namespace fluvia::ode {

/// The least chi square for each value of one unknown, to one side of the best fit (Raue et al. 2009).
struct ProfileSide {
  std::vector<Search> points;  ///< From the best fit outwards.
  /// The coordinate at which chi square has risen by the threshold. NaN if it never does within the bounds.
  double edge = NAN;
};

/// Follows the lower and the upper side of each unknown, all side by side. `covariance` is that of
/// `covariance_of`.
std::vector<ProfileSide> follow_profiles(Runner& runner, const Search& best,
                                         const std::vector<Point>& covariance, double threshold);

}  // namespace fluvia::ode
