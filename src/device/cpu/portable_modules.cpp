#include "device/cpu/portable_modules.hpp"

#include <atomic>
#include <cmath>
#include <vector>

#include "base/site_packages.hpp"
#include "device/cpu/compile_command.hpp"
#include "device/toolchain.hpp"

namespace fluvia::device {
namespace {

struct Level {
  std::string name;  ///< As GCC has it.
  bool runs_here;
};

/// The highest first.
std::vector<Level> instruction_levels() {
#ifdef __x86_64__
  const bool v3 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool v4 = v3 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd");
  return {{"x86-64-v4", v4}, {"x86-64-v3", v3}};
#else
  return {{"generic", true}};
#endif
}

std::atomic<int> fillings = 0;

void make_portable(const KernelCache& cache, const std::string& name, const std::string& text) {
  const KernelCache portable(portable_folder(cache), INFINITY);
  for (const Level& level : instruction_levels()) {
    const auto compile = [&] { return compile_library(compile_command(level.name), name, text); };
    if (portable.find_or_compile(name + "-" + level.name, text, compile).file.empty())
      throw Error(portable.folder().string() +
                  ": the kernels cannot be stored; the disk or the quota is full");
  }
}

}  // namespace

std::filesystem::path portable_folder(const KernelCache& cache) { return cache.folder() / "portable"; }

std::optional<KernelCache::Entry> find_portable_module(const KernelCache& cache, const std::string& name,
                                                       const std::string& text) {
  if (fillings > 0) make_portable(cache, name, text);
  std::vector<std::filesystem::path> folders;
  if (const auto shipped = in_site_packages("fluvia/kernels")) folders.push_back(*shipped);
  if (!cache.folder().empty()) folders.push_back(portable_folder(cache));
  for (const Level& level : instruction_levels()) {
    if (!level.runs_here) continue;
    for (const std::filesystem::path& folder : folders) {
      if (auto found = KernelCache::find_in(folder, name + "-" + level.name, text)) return found;
    }
  }
  return {};
}

PortableFilling::PortableFilling() { ++fillings; }

PortableFilling::~PortableFilling() { --fillings; }

}  // namespace fluvia::device
