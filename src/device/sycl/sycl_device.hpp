#pragma once

#include <vector>

#include "device/offer.hpp"

namespace fluvia::device {

/// The devices that the SYCL compiler's runtime sees. Throws, with the remedy, if the back end cannot start.
std::vector<Offer> sycl_offers();

}  // namespace fluvia::device
