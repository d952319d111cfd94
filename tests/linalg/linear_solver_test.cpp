#include "linalg/linear_solver.hpp"

#include <cmath>
#include <random>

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
                     ? colour_ordering(graph_of_edges(rows, lattice_edges(side)))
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
    std::vector<double> off_diagonal(matrix.off_diagonal().size());
    std::vector<double> product(exact.size());
    const std::vector<int> places = matrix.pattern().places_of(graph);
    const auto add = [&](double& entry, int row, int column, int e, double value) {
      entry += scale * value;
      product[e / b * rows + row] += scale * value * exact[e % b * rows + column];
    };
    for (int i = 0; i < rows; ++i) {
      const std::array storage = {1e-5, 1.0, 1e-5, -1.0};
      for (int e = 0; e < b * b; ++e) add(diagonal[e * rows + i], i, i, e, storage[e]);
      for (int k = graph.starts[i]; k < graph.starts[i + 1]; ++k) {
        const int j = graph.columns[k];
        const double t = 2 / (1 / permeability[i] + 1 / permeability[j]);
        const bool upstream = ordering.original[i] < ordering.original[j];
        const std::array own = {0.3 * t, upstream ? t : 0, 0.7 * t, upstream ? -t : 0};
        const std::array other = {-0.3 * t, upstream ? 0 : -t, -0.7 * t, upstream ? 0 : t};
        for (int e = 0; e < b * b; ++e) {
          add(diagonal[e * rows + i], i, i, e, own[e]);
          add(off_diagonal[block_index(places[k], b * b, e)], i, j, e, other[e]);
        }
      }
    }
    matrix.diagonal().upload(diagonal);
    matrix.off_diagonal().upload(off_diagonal);
    right_side.upload(product);
  }

  SolveResult solve(LinearSolver& solver) {
    if (solver.prepare()) solver.set_up_multigrid();
    return solver.solve(right_side, x, 1e-10, true);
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

FLUVIA_ON_EVERY_DEVICE(LinearSolverTest);

}  // namespace
}  // namespace fluvia::linalg
