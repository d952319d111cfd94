#pragma once

#include "kernel/config.hpp"

namespace fluvia::pack {

#if defined(__AVX512F__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define FLUVIA_AVX512
inline constexpr int register_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int register_bytes = 32;
#else
inline constexpr int register_bytes = 16;
#endif

/// Compilers handle packs that are wider than a register badly, so a pack fills exactly one.
template <class Scalar>
inline constexpr int native_width = register_bytes / sizeof(Scalar);

template <class T, int W>
struct VectorType {
  typedef T Type __attribute__((vector_size(sizeof(T) * W)));
};
template <class T, int W>
using Vector = typename VectorType<T, W>::Type;

/// Changes the type of each lane. Left alone, g++ 12 would widen each half by itself, and then join them.
template <class To, class From, int W>
FLUVIA_FN Vector<To, W> convert_lanes(Vector<From, W> x) {
  using Result = Vector<To, W>;
  [[maybe_unused]] constexpr bool widens = sizeof(From) == 4 && sizeof(To) == 8;
#if defined(FLUVIA_AVX512) && !defined(__clang__)
  constexpr int rounding_as_set = 4;
  if constexpr (widens && is_same<From, float>)
    return __builtin_ia32_cvtps2pd512_mask(x, Result{}, -1, rounding_as_set);
  if constexpr (widens && is_same<From, int> && is_same<To, double>)
    return __builtin_ia32_cvtdq2pd512_mask(x, Result{}, -1);
  if constexpr (widens && is_same<To, long>)
    return Result(__builtin_ia32_pmovsxdq512_mask(x, Vector<long long, W>{}, -1));
#elif defined(__AVX2__) && !defined(__clang__)
  if constexpr (widens && is_same<From, float>) return __builtin_ia32_cvtps2pd256(x);
  if constexpr (widens && is_same<From, int> && is_same<To, double>) return __builtin_ia32_cvtdq2pd256(x);
  if constexpr (widens && is_same<To, long>) return Result(__builtin_ia32_pmovsxdq256(x));
#endif
  return __builtin_convertvector(x, Result);
}

enum class Comparison { equal, unequal, less, less_equal };

}  // namespace fluvia::pack
