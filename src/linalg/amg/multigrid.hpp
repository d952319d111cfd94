#pragma once

#include <memory>
#include <vector>

#include "device/module.hpp"
#include "linalg/amg/joint_level.hpp"
#include "linalg/amg/level.hpp"
#include "linalg/kernels/multigrid.hpp"

namespace fluvia::linalg {

/// Classical algebraic multigrid in single precision, for a sequence of matrices with one pattern. The
/// smoother is Gauss-Seidel or, on a massively parallel device, SPAI(0). On several ranks each smooths
/// its own rows, and the coarsest level is a `JointLevel`.
class Multigrid {
 public:
  /// `matrix` stays the caller's, who may change its values. Without `rows`, one rank holds all.
  Multigrid(device::Device& device, ScalarMatrix& matrix, Sharing* rows = nullptr);

  /// The matrix's present values, as `set_up` takes them.
  std::vector<float> values() const;

  /// Chooses coarse points and interpolation, on the host. `refresh` must follow.
  void set_up(const std::vector<float>& values);
  bool is_set_up() const { return !levels_.empty(); }

  /// Takes up the matrix's present values, on the device and without allocation. The interpolation stays;
  /// without `coarse_levels`, so do the coarse matrices.
  void refresh(bool coarse_levels = true);

  /// The numbers of the first coarse matrix, from which the others follow.
  std::vector<float> coarse_values() const;
  /// Brings back the coarse matrices that an equal setup had. False if the numbers do not fit this one.
  bool restore_coarse_levels(const std::vector<float>& values);

  /// One V-cycle from zero, from `right_side()` into `solution()`, ghosts included.
  void cycle() { cycle(0); }
  device::Buffer<float>& right_side() { return right_side_; }
  device::Buffer<float>& solution() { return solution_; }

  int level_count() const { return static_cast<int>(levels_.size()); }

 private:
  void add_level(ScalarMatrix& matrix, Sharing& rows);
  bool is_dense(const Level& level) const {
    return level.rows->ranks().alone() && level.matrix->pattern.rows() <= InvertCoarsest::max_rows;
  }
  bool is_coarse_enough(const Level& level) const;
  void refresh_from(std::size_t depth, bool coarse_levels);
  void cycle(std::size_t depth);

  device::Device& device_;
  ScalarMatrix& matrix_;
  Sharing unshared_;
  Sharing& rows_;
  bool simultaneous_;
  device::Buffer<float> right_side_;
  device::Buffer<float> solution_;
  device::Buffer<float> inverse_;
  device::Buffer<float> product_;
  device::Buffer<float> work_;
  std::vector<Level> levels_;
  std::unique_ptr<JointLevel> joint_;

  device::Module module_{device_,
                         "multigrid",
                         {"linalg/kernels/multigrid.hpp", "linalg/kernels/row_teams.hpp",
                          "linalg/kernels/galerkin_entries.hpp"}};
  device::Kernel<InvertCoarsest> invert_coarsest_{module_};
  device::Kernel<SolveCoarsest> solve_coarsest_{module_};
  device::Kernel<Transfer> transfer_{module_};
  std::unique_ptr<LevelMethod> method_ = (simultaneous_ ? spai_method : gauss_seidel_method)(module_);
};

}  // namespace fluvia::linalg
