#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "device/gpu/runtime_compiler.hpp"

namespace fluvia::device {

/// NVIDIA's run-time compiler. A capability is 10 times a card's major number plus its minor: 90 for sm_90.
class Nvrtc : public RuntimeCompiler {
 public:
  /// The newest NVRTC that serves a card and its driver, whose version is 1000 times major plus 10 times
  /// minor. Throws InputError, with the remedy, if there is none.
  static std::shared_ptr<const Nvrtc> find(int capability, int driver_version);

  explicit Nvrtc(const std::filesystem::path& file);

  /// What it makes machine code for, in ascending order.
  const std::vector<int>& capabilities() const { return capabilities_; }

  /// Machine code or, for a card that is newer than the compiler, PTX for the driver to finish.
  Recipe recipe(int capability) const;

 private:
  std::optional<SharedLibrary> builtins_;
  int version_ = 0;
  std::vector<int> capabilities_;
};

}  // namespace fluvia::device
