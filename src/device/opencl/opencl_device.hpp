#pragma once

#include <vector>

#include "device/offer.hpp"

namespace fluvia::device {

/// The devices of every OpenCL platform. Throws, with the remedy, if the back end cannot start.
std::vector<Offer> opencl_offers();

}  // namespace fluvia::device
