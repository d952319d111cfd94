#pragma once

#include <functional>
#include <span>
#include <vector>

namespace fluvia::reservoir {

/// Returns the value at a point and fills the gradient. It ends the search by throwing.
using SearchFunction = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// L-BFGS-B (Byrd, Lu, Nocedal and Zhu 1995), from LBFGS++. It goes on until five iterations gain less than
/// `tolerance` of the value, or no step from the best point gains anything. The same values give the same
/// points.
void minimize_in_bounds(const SearchFunction& function, const std::vector<double>& start,
                        const std::vector<double>& lower, const std::vector<double>& upper, double tolerance);

}  // namespace fluvia::reservoir
