#include <fmt/core.h>

#include <set>

#include "base/workers.hpp"
#include "cross/allowances.hpp"
#include "cross/recorded_modules.hpp"
#include "cross/reports.hpp"
#include "reservoir/state/demand.hpp"
#include "support/support.hpp"

namespace fluvia::cross {
namespace {

using Compile = std::function<std::vector<KernelReport>(const device::ModuleSource&)>;

constexpr int any_driver = 13990;

/// The equations in each cell of a reservoir's module, and 0 for other modules.
int block_size(const device::ModuleSource& module) {
  constexpr std::string_view label = "int block_size = ";
  const std::size_t at = module.spec.find(label);
  return at == std::string::npos ? 0 : std::stoi(module.spec.substr(at + label.size(), 3));
}

constexpr int nine_hydrocarbons_and_water = 10;

std::vector<device::ModuleSource> of_usual_size() {
  auto modules = recorded_modules();
  std::erase_if(modules,
                [](const auto& module) { return block_size(module) == nine_hydrocarbons_and_water; });
  return modules;
}

/// Compiles every kernel, prints what each takes and holds that against the allowances.
void check(const std::string& target, const Compile& compile) {
  auto allowances = read_allowances();
  for (const auto& module : covering(of_usual_size())) {
    std::vector<KernelReport> reports;
    EXPECT_NO_THROW(reports = compile(module));
    const bool single = is_single_precision(module);
    for (int k = 0; k < std::ssize(reports); ++k) {
      const std::string name = kernel_name(module.kernels[k].type);
      const auto [registers, spilled_bytes, stack_bytes, doubles] = reports[k];
      fmt::print("{:7} {:44} {:6} {:3} registers {:5} B spilled {:5} B stack\n", target, name,
                 single ? "single" : "", registers, spilled_bytes, stack_bytes);
      const std::string advice = " on " + target + "; mend it, or see tests/cross/allowances.txt";
      const bool hot = module.kernels[k].launch.shape != Shape::items;
      EXPECT_FALSE(hot && spilled_bytes > allowances[name].spilled_bytes)
          << name << " spills " << spilled_bytes << " bytes" << advice;
      EXPECT_FALSE(single && doubles && !allowances[name].doubles)
          << name << " computes in double precision in a single-precision module" << advice;
      if (block_size(module) == 0 || module.name.find("adjoint") != std::string::npos) continue;
      EXPECT_LE(stack_bytes, reservoir::deepest_stack(block_size(module))) << name << " on " << target;
    }
  }
}

TEST(Nvidia, EveryKernelCompilesWithinItsAllowance) {
  for (const int capability : {80, 90}) {
    const auto nvrtc = device::Nvrtc::find(capability, any_driver);
    check(fmt::format("sm_{}", capability),
          [&](const auto& module) { return report(*nvrtc, capability, module); });
  }
}

TEST(Nvidia, NoKernelOfNineHydrocarbonsSpillsOverAKilobyte) {
  const auto nvrtc = device::Nvrtc::find(90, any_driver);
  std::set<std::string> checked;
  for (const auto& module : recorded_modules()) {
    if (block_size(module) != nine_hydrocarbons_and_water) continue;
    const std::vector<KernelReport> reports = report(*nvrtc, 90, module);
    for (int k = 0; k < std::ssize(reports); ++k) {
      const std::string name = *checked.insert(module.kernels[k].name()).first;
      fmt::print("{:44} {:5} B spilled {:5} B stack\n", name, reports[k].spilled_bytes,
                 reports[k].stack_bytes);
      EXPECT_LE(reports[k].spilled_bytes, 1000) << name;
      EXPECT_LE(reports[k].stack_bytes, reservoir::deepest_stack(block_size(module))) << name;
    }
  }
  for (const char* name :
       {"reservoir::Accumulate", "reservoir::SolveWells", "reservoir::FlashCells", "linalg::FactorStage"})
    EXPECT_TRUE(checked.contains(name)) << name;
}

TEST(Amd, EveryKernelCompilesWithinItsAllowance) {
  const auto hiprtc = device::Hiprtc::find();
  check("gfx90a", [&](const auto& module) { return report(*hiprtc, "gfx90a", module); });
}

/// Compiles every kernel to machine code, on all cores. The tests that call it are slow, and left to
/// `make check-full`.
void compile_all(const device::RuntimeCompiler& compiler, const device::RuntimeCompiler::Recipe& recipe) {
  const auto modules = covering(recorded_modules());
  Workers(0).for_each(static_cast<int>(modules.size()), [&](int index) {
    EXPECT_TRUE(compiler.compile(modules[index], recipe).starts_with("\177ELF")) << modules[index].name;
  });
}

TEST(EveryNvidiaCard, TakesEveryKernel) {
  const auto nvrtc = device::Nvrtc::find(90, any_driver);
  for (const int capability : nvrtc->capabilities()) {
    if (capability < 60) continue;
    fmt::print("sm_{}\n", capability);
    compile_all(*nvrtc, nvrtc->recipe(capability));
  }
}

TEST(EveryAmdCard, TakesEveryKernel) {
  const auto hiprtc = device::Hiprtc::find();
  for (const char* architecture :
       {"gfx906", "gfx908", "gfx90a:sramecc+:xnack-", "gfx942", "gfx1030", "gfx1100"}) {
    fmt::print("{}\n", architecture);
    compile_all(*hiprtc, hiprtc->recipe(architecture));
  }
}

}  // namespace
}  // namespace fluvia::cross
