#pragma once

#include <string>
#include <vector>

namespace fluvia::device {

/// The C++ compiler of the host's kernels.
class HostCompiler {
 public:
  /// `$FLUVIA_CXX`, the system's, or else that of the Python package ziglang. Throws InputError, with the
  /// remedy, if there is none.
  HostCompiler();

  /// The command that makes a shared library, without its files.
  std::vector<std::string> command(const std::vector<std::string>& options) const;

  /// The option that chooses the instructions, by GCC's name for them, such as "native" or "x86-64-v3".
  std::string instruction_option(std::string architecture) const;

 private:
  bool is_zig() const;

  std::string program_;
};

}  // namespace fluvia::device
