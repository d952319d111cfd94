#pragma once

#include <vector>

namespace fluvia::ode {

/// The slopes at the knots of the cubic spline through two or more points: a periodic one, or else that
/// with de Boor's not-a-knot ends.
std::vector<double> spline_slopes(const std::vector<double>& times, const std::vector<double>& values,
                                  bool periodic);

/// The slopes of a cubic that stays between each two neighbouring points: PCHIP, by Fritsch and Butland, SIAM
/// J. Sci. Stat. Comput. 5 (1984) 300.
std::vector<double> monotone_slopes(const std::vector<double>& times, const std::vector<double>& values,
                                    bool periodic);

}  // namespace fluvia::ode
