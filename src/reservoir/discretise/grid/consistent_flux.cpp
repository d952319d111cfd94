#include "reservoir/discretise/grid/consistent_flux.hpp"

#include <algorithm>
#include <map>

namespace fluvia::reservoir {
namespace {

/// A term with less weight than this is round-off, on a face that needs no correction.
constexpr double negligible_weight = 1e-9;

/// What one face tells of a cell's gradient: along `way`, a unit vector, the pressure rises by `factor` times
/// the excess of the cell `beyond`. A closed face has no such cell.
struct Slope {
  Point way;
  int beyond = -1;
  double factor = 0;
};

/// A face between two cells, whose flux for each area is `conductance` times their difference in pressure,
/// less `skew` times the gradient.
struct Crossing {
  int first;
  int second;
  double conductance;
  Point skew;
};

/// Calls `add(cell beyond, weight)` for the terms of a vector's product with the gradient that fits the
/// slopes best.
template <class Add>
void expand_gradient(const std::vector<Slope>& slopes, const Point& vector, const Add& add) {
  constexpr double unknown_direction = 1e-10;  // The gradient is zero along a way that no slope has.
  std::array<Point, 3> rows{
      {{unknown_direction, 0, 0}, {0, unknown_direction, 0}, {0, 0, unknown_direction}}};
  for (const Slope& slope : slopes) {
    for (int axis = 0; axis < 3; ++axis) rows[axis] = rows[axis] + slope.way[axis] * slope.way;
  }
  const Tensor adjugate{{cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])}};
  const Point solved = (1 / dot(rows[0], adjugate.rows[0])) * adjugate(vector);
  for (const Slope& slope : slopes) {
    if (slope.beyond >= 0) add(slope.beyond, dot(solved, slope.way) * slope.factor);
  }
}

Junction::Side side_of(const Corners& corners, int cell, int axis, int end) {
  const int first = end << axis;
  const int u = 1 << (axis + 1) % 3;
  const int v = 1 << (axis + 2) % 3;
  const Point area =
      0.5 * cross(corners[first + u + v] - corners[first], corners[first + v] - corners[first + u]);
  const double height =
      norm(area) > 0 ? dot(direction(area), face_centre(corners, axis, end) - centre(corners)) : 0;
  return {.cell = cell, .area = height < 0 ? -1 * area : area, .distance = std::abs(height)};
}

bool sides_match(const Corners& near, const Corners& far, int axis) {
  for (int corner = 0; corner < 8; ++corner) {
    constexpr double tolerance = 1e-5;  // m
    if ((corner >> axis & 1) == 0 && norm(near[corner + (1 << axis)] - far[corner]) > tolerance) return false;
  }
  return true;
}

}  // namespace

std::vector<Junction> matching_sides(const Mesh& mesh, const Conductors& rock) {
  std::vector<Junction> junctions;
  for (int cell = 0; cell < mesh.size(); ++cell) {
    if (!rock.active(cell)) continue;
    const Corners corners = mesh.corners(cell);
    for (int axis = 0; axis < 3; ++axis) {
      const int place = mesh.position(cell)[axis];
      for (const int end : {0, 1}) {
        Junction junction{face_centre(corners, axis, end), {side_of(corners, cell, axis, end)}};
        if (end == 0 ? place > 0 : place + 1 < mesh.dimensions[axis]) {
          const int other = cell + (end == 0 ? -1 : 1) * mesh.stride(axis);
          const Corners beyond = mesh.corners(other);
          if (!(end == 0 ? sides_match(beyond, corners, axis) : sides_match(corners, beyond, axis))) continue;
          if (rock.active(other) && end == 0) continue;
          if (rock.active(other)) junction.sides.push_back(side_of(beyond, other, axis, 0));
        }
        if (std::ranges::min(junction.sides, {}, &Junction::Side::distance).distance > 0)
          junctions.push_back(junction);
      }
    }
  }
  return junctions;
}

std::vector<Link> link_junctions(const std::vector<Junction>& junctions, const Conductors& rock,
                                 const std::function<double(int, const Point&)>& conductivity) {
  std::vector<Link> links;
  for (const Junction& junction : junctions) {
    std::vector<std::pair<int, double>> halves;
    double sum = 0;
    for (const auto& [cell, area, distance] : junction.sides) {
      if (rock.active(cell))
        sum += halves.emplace_back(cell, norm(area) * conductivity(cell, direction(area)) / distance).second;
    }
    for (std::size_t a = 0; a < halves.size(); ++a) {
      for (std::size_t b = a + 1; b < halves.size(); ++b)
        links.push_back({.first = halves[a].first,
                         .second = halves[b].first,
                         .transmissibility = sum > 0 ? halves[a].second * halves[b].second / sum : 0});
    }
  }
  return links;
}

std::vector<FluxTerm> consistent_terms(const Mesh& mesh, const std::vector<Junction>& junctions,
                                       const std::vector<Tensor>& permeability,
                                       const std::function<Passability(int, int)>& passability) {
  const auto is_fracture = [&](int cell) {
    return mesh.polyhedra() != nullptr && mesh.polyhedra()->is_fracture(cell);
  };
  std::vector<std::vector<Slope>> slopes(mesh.size());
  std::vector<Crossing> crossings;
  for (const Junction& junction : junctions) {
    const Junction::Side& near = junction.sides.front();
    const Junction::Side& far = junction.sides.back();
    if (is_fracture(near.cell)) continue;
    const Point normal = direction(near.area);
    const Point near_flow = permeability[near.cell](normal);
    const Point far_flow = permeability[far.cell](normal);
    const Passability state =
        junction.sides.size() == 1 ? Passability::closed : passability(near.cell, far.cell);
    if (state == Passability::closed && norm(near_flow) > 0)
      slopes[near.cell].push_back({direction(near_flow)});
    if (state == Passability::closed && junction.sides.size() > 1 && norm(far_flow) > 0)
      slopes[far.cell].push_back({direction(far_flow)});
    if (state != Passability::plain) continue;

    const double near_half = dot(normal, near_flow) / near.distance;
    const double far_half = dot(normal, far_flow) / far.distance;
    const double far_share = far_half / (near_half + far_half);
    const Point between = mesh.centre_of(far.cell) - mesh.centre_of(near.cell);
    const Point from_near = far_share * between + (1 / (near_half + far_half)) * (near_flow - far_flow);
    slopes[near.cell].push_back({direction(from_near), far.cell, far_share / norm(from_near)});
    if (!is_fracture(far.cell))
      slopes[far.cell].push_back(
          {direction(from_near - between), near.cell, (1 - far_share) / norm(from_near - between)});
    crossings.push_back({near.cell, far.cell, near_half * far_share, near_flow - near_half * from_near});
  }

  std::vector<FluxTerm> terms;
  for (const Crossing& crossing : crossings) {
    std::map<int, double> weights;
    const std::vector<int> donors = is_fracture(crossing.second)
                                        ? std::vector{crossing.first}
                                        : std::vector{crossing.first, crossing.second};
    for (const int cell : donors) {
      const Point vector = (-1 / (crossing.conductance * static_cast<double>(donors.size()))) * crossing.skew;
      expand_gradient(slopes[cell], vector, [&](int beyond, double weight) {
        if (std::abs(weight) < negligible_weight) return;
        weights[beyond] += weight;
        weights[cell] -= weight;
      });
    }
    for (const auto& [cell, weight] : weights)
      terms.push_back({crossing.first, crossing.second, cell, weight});
  }
  return terms;
}

}  // namespace fluvia::reservoir
