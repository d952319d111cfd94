#pragma once

#include <optional>

#include "device/buffer.hpp"
#include "fluvia/error.hpp"
#include "fluvia/run.hpp"

namespace fluvia::run {

/// That of `--precision`, if it is given.
inline std::optional<device::Precision> precision_of(const RunOptions& options) {
  if (!options.precision) return std::nullopt;
  if (*options.precision == "double") return device::Precision::double_;
  if (*options.precision == "single") return device::Precision::single;
  throw InputError("--precision " + *options.precision + ": give double or single");
}

}  // namespace fluvia::run
