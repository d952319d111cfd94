#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "device/buffer.hpp"

namespace fluvia::comm {

/// A place in this rank's arrays that copies an item of rank `owner`, which may be this rank.
struct Ghost {
  int place;
  int owner;
  long long item;  ///< Any number by which the owner knows it.
};

/// Planes of a device array whose values have 4 or 8 bytes: place p of plane k is at `first + k stride + p`.
struct Planes {
  /// A `stride` of 0 cuts the whole array into `count` planes.
  Planes(const device::Memory& array, int count_ = 1, int stride_ = 0, int first_ = 0)
      : Planes({array.address(), array.size()}, static_cast<int>(array.element_bytes()), count_, stride_,
               first_) {}

  template <class T>
  Planes(View<T> array, int count_ = 1, int stride_ = 0, int first_ = 0)
      : Planes({array.data, array.size}, sizeof(T), count_, stride_, first_) {}

  Planes(RealView array, int bytes, int count_, int stride_, int first_)
      : values(array),
        value_bytes(bytes),
        count(count_),
        stride(stride_ > 0 || count_ == 0 ? stride_ : array.size / count_),
        first(first_) {}

  RealView values;
  int value_bytes;
  int count;
  int stride;
  int first;
};

/// Fills ghosts from their owners, with one message to each neighbour. The values are packed on the device,
/// and MPI takes them from there if it can. Ranks must start their exchanges in the same order, with the
/// same kinds and numbers of planes.
class Halo {
 public:
  /// Exchanges nothing.
  Halo();
  /// All ranks call this together. `place_of` finds this rank's own items, and is not kept.
  Halo(const Communicator& ranks, device::Device& device, std::span<const Ghost> ghosts,
       const std::function<int(long long item)>& place_of);
  Halo(Halo&&) noexcept;
  Halo& operator=(Halo&&) noexcept;
  ~Halo();

  /// Sends the values as they are after the work queued so far. Until `finish`, work that reads none of
  /// these ghosts may be queued, and runs while the messages travel.
  void start(std::span<const Planes> arrays);
  void start(std::initializer_list<Planes> arrays) { start(std::span(arrays.begin(), arrays.size())); }
  /// Does nothing unless an exchange has been started.
  void finish();

  void exchange(std::span<const Planes> arrays) { start(arrays), finish(); }
  void exchange(std::initializer_list<Planes> arrays) { start(arrays), finish(); }

 private:
  class Links;
  std::unique_ptr<Links> links_;  ///< Null on a rank without neighbours.
};

}  // namespace fluvia::comm
