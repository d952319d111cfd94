#include "device/open_device.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "device/cpu/cpu_device.hpp"
#include "device/reference/reference_device.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {

std::unique_ptr<Device> open_device(const std::string& name, int threads, const Demand& demand) {
  std::unique_ptr<Device> device;
  if (name == "cpu" || name == "auto") device = open_cpu_device(threads);
  if (name == "reference") device = open_reference_device();
  if (!device) {
    throw InputError(
        fmt::format("unknown device \"{}\"{}", name, suggestion(name, {"auto", "cpu", "reference"})));
  }
  if (demand.bytes > device->traits().memory_bytes) {
    throw InputError(fmt::format("the case needs {} of memory, and device {} has {}",
                                 format_bytes(demand.bytes), device->traits().name,
                                 format_bytes(device->traits().memory_bytes)));
  }
  return device;
}

}  // namespace fluvia::device
