#pragma once

#include <functional>
#include <memory>
#include <string>

#include "device/device.hpp"

namespace fluvia::device {

/// A device that a back end has found and not opened.
struct Offer {
  Traits traits;
  bool gpu = false;
  std::string obstacle;  ///< Why it cannot be used, and the remedy. Empty if it can.
  std::function<std::unique_ptr<Device>()> open;
};

}  // namespace fluvia::device
