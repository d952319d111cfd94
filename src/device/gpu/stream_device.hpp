#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "device/gpu/runtime_compiler.hpp"
#include "device/gpu/stream_driver.hpp"
#include "device/offer.hpp"

namespace fluvia::device {

/// What sets one CUDA or HIP card apart.
struct Card {
  std::string architecture;
  std::shared_ptr<const RuntimeCompiler> compiler;
  RuntimeCompiler::Recipe recipe;
  /// Takes hold of the card. The result makes it the calling thread's card, and lets go when destroyed.
  std::function<std::function<void()>()> acquire;
  int scratch_bytes = 0;
  int resident_threads = 0;
};

/// Starts the driver and offers its cards as `family:N`. `examine` gets the driver's number for a card,
/// and throws if that card cannot be used.
std::vector<Offer> stream_offers(const std::string& family, const std::shared_ptr<const StreamDriver>& driver,
                                 const std::function<Card(int)>& examine);

}  // namespace fluvia::device
