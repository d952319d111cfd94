#pragma once

#include <vector>

namespace fluvia::ode {

/// The slopes at the knots of the cubic spline through two or more points: a periodic one, or else that
/// with de Boor's not-a-knot ends.
std::vector<double> spline_slopes(const std::vector<double>& times, const std::vector<double>& values,
                                  bool periodic);

}  // namespace fluvia::ode
