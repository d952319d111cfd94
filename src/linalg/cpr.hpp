#pragma once

#include <memory>

#include "device/module.hpp"
#include "linalg/amg/multigrid.hpp"
#include "linalg/border.hpp"
#include "linalg/kernels/dilu.hpp"
#include "linalg/matrices.hpp"
#include "linalg/rim.hpp"

namespace fluvia::linalg {

/// The constrained pressure residual preconditioner (Wallis 1983) in single precision: a multigrid
/// cycle on the pressure, then an incomplete factorisation of each rank's own rows.
class Cpr {
 public:
  /// `weights` is a block vector, with which each row's equations sum to its pressure equation. The
  /// pressure is the first unknown of a block. `border` may be null.
  Cpr(device::Device& device, BlockMatrix& matrix, View<const float> weights, Border* border,
      bool transposed = false);
  ~Cpr();

  /// For a transposed preconditioner alone: transposes the matrix, and the pressure matrix if that is formed.
  void transpose(bool pressure_stage);

  /// Takes up the matrix's present values for the second stage.
  void factor();
  /// Takes them up for the pressure matrix. The multigrid must then be set up or refreshed.
  void form_pressure_matrix();
  Multigrid& multigrid() { return multigrid_; }
  ScalarMatrix& pressure_matrix() { return pressure_; }
  /// Call when the multigrid has been set up anew.
  void forget_recording() { recordings_[1].reset(); }

  /// Maps `input()`, which it spoils, to `output()`. Without `pressure_stage` it is the factorisation alone.
  void apply(bool pressure_stage);
  device::Buffer<float>& input() { return input_; }
  device::Buffer<float>& output() { return output_; }
  /// Null unless the matrix is split between ranks.
  Rim* rim() { return rim_.get(); }

 private:
  struct Transposition;

  SlicedPattern lay_out_pressure_matrix();
  DiluView dilu() {
    return {matrix_.pattern().view(), matrix_.off_diagonal(), inverse_pivots_, pressure_shift_};
  }
  std::span<const Stage> own_stages() const;
  void sweep(View<const float> pressure);
  void apply_transposed();

  device::Device& device_;
  BlockMatrix& matrix_;
  View<const float> weights_;
  Border* border_;
  device::Buffer<int> places_in_cell_row_;
  device::Buffer<int> places_in_own_row_;
  ScalarMatrix pressure_;
  Multigrid multigrid_;
  device::Buffer<float> inverse_pivots_;
  device::Buffer<float> pressure_shift_;
  device::Buffer<float> input_;
  device::Buffer<float> forward_;
  device::Buffer<float> output_;

  device::Module module_{device_,
                         "cpr",
                         {"linalg/kernels/dilu.hpp", "linalg/kernels/pressure.hpp"},
                         block_spec(matrix_.block_size())};
  device::Kernel<FactorStage> factor_stage_{module_};
  device::Kernel<ForwardStage> forward_stage_{module_};
  device::Kernel<BackwardStage> backward_stage_{module_};
  device::Kernel<FormPressureMatrix> form_pressure_matrix_{module_};
  device::Kernel<FormPressureResidual> form_pressure_residual_{module_};
  std::unique_ptr<Rim> rim_;
  std::unique_ptr<Transposition> transposition_;
  std::array<std::unique_ptr<device::Recording>, 2> recordings_;
};

}  // namespace fluvia::linalg
