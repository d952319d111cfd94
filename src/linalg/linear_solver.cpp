#include "linalg/linear_solver.hpp"

#include <malloc.h>

#include <algorithm>
#include <cmath>

namespace fluvia::linalg {
namespace {

/// Below this size, and while it needs few iterations, the factorisation alone is the quicker preconditioner.
constexpr int small_rows = 2000;
constexpr int many_ilu_iterations = 30;

/// A full setup, which is the host's work, takes about as long as this many iterations on the device. It is
/// done once as many have been wasted.
constexpr double setup_cost_on_cpu = 40;
constexpr double setup_cost_on_gpu = 2500;
constexpr int sample_solves = 4;
constexpr double tolerated_slowdown = 1.2;

/// Checkpoints store these numbers. 1 stands for an order by red and black, which no device takes.
constexpr int wavefront_layout = 0;
constexpr int cyclic_layout = 2;

bool is_large(const BlockMatrix& matrix) { return matrix.unknowns() > 500'000; }

/// On a CPU, large systems keep a short basis, for the memory. The weaker smoother of a GPU leaves a few slow
/// modes, on which a short basis stalls.
int restart_length(const device::Device& device, const BlockMatrix& matrix) {
  const bool is_short = !device.traits().massively_parallel && is_large(matrix);
  return matrix.sharing().ranks().any(is_short) ? LinearSolver::short_basis : LinearSolver::long_basis;
}

}  // namespace

LinearSolver::LinearSolver(device::Device& device, BlockMatrix& matrix, View<const float> weights,
                           Border* border, const SolverOptions& options)
    : options_(options),
      matrix_(matrix),
      border_(border),
      layout_(device.traits().massively_parallel ? cyclic_layout : wavefront_layout),
      setup_cost_(device.traits().massively_parallel ? setup_cost_on_gpu : setup_cost_on_cpu),
      cpr_(device, matrix, weights, border, options.transposed),
      module_(device, "krylov", {"linalg/kernels/krylov.hpp"}, block_spec(matrix.block_size())),
      krylov_(module_, matrix.sharing().ranks(), matrix.unknowns(), restart_length(device, matrix)) {
  history_.pressure_stage = options.preconditioning == Preconditioning::automatic
                                ? matrix.sharing().ranks().sum(matrix.own_rows()) >= small_rows
                                : options.preconditioning == Preconditioning::cpr;
}

bool LinearSolver::prepare() {
  if (!options_.transposed) cpr_.factor();
  if (!history_.pressure_stage) return false;
  cpr_.form_pressure_matrix();
  return !cpr_.multigrid().is_set_up() || history_.wasted > setup_cost_;
}

void LinearSolver::set_up_multigrid() {
  const bool restored = matrix_.sharing().ranks().any(!history_.setup_values.empty()) &&
                        history_.layout == layout_ && history_.wasted <= setup_cost_;
  if (!restored) history_ = {cpr_.multigrid().values(), layout_, true};
  make_room();
  cpr_.multigrid().set_up(history_.setup_values);
  malloc_trim(0);  // The setup leaves as much in holes of the heap as the basis takes.
  cpr_.forget_recording();
  coarse_levels_valid_ = restored && cpr_.multigrid().restore_coarse_levels(history_.coarse_values);
}

void LinearSolver::complete_history() {
  if (!coarse_levels_valid_ || !history_.coarse_values.empty()) return;
  make_room();
  history_.coarse_values = cpr_.multigrid().coarse_values();
}

void LinearSolver::make_room() {
  if (is_large(matrix_)) krylov_.release_basis();
}

SolveResult LinearSolver::solve(View<const double> right_side, View<double> x, double reduction,
                                bool renew_coarse_levels) {
  if (options_.transposed) {
    cpr_.transpose(history_.pressure_stage != 0);
    cpr_.factor();
  }
  if (history_.pressure_stage) {
    cpr_.multigrid().refresh(renew_coarse_levels || !coarse_levels_valid_);
    coarse_levels_valid_ = true;
    history_.coarse_values = std::vector<float>();
  }
  const SolveResult result = krylov_.solve(*this, right_side, x, {reduction, options_.max_iterations});
  matrix_.sharing().halo().exchange({{x, matrix_.block_size()}});
  learn_from(result, reduction);
  return result;
}

void LinearSolver::apply(View<float> z, View<double> w) {
  cpr_.apply(history_.pressure_stage != 0);
  const View<float> preconditioned = cpr_.output();
  Rim* rim = cpr_.rim();
  if (rim != nullptr) rim->start_product(preconditioned);
  multiply_(matrix_.rows(), {matrix_.view(), preconditioned, z, w});
  if (border_ != nullptr) border_->subtract_product(preconditioned, w);
  if (rim != nullptr) rim->finish_product(preconditioned, w);
}

void LinearSolver::learn_from(const SolveResult& result, double reduction) {
  if (!history_.pressure_stage) {
    history_.pressure_stage =
        options_.preconditioning == Preconditioning::automatic && result.iterations > many_ilu_iterations;
    return;
  }
  if (!(result.reduction <= reduction)) {
    history_.wasted = 2 * setup_cost_;
    return;
  }
  const double digits = -std::log10(std::max(result.reduction, 1e-3 * reduction));
  if (history_.solves++ < sample_solves) {
    history_.iterations += result.iterations;
    history_.digits += digits;
    return;
  }
  const double expected = digits * history_.iterations / history_.digits;
  history_.wasted = std::max(0.0, history_.wasted + result.iterations - tolerated_slowdown * expected);
}

}  // namespace fluvia::linalg
