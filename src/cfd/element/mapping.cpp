#include "cfd/element/mapping.hpp"

#include "cfd/element/node_order.hpp"

namespace fluvia::cfd {
namespace {

using Tangents = std::array<Point, 3>;

Point point_at(const Dense& rows, int row, int first = 0) {
  return {rows(row, first), rows(row, first + 1), rows(row, first + 2)};
}

Metric metric_of(const Tangents& t) {
  return {{cross(t[1], t[2]), cross(t[2], t[0]), cross(t[0], t[1])}, inner(t[0], cross(t[1], t[2]))};
}

Dense value_and_slopes(const Basis& basis, const Point& point, int dimension) {
  Dense columns;
  for (int axis = -1; axis < dimension; ++axis) columns = beside(columns, transpose(basis.at({point}, axis)));
  return transpose(columns);
}

/// From the product of `value_and_slopes` and the nodes.
Tangents tangents_of(const Dense& local) {
  return {point_at(local, 1), point_at(local, 2), local.rows > 3 ? point_at(local, 3) : Point{0, 0, 1}};
}

Tangents tangents_at(const std::vector<Dense>& by_axis, int p) {
  return {point_at(by_axis[0], p), point_at(by_axis[1], p),
          by_axis.size() > 2 ? point_at(by_axis[2], p) : Point{0, 0, 1}};
}

/// Moving the origin into the element keeps the digits that a far origin would take.
Dense centred(Dense nodes) {
  for (int n = nodes.rows - 1; n >= 0; --n) {
    for (int k = 0; k < 3; ++k) nodes(n, k) -= nodes(0, k);
  }
  return nodes;
}

/// A higher order than that of the determinant would change nothing, except on a pyramid, whose polynomials
/// do not hold their own products.
Basis metric_lattice(const Topology& element, int geometric_order, int order) {
  if (element.shape != ElementShape::pyramid) order = std::min(order, 3 * geometric_order - 1);
  return {element, order, gmsh_nodes(element, order)};
}

}  // namespace

Mapping::Mapping(const Topology& element, int geometric_order, int order)
    : dimension_(element.dimension),
      centre_(centroid(element.corners)),
      shape_(element, geometric_order, gmsh_nodes(element, geometric_order)),
      lattice_(metric_lattice(element, geometric_order, order)),
      to_lattice_(shape_.at(lattice_.nodes())),
      central_(value_and_slopes(shape_, centre_, dimension_)) {
  for (int axis = 0; axis < dimension_; ++axis)
    lattice_slopes_.push_back(lattice_.at(lattice_.nodes(), axis));
}

Points Mapping::positions(const Sites& sites, const Dense& nodes) {
  const Dense x = sites.from_nodes * nodes;
  Points points;
  for (int p = 0; p < x.rows; ++p) points.push_back(point_at(x, p));
  return points;
}

Metric Mapping::central_metric(const Dense& nodes) const {
  return metric_of(tangents_of(central_ * centred(nodes)));
}

bool Mapping::keeps_orientation(const std::vector<Dense>& slopes, const Dense& nodes) {
  std::vector<Dense> tangents;
  for (const Dense& slope : slopes) tangents.push_back(slope * nodes);
  for (int p = 0; p < slopes[0].rows; ++p) {
    if (!(metric_of(tangents_at(tangents, p)).determinant > 0)) return false;
  }
  return true;
}

bool Mapping::is_affine(const Dense& nodes) const {
  const Dense x = centred(nodes);
  const Dense local = central_ * x;
  const Metric metric = metric_of(tangents_of(local));
  for (int n = 0; n < x.rows; ++n) {
    for (int axis = 0; axis < dimension_; ++axis) {
      const double moved =
          inner(metric.cofactors[axis], point_at(x, n) - point_at(local, 0)) / metric.determinant;
      if (!(std::abs(centre_[axis] + moved - shape_.nodes()[n][axis]) < 1e-9)) return false;
    }
  }
  return true;
}

// In three dimensions the cofactors are written as curls, so that a uniform flow stays uniform (Kopriva,
// J. Sci. Comput. 26 (2006) 301).
Dense Mapping::lattice_metrics(const Dense& nodes) const {
  const Dense x = to_lattice_ * centred(nodes);
  std::vector<Dense> slopes;
  for (const Dense& slope : lattice_slopes_) slopes.push_back(slope * x);
  Dense result(x.rows, 10);
  Dense moments(x.rows, 9);
  for (int p = 0; p < x.rows; ++p) {
    const Tangents t = tangents_at(slopes, p);
    const Metric metric = metric_of(t);
    for (int k = 0; k < 9; ++k) {
      result(p, k) = metric.cofactors[k / 3][k % 3];
      moments(p, k) = cross(point_at(x, p), t[k / 3])[k % 3];
    }
    result(p, 9) = metric.determinant;
  }
  if (dimension_ == 2) return result;
  for (int axis = 0; axis < 3; ++axis) slopes[axis] = lattice_slopes_[axis] * moments;
  for (int p = 0; p < x.rows; ++p) {
    for (int k = 0; k < 9; ++k) {
      const int next = (k / 3 + 1) % 3;
      const int last = (k / 3 + 2) % 3;
      result(p, k) = (slopes[next](p, 3 * last + k % 3) - slopes[last](p, 3 * next + k % 3)) / 2;
    }
  }
  return result;
}

std::vector<Metric> Mapping::metrics(const Sites& sites, const Dense& nodes) const {
  std::vector<Metric> result(sites.from_nodes.rows, central_metric(nodes));
  if (is_affine(nodes)) return result;
  const Dense values = sites.from_lattice * lattice_metrics(nodes);
  for (int p = 0; p < values.rows; ++p) {
    result[p] = {{point_at(values, p), point_at(values, p, 3), point_at(values, p, 6)}, values(p, 9)};
  }
  return result;
}

std::optional<Point> Mapping::invert(const Dense& nodes, const Point& target) const {
  const Dense x = centred(nodes);
  Point guess = centre_;
  for (int iteration = 0; iteration < 30; ++iteration) {
    const Dense local = value_and_slopes(shape_, guess, dimension_) * x;
    const Metric metric = metric_of(tangents_of(local));
    const Point miss = target - point_at(nodes, 0) - point_at(local, 0);
    Point step{};
    for (int axis = 0; axis < dimension_; ++axis)
      step[axis] = inner(metric.cofactors[axis], miss) / metric.determinant;
    guess = guess + step;
    if (length(step) < 1e-10) return guess;
  }
  return std::nullopt;
}

}  // namespace fluvia::cfd
