#include <algorithm>
#include <cmath>
#include <random>

#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {

namespace {

/// The Jacobian, with the wells eliminated, times `x`.
std::vector<double> jacobian_times(Simulator& simulator, const std::vector<float>& x) {
  linalg::BlockMatrix& matrix = simulator.equations().matrix();
  const int n = matrix.rows();
  const int b = matrix.block_size();
  const linalg::Graph graph = matrix.pattern().graph();
  const std::vector<int> places = matrix.pattern().places_of(graph);
  const std::vector<double> diagonal = matrix.diagonal().download();
  const std::vector<float> others = matrix.off_diagonal().download();
  std::vector<double> y(x.size());
  for (int i = 0; i < n; ++i) {
    for (int e = 0; e < b * b; ++e) {
      y[e / b * n + i] += diagonal[linalg::block_index(i, b * b, e)] * x[e % b * n + i];
      for (int k = graph.starts[i]; k < graph.starts[i + 1]; ++k) {
        y[e / b * n + i] +=
            1.0 * others[linalg::block_index(places[k], b * b, e)] * x[e % b * n + graph.columns[k]];
      }
    }
  }
  device::Device& device = simulator.cells().device();
  device::Buffer<double> product(device, y);
  simulator.wells().border().subtract_product(device::Buffer<float>(device, x), product);
  return product.download();
}

}  // namespace

void expect_exact_jacobian(TestRun& simulation) {
  Simulator& simulator = simulation.simulator;
  simulation.next_report();
  simulator.begin_step();
  simulator.set_step_length(5 * day);

  // A random shift takes the state off the kinks at which a converged step leaves it.
  std::mt19937 random(3);
  std::uniform_real_distribution<float> uniform(-1, 1);
  const int n = simulator.cells().count();
  const auto scale = [&](int k) { return k < n ? pressure_unit : 1; };
  std::vector<double> state = simulator.cells().unknowns().download();
  std::vector<float> direction;
  for (int k = 0; k < static_cast<int>(state.size()); ++k) {
    state[k] *= 1 - 1e-3 * (1.1 + uniform(random));
    direction.push_back(uniform(random) * static_cast<float>(state[k] / scale(k)));
  }
  const auto residual_at = [&](double distance) {
    std::vector<double> moved = state;
    for (int k = 0; k < static_cast<int>(state.size()); ++k) moved[k] += distance * direction[k] * scale(k);
    simulator.cells().unknowns().upload(moved);
    simulator.cells().flash();
    EXPECT_TRUE(simulator.equations().linearize(0));
    return simulator.equations().residual().download();
  };
  constexpr double h =
      1e-5;  // Wells are solved to a thousandth of a pascal, which a shorter step would magnify.
  const std::vector<double> ahead = residual_at(h);
  const std::vector<double> behind = residual_at(-h);
  residual_at(0);
  const std::vector<double> product = jacobian_times(simulator, direction);
  const double largest = std::abs(std::ranges::max(product, {}, [](double v) { return std::abs(v); }));
  for (int k = 0; k < static_cast<int>(state.size()); ++k)
    EXPECT_NEAR(product[k], (ahead[k] - behind[k]) / (2 * h), 1e-5 * largest) << k;
}

}  // namespace fluvia::reservoir
