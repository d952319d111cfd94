#pragma once

#include <vector>

#include "comm/halo.hpp"
#include "flood/kernels/transport.hpp"
#include "flood/scheme/reals.hpp"

namespace fluvia::flood {

/// Where a rank's cells meet those of others. A kernel runs on the inner tiles while the ghosts that it
/// reads are on their way, and then on the tiles along the seams.
class Seams {
 public:
  /// A ghost is a place in an array of cells, or an entry in an array of faces.
  enum Kind { cells, faces };

  Seams() = default;
  /// `on_seam` tells for each tile whether it reads a ghost.
  Seams(const Reals& reals, const std::vector<bool>& on_seam, comm::Halo of_cells, comm::Halo of_faces);

  const std::vector<int>& tiles_on_seams() const { return on_seams_; }

  void exchange(Kind kind, std::initializer_list<RealView> arrays) {
    start(kind, arrays);
    halos_[kind].finish();
  }

  /// Fills the ghosts of `arrays`, and runs `kernel` over all tiles. `arguments(step)` are its arguments.
  template <class Kernel, class Arguments>
  void run(Kind kind, std::initializer_list<RealView> arrays, const Kernel& kernel, Step step,
           const Arguments& arguments) {
    const auto launch = [&](const device::Buffer<int>& tiles) {
      step.tiles.launched = tiles;
      kernel(tiles.size(), arguments(step));
    };
    start(kind, arrays);
    launch(inner_);
    halos_[kind].finish();
    launch(outer_);
  }

 private:
  /// Skips empty arrays.
  void start(Kind kind, std::initializer_list<RealView> arrays);

  int value_bytes_ = 0;
  std::array<comm::Halo, 2> halos_;
  std::vector<int> on_seams_;
  device::Buffer<int> inner_;
  device::Buffer<int> outer_;
  std::vector<comm::Planes> planes_;
};

}  // namespace fluvia::flood
