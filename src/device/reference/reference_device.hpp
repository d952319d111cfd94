#pragma once

#include <memory>

#include "device/device.hpp"

namespace fluvia::device {

/// A slow device that finds mistakes: scalar code with debug information, checked bounds, NaN in new
/// memory and items in a scrambled order. It takes the algorithms that a GPU takes.
std::unique_ptr<Device> open_reference_device();

}  // namespace fluvia::device
