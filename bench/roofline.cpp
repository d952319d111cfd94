// Measures what one thread can stream and compute and, on a deck's Jacobian, how near the sparse kernels
// come to that. A kernel's bytes are the least it must move: each entry, index and vector once, and no
// padding.
//
//     roofline [DECK.DATA [DEVICE]]

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "device/open_device.hpp"
#include "kernels/limits.hpp"
#include "reservoir/deck/read_case.hpp"
#include "reservoir/simulation/simulator.hpp"

namespace {

using namespace fluvia;

double seconds_of(device::Device& device, const std::function<void()>& launch) {
  const Stopwatch watch;
  launch();
  device.synchronize();
  return watch.seconds();
}

/// The median of what `measure` gives within two seconds.
double median_of(const std::function<double()>& measure) {
  measure();
  std::vector<double> values;
  for (const Stopwatch all; all.seconds() < 2;) values.push_back(measure());
  std::ranges::sort(values);
  return values[values.size() / 2];
}

class Limits {
 public:
  explicit Limits(device::Device& device) : device_(device) {}

  double bytes_a_second() {
    return 1.0 * bench::Triad::bytes * size / seconds_of(device_, [&] { triad_(size, {sum_, a_, b_}); });
  }

  double operations_a_second() {
    const int items = device_.traits().massively_parallel ? 1 << 22 : 1 << 14;
    return 1.0 * bench::Chains::operations * items / seconds_of(device_, [&] {
             chains_(items, {sum_, 0.5});
           });
  }

 private:
  static constexpr int size = 1 << 25;

  device::Buffer<double> ones() const { return {device_, std::vector<double>(size, 1)}; }

  device::Device& device_;
  device::Module module_{device_,
                         "limits",
                         {"kernel/launch.hpp"},
                         "}\n" + read_file(FLUVIA_LIMITS_HEADER) + "namespace fluvia {\nstruct Spec {};"};
  device::Kernel<bench::Triad> triad_{module_};
  device::Kernel<bench::Chains> chains_{module_};
  device::Buffer<double> sum_ = ones();
  device::Buffer<double> a_ = ones();
  device::Buffer<double> b_ = ones();
};

void measure_sparse_kernels(device::Device& device, const char* deck, Limits& limits) {
  const reservoir::Case model = reservoir::read_case(deck).model;
  run::StateSet state;
  run::PhaseTimes phases;
  reservoir::SimulatorOptions options;
  options.newton.linear.preconditioning = linalg::Preconditioning::cpr;
  reservoir::Simulator simulator(device, model, options, state, phases);
  simulator.step();
  linalg::BlockMatrix& matrix = simulator.equations().matrix();
  linalg::Cpr& cpr = simulator.newton().linear_solver().preconditioner();
  linalg::ScalarMatrix& pressure = cpr.pressure_matrix();

  device::Module module(device, "sparse", {"linalg/kernels/krylov.hpp", "linalg/kernels/multigrid.hpp"},
                        linalg::block_spec(matrix.block_size()));
  const device::Kernel<linalg::MultiplyAndKeep> multiply(module);
  const device::Kernel<linalg::Relax<linalg::lower_terms | linalg::upper_terms>> sweep(module);
  device::Buffer<float> kept(device, matrix.unknowns());
  device::Buffer<double> product(device, matrix.unknowns());
  const device::Buffer<float> factors = device::Buffer<float>::zeros(device, pressure.pattern.rows());

  const double rows = matrix.rows();
  const double entries = static_cast<double>(matrix.pattern().graph().columns.size());
  const double block = matrix.block_size();
  fmt::print("\n| Kernel | ms | GB/s | Share of streaming |\n|---|---|---|---|\n");
  const auto report = [&](const char* name, double bytes, const std::function<void()>& launch) {
    // Taking turns with the stream empties the caches, and lets both meet the same load from other programs.
    double seconds = 0;
    int runs = 0;
    const double share = median_of([&] {
      const double bandwidth = limits.bytes_a_second();
      const double one = seconds_of(device, launch);
      seconds += one;
      ++runs;
      return bytes / one / bandwidth;
    });
    fmt::print("| {} | {:.1f} | {:.1f} | {:.0f}% |\n", name, 1e3 * seconds / runs,
               bytes * runs / seconds / 1e9, 100 * share);
  };
  report("Product", (8 * rows + 4 * entries) * block * block + entries * 4 + rows * block * (4 + 4 + 8), [&] {
    multiply(matrix.rows(), {matrix.view(), cpr.output(), kept, product});
  });
  report("ILU solve", (2 * rows + entries) * block * block * 4 + entries * 4 + rows * block * 5 * 4,
         [&] { cpr.apply(false); });
  linalg::Multigrid& multigrid = cpr.multigrid();
  report("Gauss-Seidel sweep", entries * 8 + rows * 4 * 4, [&] {
    for (const linalg::Stage& stage : pressure.pattern.stages()) {
      sweep(stage.count(), {pressure.view(), factors, multigrid.right_side(), multigrid.solution(), stage});
    }
  });
}

}  // namespace

int main(int count, char** arguments) try {
  const auto device = device::open_device(count > 2 ? arguments[2] : "cpu", 1);
  Limits limits(*device);
  fmt::print("Streaming: {:.1f} GB/s\n", median_of([&] { return limits.bytes_a_second(); }) / 1e9);
  fmt::print("Multiply-adds: {:.1f} GFLOP/s\n",
             median_of([&] { return limits.operations_a_second(); }) / 1e9);
  if (count > 1) measure_sparse_kernels(*device, arguments[1], limits);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
