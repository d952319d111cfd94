#include "mhd/scheme/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace fluvia::mhd {
namespace {

Index grid_cells(const Case& model) {
  return {model.axes[0].cells, model.axes[1].cells, model.axes[2].cells};
}

/// The ring of cells round a pole stays on one rank if its edges are joined, and so counts as one cell.
Index cuttable_cells(const Case& model) {
  Index cells = grid_cells(model);
  if (model.joined_poles() >= 0) cells[model.axes[model.joined_poles()].azimuth] = 1;
  return cells;
}

/// Lays out `cells` in planes of at most `most_values`.
/// Rows start on a multiple of `alignment` values.
Lattice lattice_of(const Case& model, const Index& cells, int alignment, long long most_values,
                   const char* limit) {
  Lattice lattice{};
  long long size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model.axes[axis];
    lattice.cells[axis] = cells[axis];
    lattice.stride[axis] = along.active() ? static_cast<int>(size) : 0;
    lattice.low[axis] = along.low;
    lattice.width[axis] = along.width();
    lattice.inverse_width[axis] = 1 / along.width();
    lattice.origin += (axis == 0 ? alignment : ghost_layers) * lattice.stride[axis];
    const int length = cells[axis] + 2 * ghost_layers;
    if (along.active()) size *= axis == 0 ? (length + alignment) / alignment * alignment : length;
    if (std::max(size, 1LL * widest_pack * cells[1] * cells[2]) > most_values) {
      throw InputError(
          fmt::format("{} cells are too many for {}", 1LL * cells[0] * cells[1] * cells[2], limit));
    }
  }
  // The odd number of cache lines keeps the planes off each other's cache sets.
  lattice.plane = static_cast<int>((size + widest_pack + 511) / 512 * 512 + 72);
  return lattice;
}

/// The layout of checkpoints.
Lattice whole_lattice(const Case& model) {
  return lattice_of(model, grid_cells(model), 4, std::numeric_limits<int>::max() - 1024,
                    "one run: about 2 billion fit");
}

int offset_in(const Lattice& lattice, const Index& index) {
  int at = lattice.origin;
  for (int axis = 0; axis < 3; ++axis) at += index[axis] * lattice.stride[axis];
  return at;
}

template <class Visit>
void for_each_index(const Index& from, const Index& end, const Visit& visit) {
  for (int k = from[2]; k < end[2]; ++k) {
    for (int j = from[1]; j < end[1]; ++j) {
      for (int i = from[0]; i < end[0]; ++i) visit(Index{i, j, k});
    }
  }
}

Index operator+(const Index& a, const Index& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
Index operator-(const Index& a, const Index& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

}  // namespace

Layout::Layout(const Case& model, const comm::Communicator& ranks)
    : model_(model),
      ranks_(ranks),
      blocks_(cuttable_cells(model), ranks.size(), ghost_layers),
      first_(blocks_.first(ranks.rank())),
      lattice_(lattice_of(model, extent(ranks.rank()), 8,
                          std::numeric_limits<int>::max() / (3 * face_planes + 1),
                          "one device: about 120 million fit")) {
  for (int axis = 0; axis < 3; ++axis) {
    ghosts_[axis] = model.axes[axis].active() ? ghost_layers : 0;
    lattice_.first[axis] = first_[axis];
    lattice_.grid_cells[axis] = model.axes[axis].cells;
    for (int end = 0; end < 2; ++end) {
      if (!model.axes[axis].periodic()) lattice_.closed |= side_bit(axis, end);
      if (model.axes[axis].ends[end] == Boundary::axis) lattice_.poles |= side_bit(axis, end);
    }
  }
}

Index Layout::extent(int rank) const {
  Index cells = blocks_.extent(rank);
  if (model_.joined_poles() < 0 || rank >= blocks_.size()) return cells;
  const int azimuth = model_.axes[model_.joined_poles()].azimuth;
  cells[azimuth] = model_.axes[azimuth].cells;
  return cells;
}

Lattice shifted(Lattice lattice, int axis, int cells) {
  lattice.origin += cells * lattice.stride[axis];
  lattice.cells[axis] -= cells;
  lattice.first[axis] += cells;
  return lattice;
}

bool Layout::reaches(int axis, int end) const {
  return !empty() && first_[axis] + end * lattice_.cells[axis] == end * model_.axes[axis].cells;
}

bool Layout::has_neighbour(int axis, int end) const {
  return !empty() && cut(axis) && (model_.axes[axis].periodic() || !reaches(axis, end));
}

comm::Halo Layout::halo(int axis, device::Device& device) const {
  // An item is a cell's place in the whole lattice. Blocks that meet agree on their ghost lines.
  const Lattice whole = whole_lattice(model_);
  const Index cells = extent(ranks_.rank());
  std::vector<comm::Ghost> ghosts;
  for (int end = 0; end < 2; ++end) {
    if (!has_neighbour(axis, end)) continue;
    Index from = Index{} - ghosts_;
    Index to = cells + ghosts_;
    (end == 0 ? to : from)[axis] = end * cells[axis];
    for_each_index(from, to, [&](const Index& index) {
      Index cell = index + first_;
      cell[axis] = (cell[axis] + whole.cells[axis]) % whole.cells[axis];
      Index inside = first_;
      inside[axis] = cell[axis];
      ghosts.push_back({offset(index), blocks_.owner(inside), offset_in(whole, cell)});
    });
  }
  const int corner = offset_in(whole, Index{} - ghosts_);
  return {ranks_, device, ghosts, [&](long long item) {
            Index cell{};
            int rest = static_cast<int>(item) - corner;
            for (int along = 2; along >= 0; --along) {
              if (ghosts_[along] == 0) continue;
              cell[along] = rest / whole.stride[along] - ghost_layers;
              rest %= whole.stride[along];
            }
            return offset(cell - first_);
          }};
}

comm::Share Layout::share() const {
  const Lattice whole = whole_lattice(model_);
  comm::Share share(lattice_.plane, whole.plane);
  if (empty()) return share;
  for_each_index(Index{} - ghosts_, extent(ranks_.rank()) + ghosts_, [&](const Index& index) {
    bool own = true;
    for (int axis = 0; axis < 3; ++axis) {
      if (index[axis] < 0 || index[axis] >= lattice_.cells[axis])
        own = own && reaches(axis, index[axis] >= 0);
    }
    const int item = offset_in(whole, index + first_);
    if (own) {
      share.own(offset(index), item);
    } else {
      share.mirror(offset(index), item);
    }
  });
  return share;
}

std::vector<double> Layout::gather(std::vector<double> values) const {
  if (ranks_.alone()) return values;
  const Index cells = grid_cells(model_);
  std::vector<double> all(ranks_.root() ? model_.cells() : 0);
  for (int rank = 0; rank < blocks_.size(); ++rank) {
    ranks_.hand_in(values, rank);
    if (!ranks_.root()) continue;
    auto next = values.begin();
    for_each_index(blocks_.first(rank), blocks_.first(rank) + extent(rank), [&](const Index& cell) {
      all[cell[0] + cells[0] * (cell[1] + cells[1] * cell[2])] = *next++;
    });
  }
  return all;
}

Box Layout::staggered(unsigned axes) const {
  Box box = cells();
  for (int axis = 0; axis < 3; ++axis)
    box.extent[axis] += ghosts_[axis] > 0 && (axes >> axis & 1) != 0 ? 1 : 0;
  return box;
}

int Layout::offset(const Index& index) const { return offset_in(lattice_, index); }

std::pair<int, FillGhosts> Layout::ghost_fill(int axis, RealView values, GhostRule lower,
                                              GhostRule upper) const {
  const int a = axis == 0 ? 1 : 0;
  const int b = axis == 2 ? 1 : 2;
  const auto lines = [&](int along) { return lattice_.cells[along] + 2 * ghosts_[along]; };
  Index corner = {-ghosts_[0], -ghosts_[1], -ghosts_[2]};
  corner[axis] = 0;
  const auto turn = [&](int along) { return along == model_.axes[axis].azimuth ? lattice_.cells[along] : 0; };
  return {lines(b) * static_cast<int>(std::bit_width(lower.planes | upper.planes)),
          {values,
           lattice_.plane,
           offset(corner),
           lattice_.cells[axis],
           lattice_.stride[axis],
           {{lines(a), lines(b)}},
           {{lattice_.stride[a], lattice_.stride[b]}},
           {{turn(a), turn(b)}},
           lower,
           upper}};
}

void Layout::upload(device::RealBuffer& array, int planes,
                    const std::function<void(const Index&, std::span<double>)>& values) const {
  if (empty()) return;
  const Index end = {lattice_.cells[0] + ghosts_[0], lattice_.cells[1] + ghosts_[1],
                     lattice_.cells[2] + ghosts_[2]};
  std::vector<double> point(planes);
  for (int k = -ghosts_[2]; k < end[2]; ++k) {
    const int first = offset({-ghosts_[0], -ghosts_[1], k});
    std::vector slab(planes, std::vector<double>(offset({end[0] - 1, end[1] - 1, k}) + 1 - first));
    for (int j = -ghosts_[1]; j < end[1]; ++j) {
      for (int i = -ghosts_[0]; i < end[0]; ++i) {
        values(Index{i, j, k} + first_, point);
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
