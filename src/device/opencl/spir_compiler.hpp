#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/kernel_cache.hpp"
#include "device/module_source.hpp"

namespace fluvia::device {

/// A kernel's arguments travel as this many words of 8 bytes.
inline std::size_t word_count(const KernelSource& kernel) { return (kernel.bytes + 7) / 8; }

/// Whether they fit, with the count and one address, in the bytes that the device allows for parameters. If
/// not, they are put in its memory, and the entry point takes their address.
inline bool goes_by_value(const KernelSource& kernel, std::size_t parameter_bytes) {
  return 8 * (word_count(kernel) + 2) <= parameter_bytes;
}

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
  std::string compile(const ModuleSource& source, std::size_t parameter_bytes) const;

 private:
  std::vector<std::vector<std::string>> steps(const std::filesystem::path& folder) const;

  Intermediate format_;
  std::string clang_;
  std::string last_tool_;
  KernelCache cache_;
};

}  // namespace fluvia::device
