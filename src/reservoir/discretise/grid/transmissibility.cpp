#include "reservoir/discretise/grid/transmissibility.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/discretise/grid/overlap.hpp"

namespace fluvia::reservoir {
namespace {

Point level_area(const Corners& corners, int side) {
  const Point* const face = side == 0 ? corners.data() : corners.data() + 4;
  return 0.5 * cross(face[3] - face[0], face[2] - face[1]);
}

class Linker {
 public:
  Linker(const Mesh& mesh, const Conductors& rock, Joining joining, const std::optional<PinchOut>& pinch)
      : mesh_(mesh),
        rock_(rock),
        joining_(joining),
        block_centred_(joining == Joining::along_layers),
        pinch_(pinch) {}

  std::vector<Link> link() {
    links_.reserve(3 * std::ranges::count(rock_.state, CellState::active));
    const auto [nx, ny, nz] = mesh_.dimensions;
    for (int k = 0, cell = 0; k < nz; ++k) {
      for (int j = 0; j < ny; ++j) {
        for (int i = 0; i < nx; ++i, ++cell) {
          if (!rock_.active(cell)) continue;
          if (block_centred_ && i + 1 < nx) link_along_layer(cell, cell + 1, 0);
          if (block_centred_ && j + 1 < ny) link_along_layer(cell, cell + nx, 1);
          if (mesh_.is_closed && j + 1 == ny) close_circle(cell, cell - j * nx);
          if (k + 1 < nz) link_downwards(cell);
        }
      }
    }
    for (int j = 0; j < ny && !block_centred_; ++j) {
      for (int i = 0; i < nx; ++i) {
        if (i + 1 < nx) join_columns(i, j, 0);
        if (j + 1 < ny) join_columns(i, j, 1);
      }
    }
    return std::move(links_);
  }

 private:
  double net(int cell, int axis) const { return axis == 2 ? 1 : rock_.net_to_gross[cell]; }

  void link_along_layer(int first, int second, int axis) {
    if (mesh_.radii().empty()) return link_blocks(first, second, axis);
    if (rock_.active(second))
      links_.push_back(
          {first, second, axis, in_series(half_of_sector(first, axis, 1), half_of_sector(second, axis, 0))});
  }

  /// From the circle on which steady radial flow has a ring's mean pressure, to one of its sides.
  double half_of_sector(int cell, int axis, int side) const {
    const auto [i, j, k] = mesh_.position(cell);
    const double angle = mesh_.angles()[j + 1] - mesh_.angles()[j];
    const double inner = mesh_.radii()[i];
    const double outer = mesh_.radii()[i + 1];
    const double span = std::log(outer / inner);
    const double flow_capacity = rock_.permeability[axis][cell] * net(cell, axis) * mesh_.shape(cell).size[2];
    if (axis == 1) return flow_capacity * span / (angle / 2);
    const double from_inner = outer * outer / (outer * outer - inner * inner) * span - 0.5;
    return flow_capacity * angle / (side == 0 ? from_inner : span - from_inner);
  }

  void close_circle(int last, int first) {
    if (!mesh_.has_pillars()) return link_along_layer(last, first, 1);
    if (!rock_.active(first)) return;
    const Corners corners = mesh_.corners(last);
    const Point area = 0.5 * cross(corners[7] - corners[2], corners[6] - corners[3]);
    links_.push_back({last, first, 1,
                      in_series(half(last, corners, 1, area), half(first, mesh_.corners(first), 1, area))});
  }

  /// The mean cross-section over the two resistances, reduced by the dip between the centres.
  void link_blocks(int first, int second, int axis) {
    if (!rock_.active(second)) return;
    const CellShape a = mesh_.shape(first);
    const CellShape b = mesh_.shape(second);
    const auto section = [&](const CellShape& shape, int cell) {
      return shape.size[(axis + 1) % 3] * shape.size[(axis + 2) % 3] * net(cell, axis);
    };
    const double length = a.size[axis] + b.size[axis];
    const double area = (b.size[axis] * section(a, first) + a.size[axis] * section(b, second)) / length;
    const double slope = axis == 2 ? 0 : 2 * (a.depth() - b.depth()) / length;
    const std::vector<double>& permeability = rock_.permeability[axis];
    const double conductance =
        2 * in_series(permeability[first] / a.size[axis], permeability[second] / b.size[axis]);
    links_.push_back({first, second, axis, area * conductance / (1 + slope * slope)});
  }

  /// From the centre of a cell to the centre of one of its sides: k |A·d| / |d|².
  double half(int cell, const Corners& corners, int axis, const Point& area) const {
    const Point reach = 0.5 * (face_centre(corners, axis, 1) - face_centre(corners, axis, 0));
    return rock_.permeability[axis][cell] * net(cell, axis) * std::abs(dot(area, reach)) / dot(reach, reach);
  }

  /// The next active cell below, if it is the neighbour or PINCH bridges all that lies between; else -1.
  int partner_below(int cell) const {
    const int layer = mesh_.stride(2);
    int below = cell + layer;
    if (!pinch_) return rock_.active(below) ? below : -1;
    double thickness = 0;
    double filled = 0;
    for (; below < mesh_.size() && !rock_.active(below); below += layer) {
      const double height = mesh_.shape(below).size[2];
      filled += height;
      if (!pinch_->across_small_cells || rock_.state[below] != CellState::too_small) thickness += height;
    }
    if (below >= mesh_.size() || thickness > pinch_->max_thickness) return -1;
    const CellShape upper = mesh_.shape(cell);
    return mesh_.shape(below).top - upper.top - upper.size[2] - filled <= pinch_->max_gap ? below : -1;
  }

  void link_downwards(int cell) {
    const int below = partner_below(cell);
    if (below < 0) return;
    if (block_centred_) {
      link_blocks(cell, below, 2);
    } else {
      const Corners upper = mesh_.corners(cell);
      const Point area = level_area(upper, 1);
      links_.push_back({cell, below, 2,
                        in_series(half(cell, upper, 2, area), half(below, mesh_.corners(below), 2, area))});
    }
    if (!pinch_ || !pinch_->through_all_cells) return;
    for (int between = cell + mesh_.stride(2); between < below; between += mesh_.stride(2)) {
      if (mesh_.shape(between).size[2] <= 0) continue;
      const Corners corners = mesh_.corners(between);
      double& total = links_.back().transmissibility;
      total = in_series(total, half(between, corners, 2, level_area(corners, 0)) / 2);
    }
  }

  void join_columns(int i, int j, int axis) {
    const std::size_t known = links_.size();
    link_columns(i, j, axis);
    if (joining_ != Joining::by_overlap_or_layers || links_.size() > known) return;
    for (int cell = mesh_.index(i, j, 0); cell < mesh_.size(); cell += mesh_.stride(2)) {
      if (rock_.active(cell)) link_blocks(cell, cell + mesh_.stride(axis), axis);
    }
  }

  /// Sweeps down two neighbouring columns at once, so the work grows with the number of overlaps.
  void link_columns(int i, int j, int axis) {
    const int next_i = i + (axis == 0);
    const int next_j = j + (axis == 1);
    const int along = 2 >> axis;
    const auto side = [&](int column_i, int column_j, int k, int corner) {
      const auto depth = [&](int offset) {
        return mesh_.corner_depth(column_i, column_j, k, corner + offset);
      };
      return Side{{depth(0), depth(along)}, {depth(4), depth(4 + along)}};
    };
    const auto is_above = [](const Side& upper, const Side& lower) {
      return upper.bottom[0] <= lower.top[0] && upper.bottom[1] <= lower.top[1];
    };
    const int nz = mesh_.dimensions[2];
    for (int k = 0, start = 0; k < nz; ++k) {
      const int cell = mesh_.index(i, j, k);
      if (!rock_.active(cell)) continue;
      const Side near = side(i, j, k, 1 << axis);
      const Corners corners = mesh_.corners(cell);
      while (start < nz && is_above(side(next_i, next_j, start, 0), near)) ++start;
      for (int other_k = start; other_k < nz; ++other_k) {
        const Side far = side(next_i, next_j, other_k, 0);
        if (is_above(near, far)) break;
        const int other = mesh_.index(next_i, next_j, other_k);
        if (!rock_.active(other)) continue;
        const Point area = shared_area(mesh_, {{{next_i, next_j}, {i + 1, j + 1}}}, near, far);
        if (dot(area, area) == 0) continue;
        links_.push_back(
            {cell, other, axis,
             in_series(half(cell, corners, axis, area), half(other, mesh_.corners(other), axis, area))});
      }
    }
  }

  const Mesh& mesh_;
  const Conductors& rock_;
  Joining joining_;
  bool block_centred_;
  std::optional<PinchOut> pinch_;
  std::vector<Link> links_;
};

}  // namespace

std::vector<Link> link_cells(const Mesh& mesh, const Conductors& rock, Joining joining,
                             const std::optional<PinchOut>& pinch) {
  const Mesh* const half = mesh.half();
  if (half == nullptr) return Linker(mesh, rock, joining, pinch).link();
  std::vector<Link> links;
  for (const int first : {0, half->size()}) {
    const auto own = [&](const auto& values) {
      return std::vector(values.begin() + first, values.begin() + first + half->size());
    };
    const auto& [x, y, z] = rock.permeability;
    const Conductors part{.permeability = {own(x), own(y), own(z)},
                          .net_to_gross = own(rock.net_to_gross),
                          .state = own(rock.state)};
    for (const Link& link : Linker(*half, part, joining, pinch).link())
      links.push_back({link.first + first, link.second + first, link.axis, link.transmissibility});
  }
  return links;
}

}  // namespace fluvia::reservoir
