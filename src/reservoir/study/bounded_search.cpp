#include "reservoir/study/bounded_search.hpp"

#include <LBFGSB.h>
#include <algorithm>
#include <cmath>
#include <limits>

namespace fluvia::reservoir {

void minimize_in_bounds(const SearchFunction& function, const std::vector<double>& start,
                        const std::vector<double>& lower, const std::vector<double>& upper,
                        double tolerance) {
  using Vector = Eigen::VectorXd;
  const auto vector_of = [](const std::vector<double>& values) -> Vector {
    return Vector::Map(values.data(), std::ssize(values));
  };
  LBFGSpp::LBFGSBParam<double> options;
  options.m = 20;
  options.epsilon = options.epsilon_rel = 0;
  options.past = 5;
  options.delta = tolerance;
  options.max_linesearch = 6;

  Vector best = vector_of(start);
  double least = std::numeric_limits<double>::infinity();
  double scale = 0;
  bool in_function = false;
  auto scaled = [&](const Vector& point, Vector& gradient) {
    in_function = true;
    const double value = function({point.data(), start.size()}, {gradient.data(), start.size()});
    in_function = false;
    // The library's tolerance is absolute for values below 1, so they are kept far above that.
    if (scale == 0) scale = 1e8 / (value != 0 ? std::abs(value) : 1);
    if (value < least) best = point;
    least = std::min(least, value);
    gradient *= scale;
    return scale * value;
  };
  // A line search fails at a kink, as where a well changes its control. The search then starts anew.
  for (double before = least;; before = least) {
    try {
      Vector point = best;
      double value = 0;
      LBFGSpp::LBFGSBSolver<double>(options).minimize(scaled, point, value, vector_of(lower),
                                                      vector_of(upper));
      return;
    } catch (const std::exception&) {
      if (in_function) throw;
      if (!(before - least > tolerance * std::abs(least))) return;
    }
  }
}

}  // namespace fluvia::reservoir
