#include "cfd/element/point_sets.hpp"

#include <algorithm>
#include <numbers>

#include "cfd/element/point_tables.hpp"

namespace fluvia::cfd {
namespace {

using enum ElementShape;

constexpr int most_gauss_points = 14;
const std::string gauss_name = "gauss-legendre";
const std::string lobatto_name = "gauss-legendre-lobatto";

/// The roots of P_n, or for Lobatto's rule those of (1 - x^2) P'_{n-1}, by Newton's method.
PointSet gauss(int n, bool lobatto = false) {
  PointSet rule{.degree = lobatto ? 2 * n - 3 : 2 * n - 1};
  const unsigned m = lobatto ? n - 1 : n;
  for (int i = 0; i < n; ++i) {
    double x = -std::cos(std::numbers::pi * (lobatto ? 1.0 * i / m : (i + 0.75) / (n + 0.5)));
    const auto slope = [&] {
      return m * (std::legendre(m - 1, x) - x * std::legendre(m, x));
    };  // (1 - x^2) P'
    for (int iteration = 0; iteration < 10; ++iteration) {
      const double value = std::legendre(m, x);
      x += lobatto ? slope() / (m * (m + 1) * value) : -value * (1 - x * x) / slope();
    }
    rule.points.push_back({x, 0, 0});
    rule.weights.push_back(lobatto ? 2 / (m * n * std::pow(std::legendre(m, x), 2))
                                   : 2 * (1 - x * x) / (slope() * slope()));
  }
  return rule;
}

PointSet extrude(const PointSet& base, const PointSet& along, int axis) {
  PointSet product{.degree = std::min(base.degree, along.degree)};
  for (int k = 0; k < along.size(); ++k) {
    for (int i = 0; i < base.size(); ++i) {
      product.points.push_back(base.points[i]);
      product.points.back()[axis] = along.points[k][0];
      product.weights.push_back(base.weights[i] * along.weights[k]);
    }
  }
  return product;
}

PointSet power(const PointSet& rule, int dimension) {
  return dimension == 1 ? rule : extrude(power(rule, dimension - 1), rule, dimension - 1);
}

/// Squares of Gauss points that shrink by one a layer.
PointSet stacked(int n, bool lobatto) {
  PointSet set;
  const PointSet heights = gauss(n, lobatto);
  for (int layer = 0; layer < n; ++layer) {
    const double z = heights.points[layer][0];
    for (const Point& p : power(gauss(n - layer, lobatto && layer < n - 1), 2).points) {
      set.points.push_back((1 - z) / 2 * p + Point{0, 0, z});
    }
  }
  return set;
}

/// Reflections that generate the symmetries of an element.
Points reflections(ElementShape shape, const Point& p) {
  const auto [x, y, z] = p;
  switch (shape) {
    case triangle: return {{y, x, z}, {-1 - x - y, y, z}};
    case prism: return {{y, x, z}, {-1 - x - y, y, z}, {x, y, -z}};
    case tetrahedron: return {{y, x, z}, {x, z, y}, {-2 - x - y - z, y, z}};
    case hexahedron: return {{y, x, z}, {x, z, y}, {-x, y, z}};
    default: return {{y, x, z}, {-x, y, z}};
  }
}

PointSet expand(const PointTable& table) {
  PointSet set{.degree = table.degree};
  for (const Orbit& orbit : table.orbits) {
    Points images = {orbit.point};
    for (std::size_t i = 0; i < images.size(); ++i) {
      for (const Point& image : reflections(table.shape, images[i])) {
        if (length(images[nearest(images, image)] - image) > 1e-9) images.push_back(image);
      }
    }
    set.points.insert(set.points.end(), images.begin(), images.end());
    set.weights.resize(set.points.size(), orbit.weight);
  }
  return set;
}

}  // namespace

std::vector<std::string> family_names(const Topology& element) {
  std::vector<std::string> names;
  if (element.shape == prism) {
    names = {"williams-shunn~" + gauss_name, "williams-shunn~" + lobatto_name, "alpha-opt~" + lobatto_name};
  } else if (element.shape != triangle && element.shape != tetrahedron) {
    names = {gauss_name, lobatto_name};
  }
  for (const PointTable& table : point_tables()) {
    if (table.shape == element.shape && std::ranges::count(names, table.family) == 0)
      names.emplace_back(table.family);
  }
  return names;
}

std::vector<PointSet> family(const Topology& element, const std::string& name) {
  std::vector<PointSet> sets;
  if (std::ranges::count(family_names(element), name) == 0) return sets;
  const bool lobatto = name.ends_with(lobatto_name);
  if (name == gauss_name || name == lobatto_name) {
    for (int n = lobatto ? 2 : 1; n <= most_gauss_points; ++n) {
      sets.push_back(element.shape == pyramid ? stacked(n, lobatto)
                                              : power(gauss(n, lobatto), element.dimension));
    }
  } else if (const std::size_t tilde = name.find('~'); tilde != std::string::npos) {
    for (const PointSet& base : family(topology(triangle), name.substr(0, tilde))) {
      const int n = static_cast<int>(std::sqrt(2 * base.size()));  // The base has n (n + 1) / 2 points.
      if (n > 1 || !lobatto) sets.push_back(extrude(base, gauss(n, lobatto), 2));
    }
  }
  for (const PointTable& table : point_tables()) {
    if (table.shape == element.shape && table.family == name) sets.push_back(expand(table));
  }
  return sets;
}

PointSet exact_rule(const Topology& element, int degree) {
  PointSet rule = power(gauss((degree + element.dimension + 1) / 2), element.dimension);
  rule.degree = degree;
  for (int i = 0; i < rule.size(); ++i) {
    Point& p = rule.points[i];
    const auto shrink = [&](int axis, int with, double towards) {
      const double factor = (1 - p[with]) / 2;
      p[axis] = towards + factor * (p[axis] - towards);
      rule.weights[i] *= factor;
    };
    if (element.shape == triangle || element.shape == prism || element.shape == tetrahedron) shrink(0, 1, -1);
    if (element.shape != tetrahedron && element.shape != pyramid) continue;
    for (const int axis : {0, 1}) shrink(axis, 2, element.shape == pyramid ? 0 : -1);
  }
  return rule;
}

}  // namespace fluvia::cfd
