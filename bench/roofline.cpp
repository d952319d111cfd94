// Measures what one thread can stream and compute and, on a deck's Jacobian, how near the sparse kernels
// come to that. A kernel's bytes are the least it must move: each entry, index and vector once, and no
// padding.
//
//     roofline [DECK.DATA [DEVICE]]

#include <fmt/core.h>

#include "base/files.hpp"
#include "device/open_device.hpp"
#include "kernels/limits.hpp"
#include "reservoir/input/read_case.hpp"
#include "reservoir/scheme/simulator.hpp"

namespace {

using namespace fluvia;

/// The shortest of the runs that fit a second.
double seconds_of(device::Device& device, const std::function<void()>& launch) {
  launch();
  device.synchronize();
  double least = std::numeric_limits<double>::infinity();
  for (const Stopwatch all; all.seconds() < 1;) {
    const Stopwatch one;
    launch();
    device.synchronize();
    least = std::min(least, one.seconds());
  }
  return least;
}

/// Returns the bytes a second.
double measure_limits(device::Device& device) {
  device::Module module(device, "limits", {"kernel/launch.hpp"},
                        "}\n" + read_file(FLUVIA_LIMITS_HEADER) + "namespace fluvia {\nstruct Spec {};");
  const device::Kernel<bench::Triad> triad(module);
  const device::Kernel<bench::Chains> chains(module);
  const std::vector<double> ones(1 << 25, 1);
  device::Buffer<double> sum(device, ones);
  const device::Buffer<double> a(device, ones);
  const device::Buffer<double> b(device, ones);
  const int items = device.traits().massively_parallel ? 1 << 22 : 1 << 14;
  const double bandwidth = 1.0 * bench::Triad::bytes * sum.size() / seconds_of(device, [&] {
                             triad(sum.size(), {sum, a, b});
                           });
  const double arithmetic = 1.0 * bench::Chains::operations * items / seconds_of(device, [&] {
                              chains(items, {sum, 0.5});
                            });
  fmt::print("Streaming: {:.1f} GB/s\nMultiply-adds: {:.1f} GFLOP/s\n", bandwidth / 1e9, arithmetic / 1e9);
  return bandwidth;
}

void measure_sparse_kernels(device::Device& device, const char* deck, double bandwidth) {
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
    const double seconds = seconds_of(device, launch);
    fmt::print("| {} | {:.1f} | {:.1f} | {:.0f}% |\n", name, 1e3 * seconds, bytes / seconds / 1e9,
               100 * bytes / seconds / bandwidth);
  };
  report("Product", (8 * rows + 4 * entries) * block * block + entries * 4 + rows * block * (4 + 4 + 8), [&] {
    multiply(matrix.rows(), {matrix.view(), cpr.output(), kept, product});
  });
  report("ILU solve", (2 * rows + entries) * block * block * 4 + entries * 4 + rows * block * 5 * 4,
         [&] { cpr.apply(false); });
  linalg::Multigrid& multigrid = cpr.multigrid();
  report("Gauss-Seidel sweep", entries * 8 + rows * 4 * 4, [&] {
    for (const linalg::Stage& stage : pressure.pattern.stages()) {
      sweep(stage.count(), {pressure.view(), factors, multigrid.right_side(), multigrid.solution(),
                            multigrid.solution(), stage});
    }
  });
}

}  // namespace

int main(int count, char** arguments) try {
  const auto device = device::open_device(count > 2 ? arguments[2] : "cpu", 1);
  const double bandwidth = measure_limits(*device);
  if (count > 1) measure_sparse_kernels(*device, arguments[1], bandwidth);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
