#pragma once

#include <vector>

#include "device/offer.hpp"

namespace fluvia::device {

/// NVIDIA's cards, through the driver API and NVRTC. Throws, with the remedy, if the back end cannot start.
std::vector<Offer> cuda_offers();

}  // namespace fluvia::device
