#include <set>

#include "cross/allowances.hpp"
#include "cross/recorded_modules.hpp"
#include "device/embedded_headers.hpp"
#include "support/support.hpp"

namespace fluvia::cross {
namespace {

std::set<std::string> recorded_kernels() {
  std::set<std::string> names;
  for (const auto& module : recorded_modules()) {
    for (const auto& kernel : module.kernels) names.insert(kernel_name(kernel.type));
  }
  return names;
}

TEST(Coverage, SomeTestCompilesEveryKernel) {
  const auto recorded = recorded_kernels();
  int declared = 0;
  for (const auto& header : device::embedded_headers()) {
    for (const std::string& name : declared_kernels(std::string(header.text))) {
      ++declared;
      EXPECT_TRUE(recorded.contains(name)) << header.path << ": no C++ test runs a module with " << name;
    }
  }
  EXPECT_GT(declared, 0);
}

TEST(Coverage, EveryAllowanceNamesAKernel) {
  const auto recorded = recorded_kernels();
  for (const auto& [name, allowance] : read_allowances()) {
    EXPECT_TRUE(recorded.contains(name)) << "tests/cross/allowances.txt names " << name;
  }
}

TEST(Coverage, FindsKernelsInAHeader) {
  EXPECT_EQ(declared_kernels("namespace fluvia::a {\nstruct Plain {\n};\ntemplate <int n>\nstruct Step {\n"
                             "  struct Scratch {};\n  using Launch = Items<>;\n};\n}\n"),
            std::vector<std::string>{"a::Step"});
}

TEST(Coverage, TakesFewModulesAndBothPrecisions) {
  const std::vector<device::ModuleSource> modules = {{"part", {}, "", {{"A"}}},
                                                     {"whole", {}, "", {{"A"}, {"B"}}},
                                                     {"single", {}, "using Scalar = float;", {{"B"}}}};
  const auto chosen = covering(modules);
  ASSERT_EQ(chosen.size(), 2);
  EXPECT_EQ(chosen[0].name, "whole");
  EXPECT_EQ(chosen[1].name, "single");
}

}  // namespace
}  // namespace fluvia::cross
