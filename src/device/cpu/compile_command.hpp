#pragma once

#include <string>
#include <vector>

#include "device/host_compiler.hpp"

namespace fluvia::device {

/// How the `cpu` device compiles a module. `architecture` is GCC's name for the instruction set.
inline std::vector<std::string> compile_command(const std::string& architecture) {
  const HostCompiler compiler;
  std::vector<std::string> options = {"-O3",
                                      "-fno-math-errno",
                                      "-fno-trapping-math",
                                      "-ffp-contract=fast",
                                      "-fopenmp-simd",
                                      "-fno-exceptions",
                                      compiler.instruction_option(architecture)};
#ifdef __x86_64__
  options.emplace_back("-mprefer-vector-width=512");
#endif
#ifdef __GLIBC__
  options.emplace_back("-DFLUVIA_GLIBC");
#endif
  return compiler.command(options);
}

}  // namespace fluvia::device
