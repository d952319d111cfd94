#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/kernel_cache.hpp"
#include "device/module_source.hpp"

namespace fluvia::device {

/// What an OpenCL driver takes.
enum class Intermediate {
  spirv,
  spir,             ///< LLVM bitcode, for drivers with `cl_khr_spir`.
  spir_for_checks,  ///< The same with line numbers and without generic pointers, for Oclgrind.
};

/// clang, and the LLVM tool of the same release that the format needs.
class SpirCompiler {
 public:
  /// Throws InputError, with the remedy, if the tools are not installed.
  explicit SpirCompiler(Intermediate format);

  Intermediate format() const { return format_; }
  std::string compile(const ModuleSource& source) const;

 private:
  std::vector<std::vector<std::string>> steps(const std::filesystem::path& folder) const;

  Intermediate format_;
  std::string clang_;
  std::string last_tool_;
  KernelCache cache_;
};

}  // namespace fluvia::device
