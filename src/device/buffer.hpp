#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "device/device.hpp"
#include "kernel/view.hpp"

namespace fluvia::device {

/// Owned bytes on a device. They start undefined: NaN on the reference device.
class Memory {
 public:
  Memory() = default;
  Memory(Device& device, std::size_t count, std::size_t element_bytes);
  Memory(Memory&& other) noexcept { *this = std::move(other); }
  Memory& operator=(Memory&& other) noexcept;
  ~Memory();

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::size_t element_bytes() const { return element_bytes_; }
  std::size_t bytes() const { return size_ * element_bytes_; }
  void* address() const { return address_; }

  void zero();
  void copy_from(const Memory& other);
  /// Transfers `count` elements, from element `first` of this memory on.
  void write(const void* from, std::size_t first, std::size_t count);
  void read(void* to, std::size_t first, std::size_t count) const;

 private:
  void* checked_address(std::size_t first, std::size_t count) const;

  Device* device_ = nullptr;
  void* address_ = nullptr;
  int size_ = 0;
  std::size_t element_bytes_ = 0;
};

/// An array on a device. It converts to the `View` that kernels take.
template <class T>
class Buffer : public Memory {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(Device& device, std::size_t count) : Memory(device, count, sizeof(T)) {}
  Buffer(Device& device, const std::vector<T>& values) : Buffer(device, values.size()) { upload(values); }

  static Buffer zeros(Device& device, std::size_t count) {
    Buffer buffer(device, count);
    buffer.zero();
    return buffer;
  }

  View<T> view() { return {static_cast<T*>(address()), size()}; }
  View<const T> view() const { return {static_cast<const T*>(address()), size()}; }
  operator View<T>() { return view(); }
  operator View<const T>() const { return view(); }

  void upload(std::span<const T> values, std::size_t first = 0) {
    write(values.data(), first, values.size());
  }
  void download(std::span<T> values, std::size_t first = 0) const {
    read(values.data(), first, values.size());
  }

  std::vector<T> download() const {
    std::vector<T> values(size());
    download(values);
    return values;
  }

  /// Downloads one element.
  T get(std::size_t index) const {
    T value;
    read(&value, index, 1);
    return value;
  }
};

enum class Precision { single, double_ };

/// The C++ type of a precision, for a `Spec`.
inline const char* scalar_name(Precision precision) {
  return precision == Precision::single ? "float" : "double";
}

/// An array of reals whose precision is chosen at run time. The host always sees doubles.
class RealBuffer : public Memory {
 public:
  RealBuffer() = default;
  RealBuffer(Device& device, Precision precision, std::size_t count)
      : Memory(device, count, precision == Precision::single ? sizeof(float) : sizeof(double)) {}
  RealBuffer(Device& device, Precision precision, const std::vector<double>& values)
      : RealBuffer(device, precision, values.size()) {
    upload(values);
  }

  operator RealView() const { return {address(), size()}; }

  void upload(std::span<const double> values, std::size_t first = 0);
  void download(std::span<double> values, std::size_t first = 0) const;
  std::vector<double> download() const;
  double get(std::size_t index) const;
};

}  // namespace fluvia::device
