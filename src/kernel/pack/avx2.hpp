#pragma once

#include "kernel/pack/vector.hpp"

// Masked memory access with AVX2, for lanes of 4 or 8 bytes, without a branch that the compiler can see: it
// would copy each along every path of a large kernel, and take minutes. Built-in functions stand in for
// <immintrin.h>, which takes longer to read than a small module takes to compile.

namespace fluvia::pack::avx2 {

template <class T, int W>
inline constexpr bool serves = (sizeof(T) == 4 && (W == 4 || W == 8)) || (sizeof(T) == 8 && W == 4);

/// The type in which the instructions move lanes of `T`.
template <class T>
using Carrier = Conditional<sizeof(T) == 8, double, float>;

template <class Mask>
FLUVIA_FN int byte_signs(Mask mask) {
  if constexpr (sizeof(Mask) == 32) {
    return __builtin_ia32_pmovmskb256(reinterpret_cast<Vector<char, 32>>(mask));
  } else {
    return __builtin_ia32_pmovmskb128(reinterpret_cast<Vector<char, 16>>(mask));
  }
}

template <class T, int W, class Mask>
FLUVIA_FN Vector<T, W> load(Mask mask, const T* from) {
  using V = Vector<T, W>;
  const auto* source = reinterpret_cast<const Vector<Carrier<T>, W>*>(from);
  if constexpr (sizeof(T) == 8) {
    return reinterpret_cast<V>(
        __builtin_ia32_maskloadpd256(source, reinterpret_cast<Vector<long long, 4>>(mask)));
  } else if constexpr (W == 8) {
    return reinterpret_cast<V>(__builtin_ia32_maskloadps256(source, mask));
  } else {
    return reinterpret_cast<V>(__builtin_ia32_maskloadps(source, mask));
  }
}

/// A masked store takes ten times as long as a plain one on AMD's processors, so it is kept for partial
/// packs.
template <class T, int W, class Mask>
FLUVIA_FN void store(Mask mask, T* to, Vector<T, W> value) {  // NOLINT(readability-non-const-parameter)
  __asm__ volatile(
      "test %3, %3\n jnz 1f\n vmovups %1, %0\n 2:\n"
      ".subsection 1\n 1: vmaskmovps %1, %2, %0\n jmp 2b\n .previous"
      : "+m"(*reinterpret_cast<T(*)[W]>(to))
      : "x"(value), "x"(mask), "r"(byte_signs(~mask))
      : "cc");
}

template <class T, class Mask>
FLUVIA_FN Vector<T, 8> gather(Mask mask, const T* from, Vector<int, 8> index) {
  using Carried = Vector<float, 8>;
  const auto* source = reinterpret_cast<const float*>(from);
#ifdef __clang__
  return Vector<T, 8>(__builtin_ia32_gatherd_ps256(Carried{}, source, index, Carried(mask), 4));
#else
  return Vector<T, 8>(__builtin_ia32_gathersiv8sf(Carried{}, source, index, Carried(mask), 4));
#endif
}

}  // namespace fluvia::pack::avx2
