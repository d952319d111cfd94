#pragma once

#include <memory>
#include <vector>

#include "device/buffer.hpp"

namespace fluvia::reservoir {

/// Owns constant arrays, on a device or else on the host, and hands out views of them.
class ArrayStore {
 public:
  explicit ArrayStore(device::Device* device = nullptr) : device_(device) {}

  template <class T>
  View<const T> keep(std::vector<T> values) {
    if (device_ != nullptr) {
      const auto buffer = std::make_shared<const device::Buffer<T>>(*device_, values);
      arrays_.push_back(buffer);
      return buffer->view();
    }
    const auto array = std::make_shared<const std::vector<T>>(std::move(values));
    arrays_.push_back(array);
    return {array->data(), static_cast<int>(array->size())};
  }

 private:
  device::Device* device_;
  std::vector<std::shared_ptr<const void>> arrays_;
};

}  // namespace fluvia::reservoir
