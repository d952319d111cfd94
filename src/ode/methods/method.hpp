#pragma once

#include <string>
#include <vector>

#include "ode/kernels/layout.hpp"

namespace fluvia::ode {

/// Zeros at the end of a row are left out.
using Row = std::vector<double>;
using Rows = std::vector<Row>;

/// A one-step method, as weights of its stages K. A stage is h f for the explicit and the diagonally
/// implicit methods, and an increment of y for the others. In the first two families stage 0 is taken at
/// the start of the step and stage `stages - 1` at its result, so that row of `a` holds the weights b.
struct Method {
  std::string name;
  Family family;
  int order;
  int error_order;  ///< The error estimate shrinks as h to this power; 0 if there is none.
  int dense_order;
  int stages;  ///< Further rows of `a` serve the dense output alone.
  Row c;
  Rows a;
  Row b;  ///< Rosenbrock only.
  Row error;
  Row coarse_error;  ///< A second estimate, of lower order, that stretches the first.
  /// y(s) = y0 + s (y1 - y0) + s (1 - s) sum over p of s^p dense[p] . K
  Rows dense;
  /// Explicit methods with two stages at c = 1: the largest stable h |lambda| on the real axis.
  double stability_limit = 0;

  // Rosenbrock, in the form of Hairer and Wanner, Solving Ordinary Differential Equations II, IV.7.
  // time_weights[0] is the diagonal, gamma.
  Rows coupling;
  Row time_weights;

  // Radau: inverse(a) = transform [[g, 0, 0], [0, p, -q], [0, q, p]] inverse_transform.
  Row eigenvalues;  ///< g, p, q.
  Rows transform;
  Rows inverse_transform;
};

const std::vector<Method>& methods();
std::vector<std::string> method_names();
/// Throws InputError if there is none of that name.
const Method& find_method(const std::string& name);

}  // namespace fluvia::ode
