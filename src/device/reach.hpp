#pragma once

#include "device/device.hpp"

namespace fluvia::device {

/// Whether the MPI library in this process can send from the device's memory and receive into it.
/// `FLUVIA_GPU_MPI=0` or `1` answers for a library that does not say.
bool reached_by_mpi(const Device& device);

}  // namespace fluvia::device
