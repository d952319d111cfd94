#pragma once

#include <functional>
#include <span>

#include "device/buffer.hpp"
#include "mhd/input/case.hpp"
#include "mhd/kernels/ghosts.hpp"

namespace fluvia::mhd {

using Index = std::array<int, 3>;

/// Where a case's cells lie in the device's arrays.
class Layout {
 public:
  explicit Layout(const Case& model);

  const Lattice& lattice() const { return lattice_; }
  Box cells() const { return {lattice_.cells}; }
  /// The cells, and one more along each active axis that is a bit of `axes`.
  Box staggered(unsigned axes) const;

  /// The launch that fills ghosts along `axis`, and its number of items.
  std::pair<int, FillGhosts> ghost_fill(int axis, RealView values, GhostRule lower, GhostRule upper) const;

  /// Fills the first planes of `array`, ghosts included, with what `values` writes for each index.
  void upload(device::RealBuffer& array, int planes,
              const std::function<void(const Index&, std::span<double>)>& values) const;
  /// One plane without its ghosts, with x running fastest. `shift` is added to each cell's place.
  std::vector<double> download(const device::RealBuffer& array, int plane, int shift = 0) const;

 private:
  int offset(const Index& index) const;

  Lattice lattice_{};
  Index ghosts_{};
};

}  // namespace fluvia::mhd
