#include "device/host_compiler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/process.hpp"
#include "base/site_packages.hpp"
#include "device/gpu/vendor_library.hpp"

namespace fluvia::device {
namespace {

std::filesystem::path find_compiler() {
  if (const auto chosen = environment("FLUVIA_CXX")) {
    if (const auto path = find_program(*chosen)) return *path;
    throw InputError(
        fmt::format("FLUVIA_CXX names {}, which is not a program; set it to a C++ compiler", *chosen));
  }
  for (const char* name : {"g++", "clang++", "c++"}) {
    if (const auto path = find_program(name)) return *path;
  }
  if (const auto path = in_site_packages("ziglang/zig")) return *path;
  throw InputError(
      "this model needs kernels of its own, and PATH has no C++ compiler; install one (pip install "
      "'fluvia[compiler]', or on Debian apt install g++), set FLUVIA_CXX to its path, or run `fluvia cache "
      "fill` on a machine that has one");
}

}  // namespace

HostCompiler::HostCompiler() : program_(find_compiler()) {}

bool HostCompiler::is_zig() const { return std::filesystem::path(program_).filename() == "zig"; }

std::vector<std::string> HostCompiler::command(const std::vector<std::string>& options) const {
  std::vector<std::string> words = {program_};
  if (is_zig()) {
    // It finds no headers and no libraries on a system without a compiler. Kernels need only the maths.
    words.insert(words.end(), {"cc", "-target", "native-linux-gnu", "-nostdlib", "-g0"});
    words.push_back(locate_library({"libm.so.6"}, "Fluvia needs glibc"));
#ifdef __x86_64__
    words.push_back(locate_library({"libmvec.so.1"}, "Fluvia needs glibc"));
#endif
  }
  words.insert(words.end(), {"-std=c++17", "-fPIC", "-shared", "-fvisibility=hidden", "-w"});
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

std::string HostCompiler::instruction_option(std::string architecture) const {
  if (is_zig()) std::ranges::replace(architecture, '-', '_');
#ifdef __x86_64__
  return "-march=" + architecture;
#else
  return "-mcpu=" + architecture;
#endif
}

}  // namespace fluvia::device
