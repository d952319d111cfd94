#pragma once

#include <memory>
#include <string>
#include <vector>

#include "device/gpu/runtime_compiler.hpp"

namespace fluvia::device {

/// AMD's run-time compiler.
class Hiprtc : public RuntimeCompiler {
 public:
  /// Throws InputError, with the remedy, if it is not installed.
  static std::shared_ptr<const Hiprtc> find();

  explicit Hiprtc(const std::filesystem::path& file) : RuntimeCompiler(file, "hiprtc") {}

  /// `architecture` is such as "gfx90a", with or without features.
  static Recipe recipe(const std::string& architecture) {
    return {{"-std=c++17", "-O3", "-w", "-gline-tables-only", "--offload-arch=" + architecture}, {"Code"}};
  }
};

/// The places where a library of ROCm, such as "libhiprtc", may be.
std::vector<std::string> rocm_candidates(const std::string& library);

inline constexpr const char* rocm_remedy = "install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm";

}  // namespace fluvia::device
