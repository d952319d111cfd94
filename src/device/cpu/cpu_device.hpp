#pragma once

#include <memory>
#include <optional>
#include <string>

#include "device/device.hpp"

namespace fluvia::device {

/// The host's vector units on `threads` threads; 0 takes all that the process may use. `architecture`
/// is GCC's name for the instruction set, and by default `$FLUVIA_CPU_ARCH`. Without either, a portable
/// module serves if there is one, and the others are compiled for this very processor.
std::unique_ptr<Device> open_cpu_device(int threads, const std::optional<std::string>& architecture = {});

}  // namespace fluvia::device
