#pragma once

#include "cfd/scheme/mesh_share.hpp"
#include "comm/halo.hpp"
#include "comm/share.hpp"

namespace fluvia::cfd {

/// Where a case's values lie in device arrays; kernels/block.hpp and kernels/elements.hpp describe the order.
struct Layout {
  /// Every group is filled up to a multiple of this, so that a checkpoint suits any size of block.
  static constexpr int largest_block = 16;

  /// `lane_width` elements fit in a vector register, and a team can have `scratch_bytes`.
  Layout(const Case& model, int lane_width, int scalar_bytes, int scratch_bytes);

  static int padded(int count) { return (count + largest_block - 1) / largest_block * largest_block; }

  /// Of value `row` of an element, in an array with `rows` values for each.
  std::size_t index(int element, int row, int rows) const {
    return (static_cast<std::size_t>(element / block) * rows + row) * block + element % block;
  }

  /// Of a flux point's first variable among the traces.
  int trace(int group, int element, int point) const {
    return first_trace[group] +
           static_cast<int>(index(element, point * trace_width, flux_points[group] * trace_width));
  }

  int block;
  int trace_width;
  std::vector<int> scratch_rows;  ///< For each group.
  bool scratch_fits = true;
  int team_bytes = 0;            ///< The largest scratch of a team on a GPU.
  std::vector<int> flux_points;  ///< For each group.
  std::vector<int> first_trace;  ///< For each group.
  int first_remote = 0;          ///< Where the copies of other ranks' traces start.
  int first_ghost = 0;
  int ghost_count = 0;
  int trace_count = 0;
};

/// The geometry and the connections of one group, as `Elements` takes them.
struct GroupArrays {
  std::vector<double> metric;
  std::vector<double> volume_metric;  ///< Empty unless the flux is anti-aliased.
  std::vector<double> normals;
  std::vector<double> positions;  ///< Empty unless there are sources.
  std::vector<int> links;
};

/// What lies beyond the faces: boundaries, as `FillGhosts` takes them, and other ranks' flux points.
struct GhostArrays {
  std::vector<int> boundaries;
  std::vector<int> inner;
  std::vector<double> geometry;
  std::vector<comm::Ghost> remote;
};

/// Call it for each group in turn: it adds the group's ghosts to `ghosts`.
GroupArrays lay_out(const Case& model, const Layout& layout, int group, GhostArrays& ghosts);

/// The conserved variables of an element, with a row for each solution point.
using ElementStates = std::function<Dense(int group, int element)>;

/// The array of a group's solution.
std::vector<double> lay_out_states(const Case& model, const Layout& layout, int group,
                                   const ElementStates& states);

/// Fills the copies of other ranks' traces, which are `remote` of all groups.
comm::Halo trace_halo(const MeshShare& share, const Layout& layout, device::Device& device,
                      std::span<const comm::Ghost> remote);

/// A checkpoint keeps a group's array with `rows` values an element by whole elements, in the order of the
/// file.
comm::Share element_share(const Case& model, const MeshShare::Group& group, const Layout& layout, int rows);

/// It keeps an array over the ghosts in the order that one rank gives them.
comm::Share ghost_share(const Case& model, const MeshShare& share, const Layout& layout);

}  // namespace fluvia::cfd
