#pragma once

#include <string>

#include "device/buffer.hpp"

namespace fluvia::flood {

/// Makes arrays in a run's precision on its device.
struct Reals {
  device::Device& device;
  device::Precision precision;

  device::RealBuffer operator()(const std::vector<double>& values) const {
    return {device, precision, values};
  }

  device::RealBuffer zeros(std::size_t count) const {
    device::RealBuffer buffer(device, precision, count);
    buffer.zero();
    return buffer;
  }
};

/// One of the planes of `size` values that an array holds.
inline RealView plane(const device::RealBuffer& buffer, int index, int size) {
  return {static_cast<char*>(buffer.address()) + buffer.element_bytes() * index * size, size};
}

}  // namespace fluvia::flood
