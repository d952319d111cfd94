#pragma once

#include <functional>
#include <span>

#include "comm/halo.hpp"
#include "comm/partition.hpp"
#include "comm/share.hpp"
#include "device/buffer.hpp"
#include "mhd/input/case.hpp"
#include "mhd/kernels/ghosts.hpp"

namespace fluvia::mhd {

using Index = std::array<int, 3>;

/// Where a rank's block of cells lies in its device's arrays. Indices count from the block's first cell,
/// unless they are said to be the grid's.
class Layout {
 public:
  explicit Layout(const Case& model, const comm::Communicator& ranks = {});

  /// A rank has no cells if the grid is too small to give it a block.
  bool empty() const { return lattice_.cells[0] == 0; }
  /// The grid's index of the block's first cell.
  const Index& first() const { return first_; }
  bool cut(int axis) const { return blocks_.counts()[axis] > 1; }
  /// Whether the block reaches the grid's lower (0) or upper (1) end.
  bool reaches(int axis, int end) const;
  /// Whether another rank's block lies beyond that end.
  bool has_neighbour(int axis, int end) const;

  /// The exchange of the ghosts along an axis, with the ghost lines of the other axes.
  comm::Halo halo(int axis, device::Device& device) const;
  /// The block within one plane of the whole grid, ghosts included, as a single rank lays that out.
  comm::Share share() const;
  /// Joins what `download` has given each rank. Only the root gets the result.
  std::vector<double> gather(std::vector<double> values) const;

  /// `sides` has a `side_bit` for each side that admits no inflow.
  void set_valves(unsigned sides) { lattice_.valves = sides; }

  const Lattice& lattice() const { return lattice_; }
  Box cells() const { return {lattice_.cells}; }
  /// The cells, and one more along each active axis that is a bit of `axes`.
  Box staggered(unsigned axes) const;

  /// The launch that fills ghosts along `axis`, and its number of items.
  std::pair<int, FillGhosts> ghost_fill(int axis, RealView values, GhostRule lower, GhostRule upper) const;

  /// Fills the first planes of `array`, ghosts included, with what `values` writes for each index of the
  /// grid.
  void upload(device::RealBuffer& array, int planes,
              const std::function<void(const Index&, std::span<double>)>& values) const;
  /// One plane without its ghosts, with x running fastest. `shift` is added to each cell's place.
  std::vector<double> download(const device::RealBuffer& array, int plane, int shift = 0) const;

 private:
  int offset(const Index& index) const;
  /// The cells of a rank's block.
  Index extent(int rank) const;

  const Case& model_;
  comm::Communicator ranks_;
  comm::Blocks blocks_;
  Index first_;
  Lattice lattice_{};
  Index ghosts_{};
};

/// The lattice whose first cell lies `cells` further along `axis`, in the same arrays.
Lattice shifted(Lattice lattice, int axis, int cells);

}  // namespace fluvia::mhd
