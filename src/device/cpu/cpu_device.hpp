#pragma once

#include <memory>
#include <string>

#include "device/device.hpp"

namespace fluvia::device {

/// The host's vector units on `threads` threads; 0 takes all that the process may use. `architecture`
/// is the compiler's name for the instruction set, which tests change to reach the narrower packs.
std::unique_ptr<Device> open_cpu_device(int threads, const std::string& architecture = "native");

}  // namespace fluvia::device
