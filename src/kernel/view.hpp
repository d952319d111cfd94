#pragma once

#include "kernel/config.hpp"

namespace fluvia {

/// A kernel's window on an array in device memory.
template <class T>
struct View {
  using Element = Mutable<T>;

  FLUVIA_GLOBAL T* data;
  int size;

  FLUVIA_FN T& operator[](int index) const {
    check_bounds(index, size);
    return *(T*)(data + index);  // No other cast may change the address space.
  }

  FLUVIA_FN View slice(int first, int count) const {
    check_bounds(first, size - count + 1);
    return {data + first, count};
  }

  FLUVIA_FN operator View<const T>() const { return {data, size}; }
};

/// An array of reals whose precision is chosen at run time; the kernel's `Spec` knows which.
struct RealView {
  FLUVIA_GLOBAL void* data;
  int size;

  template <class Scalar>
  FLUVIA_FN View<Scalar> as() const {
    return {static_cast<FLUVIA_GLOBAL Scalar*>(data), size};
  }
};

/// A real argument in both precisions, so that a single-precision kernel need not touch a double.
class Number {
 public:
  Number() = default;
  FLUVIA_FN Number(double value)
      : bits_(bit_cast<unsigned long>(value)), single_(static_cast<float>(value)) {}

  template <class Scalar>
  FLUVIA_FN Scalar as() const {
    if constexpr (is_same<Scalar, float>) {
      return single_;
    } else {
      return bit_cast<Scalar, unsigned long>(bits_);
    }
  }

 private:
  unsigned long bits_;
  float single_;
};

/// A fixed number of values, in registers, in a team's scratch memory or among a kernel's arguments.
template <class T, int N>
struct Array {
  using Element = T;
  static constexpr int size = N;

  T data[N > 0 ? N : 1];  // NOLINT(bugprone-branch-clone): N may be 1.

  FLUVIA_FN constexpr T& operator[](int index) {
    check_bounds(index, N);
    return data[index];
  }
  FLUVIA_FN constexpr const T& operator[](int index) const {
    check_bounds(index, N);
    return data[index];
  }
};

}  // namespace fluvia
