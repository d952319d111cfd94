#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/kernel_cache.hpp"
#include "device/shared_library.hpp"

namespace fluvia::device {

/// Runs one step of the compilation of `module`. Throws, with the compiler's words, if it fails.
void run_compiler(const std::vector<std::string>& command, const std::string& module,
                  const std::vector<std::string>& variables = {});

/// The error for a compiler that refuses a module.
[[noreturn]] void throw_compile_error(const std::string& compiler, const std::string& module,
                                      const std::string& log);

/// The bytes of the shared library that `command`, a compiler with its options, makes of `text`.
std::string compile_library(std::vector<std::string> command, const std::string& module,
                            const std::string& text);

/// `flags` are those of `SharedLibrary`.
SharedLibrary load_entry(const KernelCache::Entry& entry, int flags = 0);

/// The shared library for `text`, from the cache or else compiled. `command` is a compiler with its options,
/// and `processor` what else shapes the result. `flags` are those of `SharedLibrary`.
SharedLibrary load_library(const KernelCache& cache, const std::vector<std::string>& command,
                           const std::string& module, const std::string& text, const std::string& processor,
                           int flags = 0);

}  // namespace fluvia::device
