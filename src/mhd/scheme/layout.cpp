#include "mhd/scheme/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace fluvia::mhd {

Layout::Layout(const Case& model) {
  long long size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model.axes[axis];
    ghosts_[axis] = along.active() ? ghost_layers : 0;
    lattice_.cells[axis] = along.cells;
    lattice_.stride[axis] = along.active() ? static_cast<int>(size) : 0;
    lattice_.low[axis] = along.low;
    lattice_.width[axis] = along.width();
    lattice_.inverse_width[axis] = 1 / along.width();
    // Rows start on a multiple of four values.
    lattice_.origin += (axis == 0 ? 4 : ghost_layers) * lattice_.stride[axis];
    if (along.active()) size *= axis == 0 ? (along.cells + 10) / 4 * 4 : along.cells + 2 * ghost_layers;
    if (std::max(size, 1LL * widest_pack * model.axes[1].cells * model.axes[2].cells) >
        std::numeric_limits<int>::max() / (3 * face_planes + 1)) {
      throw InputError(
          fmt::format("{} cells are too many for one device: about 120 million fit", model.cells()));
    }
  }
  // The odd number of cache lines keeps the planes off each other's cache sets.
  lattice_.plane = static_cast<int>((size + widest_pack + 511) / 512 * 512 + 72);
  const Axis& polar = model.axes[1];
  lattice_.pole = {
      {polar.ends[0] == Boundary::axis ? 0 : -1, polar.ends[1] == Boundary::axis ? polar.cells : -1}};
}

Box Layout::staggered(unsigned axes) const {
  Box box = cells();
  for (int axis = 0; axis < 3; ++axis)
    box.extent[axis] += ghosts_[axis] > 0 && (axes >> axis & 1) != 0 ? 1 : 0;
  return box;
}

int Layout::offset(const Index& index) const {
  int at = lattice_.origin;
  for (int axis = 0; axis < 3; ++axis) at += index[axis] * lattice_.stride[axis];
  return at;
}

std::pair<int, FillGhosts> Layout::ghost_fill(int axis, RealView values, GhostRule lower,
                                              GhostRule upper) const {
  const int a = axis == 0 ? 1 : 0;
  const int b = axis == 2 ? 1 : 2;
  const auto lines = [&](int along) { return lattice_.cells[along] + 2 * ghosts_[along]; };
  Index corner = {-ghosts_[0], -ghosts_[1], -ghosts_[2]};
  corner[axis] = 0;
  return {lines(a) * lines(b),
          {values,
           lattice_.plane,
           offset(corner),
           lattice_.cells[axis],
           lattice_.stride[axis],
           lines(a),
           {{lattice_.stride[a], lattice_.stride[b]}},
           lower,
           upper}};
}

void Layout::upload(device::RealBuffer& array, int planes,
                    const std::function<void(const Index&, std::span<double>)>& values) const {
  const Index end = {lattice_.cells[0] + ghosts_[0], lattice_.cells[1] + ghosts_[1],
                     lattice_.cells[2] + ghosts_[2]};
  std::vector<double> point(planes);
  for (int k = -ghosts_[2]; k < end[2]; ++k) {
    const int first = offset({-ghosts_[0], -ghosts_[1], k});
    std::vector slab(planes, std::vector<double>(offset({end[0] - 1, end[1] - 1, k}) + 1 - first));
    for (int j = -ghosts_[1]; j < end[1]; ++j) {
      for (int i = -ghosts_[0]; i < end[0]; ++i) {
        values({i, j, k}, point);
        for (int plane = 0; plane < planes; ++plane) slab[plane][offset({i, j, k}) - first] = point[plane];
      }
    }
    for (int plane = 0; plane < planes; ++plane) array.upload(slab[plane], plane * lattice_.plane + first);
  }
}

std::vector<double> Layout::download(const device::RealBuffer& array, int plane, int shift) const {
  std::vector<double> padded(lattice_.plane);
  array.download(padded, padded.size() * plane);
  auto end = padded.begin();
  for (int k = 0; k < lattice_.cells[2]; ++k) {
    for (int j = 0; j < lattice_.cells[1]; ++j) {
      end = std::copy_n(padded.begin() + offset({0, j, k}) + shift, lattice_.cells[0], end);
    }
  }
  padded.erase(end, padded.end());
  return padded;
}

}  // namespace fluvia::mhd
