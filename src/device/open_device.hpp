#pragma once

#include <memory>
#include <string>

#include "device/device.hpp"

namespace fluvia::device {

/// What a case asks of a device.
struct Demand {
  std::size_t bytes = 0;  ///< An estimate of the device memory that the run will hold.
  std::size_t items = 0;  ///< The cells, points or runs that one kernel works on.
  bool double_precision = true;
  std::size_t further_bytes_on_gpu = 0;  ///< What the algorithms of a massively parallel device add.
  std::size_t stack_bytes = 0;           ///< An estimate of the deepest kernel's stack, for one thread.
  std::size_t host_bytes = 0;  ///< What the set-up and the output will take beside the device's memory.
};

/// Opens the device that `--device` names. Throws InputError if it cannot be had or cannot serve the case.
/// The description of a device that `auto` chose says why. `turn` is the process's number among those of its
/// machine, which take the GPUs in turn unless `name` has a number.
std::unique_ptr<Device> open_device(const std::string& name, int threads = 0, const Demand& demand = {},
                                    int turn = 0);

/// A table of every device, with the reason and the remedy for each that cannot be used.
std::string describe_devices();

}  // namespace fluvia::device
