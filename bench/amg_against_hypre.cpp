// Counts the iterations that our multigrid and hypre's BoomerAMG need on the pressure matrices of a deck,
// each as one V-cycle inside the same Krylov method. Fails if ours needs more than 1.3 times as many.
//
//     amg_against_hypre DECK.DATA [DEVICE]

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "device/open_device.hpp"
#include "reservoir/deck/read_case.hpp"
#include "reservoir/simulation/simulator.hpp"

namespace {

using namespace fluvia;
using Vector = std::vector<double>;
using Preconditioner = std::function<Vector(const Vector&)>;

/// With the diagonal first in each row.
struct Rows {
  linalg::Graph graph;
  Vector values;

  explicit Rows(linalg::ScalarMatrix& matrix) {
    const linalg::Graph others = matrix.pattern.graph();
    const std::vector<int> places = matrix.pattern.places_of(others);
    const std::vector<float> diagonal = matrix.diagonal.download();
    const std::vector<float> off_diagonal = matrix.off_diagonal.download();
    for (int i = 0; i < others.rows(); ++i) {
      graph.columns.push_back(i);
      values.push_back(diagonal[i]);
      for (int e = others.starts[i]; e < others.starts[i + 1]; ++e) {
        graph.columns.push_back(others.columns[e]);
        values.push_back(off_diagonal[places[e]]);
      }
      graph.end_row();
    }
  }

  Vector times(const Vector& x) const {
    Vector y(x.size());
    for (int i = 0; i < graph.rows(); ++i) {
      for (int e = graph.starts[i]; e < graph.starts[i + 1]; ++e) y[i] += values[e] * x[graph.columns[e]];
    }
    return y;
  }
};

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void subtract(Vector& y, double factor, const Vector& x) {
  for (std::size_t i = 0; i < y.size(); ++i) y[i] -= factor * x[i];
}

/// The generalised conjugate residual method, which minimises the residual as GMRES does.
int iterations_for_eight_digits(const Rows& matrix, const Preconditioner& precondition) {
  std::mt19937 random(1);
  Vector exact(matrix.graph.rows());
  for (double& x : exact) x = std::uniform_real_distribution<>(0, 1)(random);
  Vector residual = matrix.times(exact);
  const double goal = 1e-16 * dot(residual, residual);
  std::vector<Vector> basis;
  while (dot(residual, residual) > goal && basis.size() < 100) {
    Vector image = matrix.times(precondition(residual));
    for (const Vector& earlier : basis) subtract(image, dot(image, earlier) / dot(earlier, earlier), earlier);
    subtract(residual, dot(residual, image) / dot(image, image), image);
    basis.push_back(std::move(image));
  }
  return static_cast<int>(basis.size());
}

struct Outcome {
  int iterations;
  double setup_seconds;
};

Outcome run_hypre(const Rows& rows, double strength) {
  const int n = rows.graph.rows();
  std::vector<int> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<int> lengths(n);
  for (int i = 0; i < n; ++i) lengths[i] = static_cast<int>(rows.graph.row(i).size());
  HYPRE_IJMatrix matrix;
  HYPRE_IJMatrixCreate(MPI_COMM_SELF, 0, n - 1, 0, n - 1, &matrix);
  HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
  HYPRE_IJMatrixInitialize(matrix);
  HYPRE_IJMatrixSetValues(matrix, n, lengths.data(), numbers.data(), rows.graph.columns.data(),
                          rows.values.data());
  HYPRE_IJMatrixAssemble(matrix);
  HYPRE_ParCSRMatrix a;
  HYPRE_IJMatrixGetObject(matrix, reinterpret_cast<void**>(&a));
  std::array<HYPRE_IJVector, 2> vectors{};
  std::array<HYPRE_ParVector, 2> objects{};
  for (int k = 0; k < 2; ++k) {
    HYPRE_IJVectorCreate(MPI_COMM_SELF, 0, n - 1, &vectors[k]);
    HYPRE_IJVectorSetObjectType(vectors[k], HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vectors[k]);
    HYPRE_IJVectorAssemble(vectors[k]);
    HYPRE_IJVectorGetObject(vectors[k], reinterpret_cast<void**>(&objects[k]));
  }
  HYPRE_Solver amg;
  HYPRE_BoomerAMGCreate(&amg);
  HYPRE_BoomerAMGSetStrongThreshold(amg, strength);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetTol(amg, 0);
  const Stopwatch clock;
  HYPRE_BoomerAMGSetup(amg, a, objects[0], objects[1]);
  const double setup_seconds = clock.seconds();
  const int iterations = iterations_for_eight_digits(rows, [&](const Vector& residual) {
    Vector x(n);
    HYPRE_IJVectorSetValues(vectors[0], n, numbers.data(), residual.data());
    HYPRE_ParVectorSetConstantValues(objects[1], 0);
    HYPRE_BoomerAMGSolve(amg, a, objects[0], objects[1]);
    HYPRE_IJVectorGetValues(vectors[1], n, numbers.data(), x.data());
    return x;
  });
  HYPRE_BoomerAMGDestroy(amg);
  for (HYPRE_IJVector vector : vectors) HYPRE_IJVectorDestroy(vector);
  HYPRE_IJMatrixDestroy(matrix);
  return {iterations, setup_seconds};
}

bool compare(const char* deck, const char* device_name) {
  const auto device = device::open_device(device_name, 1);
  const reservoir::Case model = reservoir::read_case(deck).model;
  run::StateSet state;
  run::PhaseTimes phases;
  reservoir::SimulatorOptions options;
  options.newton.linear.preconditioning = linalg::Preconditioning::cpr;
  reservoir::Simulator simulator(*device, model, options, state, phases);
  bool close = true;
  fmt::print("{:>8} {:>8} {:>18} {:>18} {:>24}\n", "day", "Fluvia", "BoomerAMG at 0.25", "BoomerAMG at 0.5",
             "its setup / our re-setup");
  for (int step = 1; step <= 5 && !simulator.finished(); ++step) {
    simulator.step();
    if (step % 2 == 0) continue;
    linalg::ScalarMatrix& matrix = simulator.newton().linear_solver().preconditioner().pressure_matrix();
    const Rows rows(matrix);
    linalg::Multigrid multigrid(*device, matrix);
    multigrid.set_up(multigrid.values());
    multigrid.refresh();
    const Stopwatch clock;
    multigrid.refresh();
    device->synchronize();
    const double refresh_seconds = clock.seconds();
    const int ours = iterations_for_eight_digits(rows, [&](const Vector& residual) {
      multigrid.right_side().upload(std::vector<float>(residual.begin(), residual.end()));
      multigrid.cycle();
      const std::vector<float> x = multigrid.solution().download();
      return Vector(x.begin(), x.end());
    });
    const std::array theirs = {run_hypre(rows, 0.25), run_hypre(rows, 0.5)};
    fmt::print("{:8.1f} {:8} {:18} {:18} {:24.1f}\n", simulator.time() / 86400, ours, theirs[0].iterations,
               theirs[1].iterations,
               std::min(theirs[0].setup_seconds, theirs[1].setup_seconds) / refresh_seconds);
    close = close && ours <= 1.3 * std::min(theirs[0].iterations, theirs[1].iterations);
  }
  return close;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) throw std::runtime_error("usage: amg_against_hypre DECK.DATA [DEVICE]");
  MPI_Init(nullptr, nullptr);
  HYPRE_Init();
  const bool close = compare(arguments[1], count > 2 ? arguments[2] : "cpu");
  HYPRE_Finalize();
  MPI_Finalize();
  return close ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
