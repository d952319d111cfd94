#pragma once

#include "device/module.hpp"
#include "linalg/kernels/ghosts.hpp"
#include "linalg/matrices.hpp"

namespace fluvia::linalg {

/// The work at the edge of a rank's part of a block matrix.
class Rim {
 public:
  Rim(device::Device& device, BlockMatrix& matrix);

  void reset_ghosts(View<float> vector, View<const float> first_plane = {}) const {
    reset_single_(ghosts_, {vector, first_plane, matrix_.own_rows(), matrix_.rows()});
  }
  void reset_ghosts(View<double> vector) const {
    reset_double_(ghosts_, {vector, {}, matrix_.own_rows(), matrix_.rows()});
  }

  /// Between these two, the caller forms y = A z with the ghosts of z at zero, while their values travel.
  void start_product(View<float> z);
  void finish_product(View<const float> z, View<double> y);

 private:
  BlockMatrix& matrix_;
  int ghosts_;
  device::Buffer<int> rows_;

  device::Module module_;
  device::Kernel<ResetGhosts<float>> reset_single_{module_};
  device::Kernel<ResetGhosts<double>> reset_double_{module_};
  device::Kernel<AddGhostProduct> add_ghost_product_{module_};
};

}  // namespace fluvia::linalg
