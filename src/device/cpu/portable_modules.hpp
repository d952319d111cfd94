#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "device/kernel_cache.hpp"

// A portable module is compiled ahead, for a level of the instruction set and not for one processor. Its
// source alone identifies it, so it runs where there is no compiler. The Python package ships some, and
// `fluvia cache fill` makes more.

namespace fluvia::device {

/// The part of a cache that holds them. The cache's limit does not apply there.
std::filesystem::path portable_folder(const KernelCache& cache);

/// That for the highest level that this processor has, from the cache or the Python package.
std::optional<KernelCache::Entry> find_portable_module(const KernelCache& cache, const std::string& name,
                                                       const std::string& text);

/// While it lives, each module that a `cpu` device loads is first made portable, for every level.
class PortableFilling {
 public:
  PortableFilling();
  PortableFilling(const PortableFilling&) = delete;
  PortableFilling& operator=(const PortableFilling&) = delete;
  ~PortableFilling();
};

}  // namespace fluvia::device
