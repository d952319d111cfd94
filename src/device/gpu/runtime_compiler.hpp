#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/gpu/vendor_library.hpp"
#include "device/kernel_cache.hpp"
#include "device/module_source.hpp"

namespace fluvia::device {

/// NVRTC or hipRTC, whose functions differ only in their prefix. Neither needs a GPU.
class RuntimeCompiler : public VendorLibrary {
 public:
  /// What to make of a module: `outputs` are the library's names for them, such as "CUBIN", "PTX",
  /// "Code" or "ProgramLog".
  struct Recipe {
    std::vector<std::string> options;
    std::vector<std::string> outputs;
  };

  RuntimeCompiler(const std::filesystem::path& file, std::string prefix);

  /// The outputs, one after another, from the kernel cache if it has them.
  std::string compile(const ModuleSource& source, const Recipe& recipe) const;

 private:
  std::string describe(int status) const override;
  std::string output(void* program, const std::string& name) const;

  std::string prefix_;
  std::string identity_;
  KernelCache cache_;
};

}  // namespace fluvia::device
