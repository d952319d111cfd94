#pragma once

#include <vector>

#include "device/offer.hpp"

namespace fluvia::device {

/// AMD's cards, through the HIP runtime and hipRTC. Throws, with the remedy, if the back end cannot start.
std::vector<Offer> hip_offers();

}  // namespace fluvia::device
