#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/kernel_cache.hpp"

namespace fluvia::device {

/// Runs one step of the compilation of `module`. Throws, with the compiler's words, if it fails.
void run_compiler(const std::vector<std::string>& command, const std::string& module);

/// The error for a compiler that refuses a module.
[[noreturn]] void throw_compile_error(const std::string& compiler, const std::string& module,
                                      const std::string& log);

/// The cache's shared library for `text`. `command` is a compiler with its options, and `processor` what
/// else shapes the result.
std::filesystem::path build_library(const KernelCache& cache, std::vector<std::string> command,
                                    const std::string& module, const std::string& text,
                                    const std::string& processor = "");

}  // namespace fluvia::device
