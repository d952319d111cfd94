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

enum class Comparison { equal, unequal, less, less_equal };

}  // namespace fluvia::pack
