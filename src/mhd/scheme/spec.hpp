#pragma once

#include "device/buffer.hpp"
#include "mhd/input/case.hpp"

namespace fluvia::mhd {

/// The source of the kernels' `Spec`. Constant floors stay out of it, so that cases can share kernels.
std::string kernel_spec(const Case& model, device::Precision precision);

}  // namespace fluvia::mhd
