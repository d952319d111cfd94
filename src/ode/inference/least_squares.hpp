#pragma once

#include <cmath>

#include "ode/inference/runner.hpp"

namespace fluvia::ode {

/// The weighted residuals r at a point, and their Jacobian J by the coordinates.
struct Misfit {
  double chi_square = HUGE_VAL;   ///< Infinite where the integration fails.
  std::vector<double> gradient;   ///< J^T r
  std::vector<double> curvature;  ///< J^T J
};

/// One search for a local minimum.
struct Search {
  Point point;
  int fixed = -1;  ///< An unknown that it leaves alone.
  Misfit misfit;
  int iterations = 0;
  bool converged = false;

  bool has_failed() const { return !std::isfinite(misfit.chi_square); }
  std::string status() const;
};

/// Takes all searches to their minima within the bounds, side by side, by the method of Levenberg and
/// Marquardt. `after_iteration` is told how many still go on.
void minimise(Runner& runner, std::vector<Search>& searches,
              const std::function<void(std::size_t)>& after_iteration = {});

/// The inverse of the curvature. An unknown that the data do not determine has NaN in its row.
std::vector<Point> covariance_of(const Misfit& misfit);

}  // namespace fluvia::ode
