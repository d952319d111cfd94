#include "device/buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "fluvia/error.hpp"

namespace fluvia::device {

Memory::Memory(Device& device, std::size_t count, std::size_t element_bytes)
    : device_(&device), size_(static_cast<int>(count)), element_bytes_(element_bytes) {
  constexpr std::size_t limit = std::numeric_limits<int>::max();
  if (count > limit) {
    throw Error(
        fmt::format("the case needs an array of {} values; one device takes at most {}", count, limit));
  }
  if (count > 0) address_ = device.allocate(bytes());
}

Memory& Memory::operator=(Memory&& other) noexcept {
  std::swap(device_, other.device_);
  std::swap(address_, other.address_);
  std::swap(size_, other.size_);
  std::swap(element_bytes_, other.element_bytes_);
  return *this;
}

Memory::~Memory() {
  if (address_ != nullptr) device_->release(address_, bytes());
}

void Memory::zero() {
  if (!empty()) device_->zero(address_, bytes());
}

void Memory::copy_from(const Memory& other) {
  if (other.bytes() != bytes())
    throw Error(fmt::format("a copy of {} bytes into {}", other.bytes(), bytes()));
  if (!empty()) device_->copy(address_, other.address_, bytes());
}

void Memory::write(const void* from, std::size_t first, std::size_t count) {
  if (count > 0) device_->upload(checked_address(first, count), from, count * element_bytes_);
}

void Memory::read(void* to, std::size_t first, std::size_t count) const {
  if (count > 0) device_->download(to, checked_address(first, count), count * element_bytes_);
}

void* Memory::checked_address(std::size_t first, std::size_t count) const {
  if (first + count > static_cast<std::size_t>(size_)) {
    throw Error(fmt::format("a transfer of {} values from {} on, in an array of {}", count, first, size_));
  }
  return static_cast<std::byte*>(address_) + first * element_bytes_;
}

void RealBuffer::upload(std::span<const double> values, std::size_t first) {
  if (element_bytes() == sizeof(double)) return write(values.data(), first, values.size());
  const std::vector<float> singles(values.begin(), values.end());
  write(singles.data(), first, singles.size());
}

void RealBuffer::download(std::span<double> values, std::size_t first) const {
  if (element_bytes() == sizeof(double)) return read(values.data(), first, values.size());
  std::vector<float> singles(values.size());
  read(singles.data(), first, singles.size());
  std::copy(singles.begin(), singles.end(), values.begin());
}

std::vector<double> RealBuffer::download() const {
  std::vector<double> values(size());
  download(values);
  return values;
}

double RealBuffer::get(std::size_t index) const {
  double value = 0;
  download({&value, 1}, index);
  return value;
}

}  // namespace fluvia::device
