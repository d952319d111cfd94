#include "cfd/element/basis.hpp"

#include <algorithm>

#include "kernel/dual.hpp"

namespace fluvia::cfd {
namespace {

using enum ElementShape;
using Sloped = Dual<double, 1>;

/// t^n P_n(x / t) for the Jacobi polynomial of weight (1 - x)^a, which is regular where t is 0.
Sloped jacobi(int n, double a, const Sloped& x, const Sloped& t = Sloped(1)) {
  Sloped before(1);
  Sloped value = n == 0 ? before : 0.5 * ((a + 2) * x + a * t);
  for (int k = 2; k <= n; ++k) {
    const double s = 2 * k + a;
    const Sloped next =
        (s - 1) * (s * (s - 2) * x + a * a * t) * value - 2 * (k + a - 1) * (k - 1) * s * t * t * before;
    before = value;
    value = next / (2 * k * (k + a) * (s - 2));
  }
  return value;
}

Sloped mode(ElementShape shape, const Modes::Degrees& degrees, const Sloped& x, const Sloped& y,
            const Sloped& z) {
  const auto [i, j, k] = degrees;
  const Sloped to_apex = 0.5 * (1.0 - z);
  switch (shape) {
    case triangle:
    case prism:
      return jacobi(i, 0, x + 0.5 * (1.0 + y), 0.5 * (1.0 - y)) * jacobi(j, 2 * i + 1, y) * jacobi(k, 0, z);
    case tetrahedron:
      return jacobi(i, 0, 1.0 + x + 0.5 * (y + z), -0.5 * (y + z)) *
             jacobi(j, 2 * i + 1, 1.0 + y - to_apex, to_apex) * jacobi(k, 2 * (i + j + 1), z);
    case pyramid: return jacobi(i, 0, x, to_apex) * jacobi(j, 0, y, to_apex) * jacobi(k, 2 * (i + j + 1), z);
    default: return jacobi(i, 0, x) * jacobi(j, 0, y) * jacobi(k, 0, z);
  }
}

/// The reciprocal of the integral of a mode's square.
double inverse_norm(const Topology& element, const Modes::Degrees& degrees) {
  const auto [i, j, k] = degrees;
  const bool triangular = element.shape == triangle || element.shape == prism || element.shape == tetrahedron;
  const bool pointed = element.shape == tetrahedron || element.shape == pyramid;
  double product = i + 0.5;
  if (element.dimension >= 2) product *= triangular ? i + j + 1 : j + 0.5;
  if (element.dimension == 3) product *= pointed ? i + j + k + 1.5 : k + 0.5;
  return product;
}

int lowest_order(ElementShape shape, const Modes::Degrees& degrees) {
  const auto [i, j, k] = degrees;
  switch (shape) {
    case triangle:
    case prism: return std::max(i + j, k);
    case tetrahedron: return i + j + k;
    case pyramid: return std::max(i, j) + k;
    default: return std::ranges::max(degrees);
  }
}

}  // namespace

int Modes::rank(const Degrees& degrees) const { return lowest_order(shape_, degrees); }

std::vector<Modes::Degrees> Modes::list(const Topology& element, int order) {
  std::vector<Degrees> all;
  for (int i = 0; i <= order; ++i) {
    for (int j = 0; j <= (element.dimension > 1 ? order : 0); ++j) {
      for (int k = 0; k <= (element.dimension > 2 ? order : 0); ++k) {
        if (lowest_order(element.shape, {i, j, k}) <= order) all.push_back({i, j, k});
      }
    }
  }
  return all;
}

Modes::Modes(const Topology& element, int order) : shape_(element.shape), degrees_(list(element, order)) {
  for (const Degrees& degrees : degrees_) scales_.push_back(std::sqrt(inverse_norm(element, degrees)));
}

Dense Modes::at(const Points& points, int axis) const {
  Dense values(static_cast<int>(points.size()), size());
  for (int p = 0; p < values.rows; ++p) {
    std::array<Sloped, 3> x = {Sloped(points[p][0]), Sloped(points[p][1]), Sloped(points[p][2])};
    if (axis >= 0) x[axis].derivative[0] = 1;
    for (int m = 0; m < size(); ++m) {
      const Sloped result = mode(shape_, degrees_[m], x[0], x[1], x[2]);
      values(p, m) = scales_[m] * (axis < 0 ? result.value : result.derivative[0]);
    }
  }
  return values;
}

Basis::Basis(const Topology& element, int order, Points nodes)
    : nodes_(std::move(nodes)), modes_(element, order), to_modes_(inverse(modes_.at(nodes_))) {}

Dense Basis::project(const PointSet& rule) const {
  return modes_.at(nodes_) * scale_columns(transpose(modes_.at(rule.points)), rule.weights);
}

std::vector<double> Basis::weights() const {
  // Only the first mode, a constant, has an integral.
  const double integral = 1 / modes_.at({Point{}})(0, 0);
  std::vector<double> result;
  for (const double share : to_modes_.row(0)) result.push_back(integral * share);
  return result;
}

}  // namespace fluvia::cfd
