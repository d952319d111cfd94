#pragma once

#include <vector>

#include "linalg/cpr.hpp"
#include "linalg/fgmres.hpp"

namespace fluvia::linalg {

enum class Preconditioning { automatic, cpr, ilu };

struct SolverOptions {
  Preconditioning preconditioning = Preconditioning::automatic;
  int max_iterations = 100;
  /// Solves with the transpose, which takes the matrix's place. The multigrid is set up on the pressure
  /// matrix as it is, so its cycle is the transpose of the usual one.
  bool transposed = false;
};

/// Solves a sequence of systems with one pattern, and decides how much of the preconditioner each renews.
/// For each system, call `prepare`, then `set_up_multigrid` if it asks for that, then `solve`.
class LinearSolver : private Fgmres::System {
 public:
  /// The iterations between restarts.
  static constexpr int short_basis = 8;
  static constexpr int long_basis = 30;

  /// What later decisions depend on. With it restored, a solver repeats them to the bit.
  struct History {
    std::vector<float> setup_values;  ///< The pressure matrix of the last full setup.
    int layout = 0;                   ///< Tells the orderings of those values apart.
    int pressure_stage = 0;
    int solves = 0;                    ///< Since that setup.
    double iterations = 0;             ///< Summed over its first solves.
    double digits = 0;                 ///< That these gained.
    double wasted = 0;                 ///< Iterations since, beyond that rate.
    std::vector<float> coarse_values;  ///< Current only after `complete_history`.
  };

  LinearSolver(device::Device& device, BlockMatrix& matrix, View<const float> weights, Border* border,
               const SolverOptions& options);

  /// Takes up the matrix's present values. Returns whether a full setup is due.
  [[nodiscard]] bool prepare();
  /// Works on the host and allocates.
  void set_up_multigrid();
  /// Without `renew_coarse_levels`, the coarse matrices of an earlier system serve. The ghosts of the right
  /// side are ignored, and those of `x` are filled.
  SolveResult solve(View<const double> right_side, View<double> x, double reduction,
                    bool renew_coarse_levels);

  bool has_pressure_stage() const { return history_.pressure_stage != 0; }
  History& history() { return history_; }
  void complete_history();
  /// Frees a large system's Krylov basis until the next solve.
  void make_room();
  Cpr& preconditioner() { return cpr_; }

 private:
  View<float> input() override { return cpr_.input(); }
  void apply(View<float> z, View<double> w) override;
  bool has_ghosts() override { return cpr_.rim() != nullptr; }
  void reset_ghosts(View<double> vector) override { cpr_.rim()->reset_ghosts(vector); }
  void learn_from(const SolveResult& result, double reduction);

  SolverOptions options_;
  BlockMatrix& matrix_;
  Border* border_;
  int layout_;
  double setup_cost_;
  Cpr cpr_;
  device::Module module_;
  device::Kernel<MultiplyAndKeep> multiply_{module_};
  Fgmres krylov_;
  History history_;
  bool coarse_levels_valid_ = false;
};

}  // namespace fluvia::linalg
