#include "reservoir/model/mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include "reservoir/model/polyhedra.hpp"

namespace fluvia::reservoir {
namespace {

/// The volume under the trilinear map, by the two-point Gauss rule, which is exact for its Jacobian.
double trilinear_volume(const Corners& c) {
  const auto edge = [&](int along, int u_bit, int v_bit, double u, double v) {
    const auto at = [&](int corner) { return c[corner + along] - c[corner]; };
    return (1 - v) * ((1 - u) * at(0) + u * at(u_bit)) + v * ((1 - u) * at(v_bit) + u * at(u_bit + v_bit));
  };
  const std::array<double, 2> nodes{0.5 - 0.5 / std::sqrt(3.0), 0.5 + 0.5 / std::sqrt(3.0)};
  double sum = 0;
  for (const double x : nodes) {
    for (const double y : nodes) {
      for (const double z : nodes)
        sum += dot(cross(edge(1, 2, 4, y, z), edge(2, 1, 4, x, z)), edge(4, 1, 2, x, y));
    }
  }
  return std::abs(sum) / 8;
}

}  // namespace

Point face_centre(const Corners& corners, int axis, int side) {
  Point sum;
  for (int corner = 0; corner < 8; ++corner) {
    if ((corner >> axis & 1) == side) sum = sum + corners[corner];
  }
  return 0.25 * sum;
}

Point centre(const Corners& corners) {
  return 0.5 * (face_centre(corners, 2, 0) + face_centre(corners, 2, 1));
}

std::string Lattice::name(int cell) const {
  const auto [i, j, k] = position(cell);
  return fmt::format("({}, {}, {})", i + 1, j + 1, k + 1);
}

int Lattice::axis_between(int first, int second) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (second - first == stride(axis) && position(first)[axis] + 1 < dimensions[axis]) return axis;
  }
  return -1;
}

Mesh Mesh::blocks(Lattice lattice, std::array<std::vector<double>, 3> sizes, std::vector<double> tops) {
  Mesh mesh;
  mesh.dimensions = lattice.dimensions;
  const int nx = lattice.dimensions[0];
  const int ny = lattice.dimensions[1];
  const double top = *std::ranges::min_element(tops);
  const double bottom = *std::ranges::max_element(tops) + *std::ranges::max_element(sizes[2]);
  std::vector<double> y(nx + 1);
  for (int j = 0; j <= ny; ++j) {
    double x = 0;
    for (int i = 0; i <= nx; ++i) {
      mesh.pillars_.insert(mesh.pillars_.end(), {x, y[i], top, x, y[i], bottom});
      const int cell = lattice.index(std::min(i, nx - 1), std::min(j, ny - 1), 0);
      x += sizes[0][cell];
      y[i] += sizes[1][cell];
    }
  }
  mesh.sizes_ = std::move(sizes);
  mesh.tops_ = std::move(tops);
  return mesh;
}

Mesh Mesh::corner_points(Lattice lattice, std::vector<double> pillars, std::vector<double> depths) {
  Mesh mesh;
  mesh.dimensions = lattice.dimensions;
  const std::size_t surface = std::size_t{4} * lattice.stride(2);
  for (std::size_t at = surface; at < depths.size(); ++at) {
    if (depths[at] >= depths[at - surface]) continue;
    depths[at] = depths[at - surface];
    ++mesh.moved_corners_;
  }
  mesh.pillars_ = std::move(pillars);
  mesh.depths_ = std::move(depths);
  return mesh;
}

Mesh Mesh::rings(Lattice lattice, std::vector<double> radii, std::vector<double> angles,
                 std::vector<double> heights, std::vector<double> tops, bool straight_sides) {
  Mesh mesh;
  mesh.dimensions = lattice.dimensions;
  const double top = std::ranges::min(tops);
  const double bottom = std::ranges::max(tops) + std::ranges::max(heights);
  for (const double angle : angles) {
    for (const double radius : radii) {
      const double x = radius * std::cos(angle);
      const double y = radius * std::sin(angle);
      mesh.pillars_.insert(mesh.pillars_.end(), {x, y, top, x, y, bottom});
    }
  }
  mesh.sizes_[2] = std::move(heights);
  mesh.tops_ = std::move(tops);
  if (straight_sides) return corner_points(lattice, mesh.pillars_, mesh.corner_depths());
  for (int cell = 0; cell < lattice.size(); ++cell) {
    const auto [i, j, k] = lattice.position(cell);
    mesh.sizes_[0].push_back(radii[i + 1] - radii[i]);
    mesh.sizes_[1].push_back((radii[i] + radii[i + 1]) / 2 * (angles[j + 1] - angles[j]));
  }
  mesh.radii_ = std::move(radii);
  mesh.angles_ = std::move(angles);
  return mesh;
}

Mesh Mesh::twice(Mesh half) {
  Mesh mesh = half;
  mesh.dimensions[2] *= 2;
  const auto repeat = [](std::vector<double>& values) {
    const std::vector<double> once = values;
    values.insert(values.end(), once.begin(), once.end());
  };
  for (std::vector<double>& sizes : mesh.sizes_) repeat(sizes);
  repeat(mesh.depths_);
  repeat(mesh.tops_);
  mesh.half_ = std::make_shared<const Mesh>(std::move(half));
  return mesh;
}

Mesh Mesh::unstructured(std::shared_ptr<const Polyhedra> polyhedra) {
  Mesh mesh;
  mesh.dimensions = {polyhedra->size(), 1, 1};
  mesh.polyhedra_ = std::move(polyhedra);
  return mesh;
}

Point Mesh::centre_of(int cell) const {
  return polyhedra_ ? polyhedra_->centre(cell) : centre(corners(cell));
}

CellSide Mesh::side(int cell, int axis, bool forwards) const {
  if (polyhedra_) return polyhedra_->outer_side(cell, axis, forwards);
  const CellShape own = shape(cell);
  const double below = axis == 2 ? (forwards ? 0.5 : -0.5) * own.size[2] : 0;
  return {.area = own.size[(axis + 1) % 3] * own.size[(axis + 2) % 3],
          .distance = own.size[axis] / 2,
          .depth = own.depth() + below};
}

std::optional<std::array<double, 2>> Mesh::sector(int cell) const {
  const auto [i, j, k] = position(cell);
  if (radii_.empty() || i > 0) return std::nullopt;
  return std::array{radii_[1], angles_[j + 1] - angles_[j]};
}

std::vector<double> Mesh::corner_depths() const {
  const auto [nx, ny, nz] = dimensions;
  std::vector<double> depths;
  depths.reserve(std::size_t{8} * size());
  for (int k = 0; k < 2 * nz; ++k) {
    for (int j = 0; j < 2 * ny; ++j) {
      for (int i = 0; i < 2 * nx; ++i)
        depths.push_back(corner_depth(i / 2, j / 2, k / 2, i % 2 + 2 * (j % 2) + 4 * (k % 2)));
    }
  }
  return depths;
}

bool Mesh::fits_pillars() const {
  for (int cell = 0; cell < size() && !has_pillars(); ++cell) {
    const auto [i, j, k] = position(cell);
    if (sizes_[0][cell] != sizes_[0][i] || sizes_[1][cell] != sizes_[1][index(0, j, 0)]) return false;
  }
  return true;
}

std::size_t Mesh::depth_index(int i, int j, int k, int corner) const {
  const std::size_t row =
      (std::size_t{2} * k + (corner >> 2)) * 2 * dimensions[1] + std::size_t{2} * j + (corner >> 1 & 1);
  return (row * dimensions[0] + i) * 2 + (corner & 1);
}

double Mesh::corner_depth(int i, int j, int k, int corner) const {
  if (has_pillars()) return depths_[depth_index(i, j, k, corner)];
  const int cell = index(i, j, k);
  return tops_[cell] + (corner >> 2) * sizes_[2][cell];
}

Point Mesh::on_pillar(int i, int j, double depth) const {
  const double* const ends = &pillars_[std::size_t{6} * (i + (dimensions[0] + 1) * j)];
  const double share = ends[5] == ends[2] ? 0 : (depth - ends[2]) / (ends[5] - ends[2]);
  return {ends[0] + share * (ends[3] - ends[0]), ends[1] + share * (ends[4] - ends[1]), depth};
}

Corners Mesh::corners(int cell) const {
  const auto [i, j, k] = position(cell);
  Corners points;
  for (int corner = 0; corner < 8; ++corner) {
    points[corner] = on_pillar(i + (corner & 1), j + (corner >> 1 & 1), corner_depth(i, j, k, corner));
  }
  return points;
}

CellShape Mesh::shape(int cell) const {
  if (polyhedra_) return polyhedra_->shape(cell);
  if (!has_pillars()) {
    const std::array size{sizes_[0][cell], sizes_[1][cell], sizes_[2][cell]};
    return {size[0] * size[1] * size[2], tops_[cell], size};
  }
  const Corners points = corners(cell);
  CellShape shape{trilinear_volume(points), face_centre(points, 2, 0).z, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const Point span = face_centre(points, axis, 1) - face_centre(points, axis, 0);
    shape.size[axis] = axis == 2 ? span.z : std::sqrt(span.x * span.x + span.y * span.y);
  }
  return shape;
}

}  // namespace fluvia::reservoir
