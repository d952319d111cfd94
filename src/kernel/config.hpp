#pragma once

// What device code needs in place of the standard library. Every device compiler is set up to treat
// unmarked functions and lambdas as device code, so the marks here only steer inlining and memory.

#define FLUVIA_FN inline

/// For a large function with several callers, where inlining would only cost compile time.
#define FLUVIA_NOINLINE __attribute__((noinline)) inline

/// Marks a pointer to device memory, where a back end has a word for that.
#ifndef FLUVIA_GLOBAL
#define FLUVIA_GLOBAL
#endif

/// Before a loop with a constant count whose index must fold away.
#if defined(__clang__) || defined(__CUDACC_RTC__)
#define FLUVIA_UNROLL _Pragma("unroll")
#else
#define FLUVIA_UNROLL _Pragma("GCC unroll 64")
#endif

/// Before a loop over arrays that, if `condition` holds, no GPU thread has the registers for. The loop then
/// stays one, and the arrays stay in the thread's memory; unrolled, they would be spilled piece by piece.
#ifdef __CUDACC_RTC__
#define FLUVIA_PRAGMA(text) _Pragma(#text)
#define FLUVIA_ROLLED_IF(condition) FLUVIA_PRAGMA(unroll((condition) ? 1 : 128))
#else
#define FLUVIA_ROLLED_IF(condition)
#endif

namespace fluvia {

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <bool condition, class A, class B>
struct ConditionalType {
  using Type = A;
};
template <class A, class B>
struct ConditionalType<false, A, B> {
  using Type = B;
};
template <bool condition, class A, class B>
using Conditional = typename ConditionalType<condition, A, B>::Type;

template <class T>
struct MutableType {
  using Type = T;
};
template <class T>
struct MutableType<const T> {
  using Type = T;
};
template <class T>
using Mutable = typename MutableType<T>::Type;

template <class Real>
struct ScalarType {
  using Type = Real;
};
/// The `float` or `double` inside a number, a pack or a dual number. Write a constant as
/// `ScalarOf<Real>(0.5)`: a bare 0.5 would drag single-precision code into double precision.
template <class Real>
using ScalarOf = typename ScalarType<Mutable<Real>>::Type;

template <class To, class From>
FLUVIA_FN To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  const union {
    From from;
    To to;
  } both{from};
  return both.to;
}

#ifdef FLUVIA_CHECK_BOUNDS
struct OutOfBounds {
  int index;
  int size;
};
#endif

FLUVIA_FN constexpr void check_bounds([[maybe_unused]] int index, [[maybe_unused]] int size) {
#ifdef FLUVIA_CHECK_BOUNDS
  if (index < 0 || index >= size) throw OutOfBounds{index, size};
#endif
}

}  // namespace fluvia
