#include "linalg/linear_solver.hpp"

#include <cmath>
#include <random>

#include <numbers>
#include <numeric>
#include "linalg/lattice.hpp"
#include "support/support.hpp"

namespace fluvia::linalg {
namespace {

/// Like two-phase flow in rock whose permeability spans three decades: the first unknown diffuses, and the
/// second is carried along. The right side comes from a known solution.
struct FlowLikeSystem {
  static constexpr int b = 2;

  FlowLikeSystem(device::Device& device, int side)
      : rows(side * side * side),
        ordering(device.traits().massively_parallel
                     ? cyclic_ordering(graph_of_edges(rows, lattice_edges(side)))
                     : wavefront_ordering(graph_of_edges(rows, lattice_edges(side)))),
        graph(renumbered_lattice(side)),
        matrix(device, graph, ordering.stage_starts, b),
        weights(device, std::vector<float>(std::size_t{b} * rows, 1)),
        right_side(device, std::size_t{b} * rows),
        x(device, std::size_t{b} * rows) {
    std::mt19937 random(1);
    for (int i = 0; i < rows; ++i) permeability.push_back(std::pow(10.0, -3.0 * (random() % 1000) / 1000));
    for (int k = 0; k < b * rows; ++k)
      exact.push_back(std::sin(0.01 * ordering.original[k % rows]) + 1e-3 * (random() % 1000));
    fill(1);
  }

  Graph renumbered_lattice(int side) const {
    auto edges = lattice_edges(side);
    for (auto& [i, j] : edges) std::tie(i, j) = std::pair(ordering.renumbered[i], ordering.renumbered[j]);
    return graph_of_edges(rows, edges);
  }

  void fill(double scale) {
    std::vector<double> diagonal(matrix.diagonal().size());
    std::vector<float> off_diagonal(matrix.off_diagonal().size());
    std::vector<double> product(exact.size());
    const std::vector<int> places = matrix.pattern().places_of(graph);
    const auto add = [&](auto& entry, int row, int column, int e, double value) {
      // A multiple of 2⁻²⁴, which single precision holds exactly.
      const double rounded = scale * std::ldexp(std::round(std::ldexp(value, 24)), -24);
      entry += rounded;
      product[e / b * rows + row] += rounded * exact[e % b * rows + column];
    };
    for (int i = 0; i < rows; ++i) {
      const std::array storage = {1e-5, 1.0, 1e-5, -1.0};
      for (int e = 0; e < b * b; ++e) add(diagonal[block_index(i, b * b, e)], i, i, e, storage[e]);
      for (int k = graph.starts[i]; k < graph.starts[i + 1]; ++k) {
        const int j = graph.columns[k];
        const double t = 2 / (1 / permeability[i] + 1 / permeability[j]);
        const bool upstream = ordering.original[i] < ordering.original[j];
        const std::array own = {0.3 * t, upstream ? t : 0, 0.7 * t, upstream ? -t : 0};
        const std::array other = {-0.3 * t, upstream ? 0 : -t, -0.7 * t, upstream ? 0 : t};
        for (int e = 0; e < b * b; ++e) {
          add(diagonal[block_index(i, b * b, e)], i, i, e, own[e]);
          add(off_diagonal[block_index(places[k], b * b, e)], i, j, e, other[e]);
        }
      }
    }
    matrix.diagonal().upload(diagonal);
    matrix.off_diagonal().upload(off_diagonal);
    right_side.upload(product);
  }

  SolveResult solve(LinearSolver& solver, bool renew_coarse_levels = true) {
    if (solver.prepare()) solver.set_up_multigrid();
    return solver.solve(right_side, x, 1e-10, renew_coarse_levels);
  }

  double largest_error() const {
    const std::vector<double> found = x.download();
    double error = 0;
    for (std::size_t k = 0; k < found.size(); ++k)
      error = std::abs(found[k] - exact[k]) <= error ? error : std::abs(found[k] - exact[k]);
    return error;
  }

  int rows;
  Ordering ordering;
  Graph graph;
  BlockMatrix matrix;
  device::Buffer<float> weights;
  device::Buffer<double> right_side;
  device::Buffer<double> x;
  std::vector<double> permeability;
  std::vector<double> exact;
};

class LinearSolverTest : public testing::DeviceTest {};

TEST_P(LinearSolverTest, TheFactorisationAloneConvergesThroughRestarts) {
  FlowLikeSystem system(device(), 7);
  LinearSolver solver(device(), system.matrix, system.weights, nullptr, {Preconditioning::ilu, 1000});
  EXPECT_GT(system.solve(solver).iterations, 30);
  EXPECT_LT(system.largest_error(), 1e-5);
}

TEST_P(LinearSolverTest, WithMultigridTheIterationsHardlyGrowWithTheSize) {
  std::vector<int> iterations;
  for (const int side : {7, 16}) {
    FlowLikeSystem system(device(), side);
    LinearSolver solver(device(), system.matrix, system.weights, nullptr, {Preconditioning::cpr});
    iterations.push_back(system.solve(solver).iterations);
    EXPECT_LT(system.largest_error(), 1e-5);
  }
  EXPECT_LT(iterations[1], 20);
  EXPECT_LT(iterations[1], 2 * iterations[0]);
}

TEST_P(LinearSolverTest, TheCheapSetupFollowsNewValuesWithoutAllocating) {
  FlowLikeSystem system(device(), 10);
  LinearSolver solver(device(), system.matrix, system.weights, nullptr, {Preconditioning::cpr});
  const int iterations = system.solve(solver).iterations;
  system.fill(64);
  const std::size_t allocations = device().counters().allocations;
  EXPECT_EQ(system.solve(solver).iterations, iterations);
  EXPECT_EQ(device().counters().allocations, allocations);
  EXPECT_LT(system.largest_error(), 1e-5);
}

TEST_P(LinearSolverTest, TheHistoryBringsBackCoarseMatricesThatLag) {
  FlowLikeSystem system(device(), 10);
  LinearSolver solver(device(), system.matrix, system.weights, nullptr, {Preconditioning::cpr});
  system.solve(solver);
  system.fill(0.5);
  system.solve(solver);
  solver.complete_history();
  LinearSolver resumed(device(), system.matrix, system.weights, nullptr, {Preconditioning::cpr});
  resumed.history() = solver.history();
  system.fill(2);
  system.solve(solver, false);
  const std::vector<double> unbroken = system.x.download();
  system.solve(resumed, false);
  EXPECT_EQ(system.x.download(), unbroken);
  system.solve(resumed, true);
  EXPECT_NE(system.x.download(), unbroken);
}

TEST_P(LinearSolverTest, GhostsCloseAChainToARing) {
  constexpr int b = 2;
  constexpr int own = 40;
  constexpr int rows = own + 2;
  std::vector<std::pair<int, int>> edges = {{own - 1, own}, {0, own + 1}};
  for (int i = 1; i < own; ++i) edges.emplace_back(i - 1, i);
  const Graph graph = graph_of_edges(rows, edges);
  const std::vector<comm::Ghost> ghosts = {{own, 0, 0}, {own + 1, 0, own - 1}};
  BlockMatrix matrix(device(), graph, wavefront_ordering(graph, 2).stage_starts, b,
                     std::make_shared<Sharing>(comm::Communicator(), device(), own, ghosts));
  // Each of the two unknowns obeys 3 x - its neighbours = f, whose eigenvectors on a ring are waves.
  const double angle = 2 * std::numbers::pi / own;
  std::vector<double> diagonal(matrix.diagonal().size());
  std::vector<float> off_diagonal(matrix.off_diagonal().size());
  std::vector<double> waves(std::size_t{b} * rows, std::nan(""));
  for (int k = 0; k < b; ++k) {
    for (int i = 0; i < rows; ++i) diagonal[block_index(i, b * b, k * b + k)] = 3;
    for (const int place : matrix.pattern().places_of(graph))
      off_diagonal[block_index(place, b * b, k * b + k)] = -1;
    for (int i = 0; i < own; ++i) waves[k * rows + i] = std::cos(angle * i + k);
  }
  matrix.diagonal().upload(diagonal);
  matrix.off_diagonal().upload(off_diagonal);
  const device::Buffer<double> right_side(device(), waves);
  device::Buffer<double> x(device(), waves.size());
  LinearSolver solver(device(), matrix, {}, nullptr, {Preconditioning::ilu});
  ASSERT_FALSE(solver.prepare());
  EXPECT_LT(solver.solve(right_side, x, 1e-10, false).reduction, 1e-10);
  const std::vector<double> found = x.download();
  for (int k = 0; k < b * rows; ++k) {
    const int row = k % rows < own ? k % rows : static_cast<int>(ghosts[k % rows - own].item);
    EXPECT_NEAR(found[k], waves[k / rows * rows + row] / (3 - 2 * std::cos(angle)), 1e-8) << k;
  }
}

TEST_P(LinearSolverTest, TheTransposedSolverGivesTheSameProducts) {
  // With A x = b and Aᵀ y = x, the product y·b is x·x.
  FlowLikeSystem system(device(), 7);
  const std::vector<double> b = system.right_side.download();
  system.right_side.upload(system.exact);
  LinearSolver solver(device(), system.matrix, system.weights, nullptr, {Preconditioning::cpr, 100, true});
  EXPECT_LT(system.solve(solver).iterations, 30);
  const std::vector<double>& x = system.exact;
  EXPECT_NEAR(std::inner_product(b.begin(), b.end(), system.x.download().begin(), 0.0) /
                  std::inner_product(x.begin(), x.end(), x.begin(), 0.0),
              1, 1e-6);
}

FLUVIA_ON_EVERY_DEVICE(LinearSolverTest);

}  // namespace
}  // namespace fluvia::linalg
