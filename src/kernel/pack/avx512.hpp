#pragma once

#include "kernel/pack/vector.hpp"

#ifdef FLUVIA_AVX512
#include <immintrin.h>

// Masks and masked memory access on AVX-512, where a mask is a register of bits. Packs hold `int`,
// `float` or `double`; a pack of doubles has 8 lanes, the others 8 or 16.

namespace fluvia::pack {

template <int W>
using Bits = Conditional<W == 8, __mmask8, __mmask16>;

template <int W>
FLUVIA_FN Bits<W> first_lanes(int count) {
  return (1U << count) - 1;
}

template <int W>
FLUVIA_FN bool any_set(Bits<W> bits) {
  return bits != 0;
}

template <int W>
FLUVIA_FN bool is_set(Bits<W> bits, int lane) {
  return (bits >> lane) & 1;
}

/// The microcode that closes the Downfall leak makes a gather take 16 ns on these, and 8 separate loads 5.
#if defined(__skylake_avx512__) || defined(__cascadelake__) || defined(__cooperlake__) || \
    defined(__icelake_client__) || defined(__icelake_server__) || defined(__tigerlake__)
inline constexpr bool slow_gather = true;
#else
inline constexpr bool slow_gather = false;
#endif

template <class T, int W>
struct Operations {
  static_assert(sizeof(T) * W == 64 || (sizeof(T) == 4 && W == 8), "no such pack");
  using V = Vector<T, W>;
  using Index = Vector<int, W>;
  static constexpr bool wide = sizeof(T) == 8;

  template <Comparison how>
  FLUVIA_FN static Bits<W> compare(V a, V b) {
    constexpr int codes[] = {0, 4, 1, 2};  // The same for reals and integers.
    constexpr int code = codes[static_cast<int>(how)];
    if constexpr (wide) return _mm512_cmp_pd_mask(a, b, code);
    if constexpr (is_same<T, float> && W == 16) return _mm512_cmp_ps_mask(a, b, code);
    if constexpr (is_same<T, float> && W == 8) return _mm256_cmp_ps_mask(a, b, code);
    if constexpr (is_same<T, int> && W == 16) return _mm512_cmp_epi32_mask(__m512i(a), __m512i(b), code);
    if constexpr (is_same<T, int> && W == 8) return _mm256_cmp_epi32_mask(__m256i(a), __m256i(b), code);
  }

  FLUVIA_FN static V blend(Bits<W> bits, V a, V b) {
    if constexpr (wide) return _mm512_mask_blend_pd(bits, b, a);
    if constexpr (W == 16) return V(_mm512_mask_blend_ps(bits, __m512(b), __m512(a)));
    if constexpr (!wide && W == 8) return V(_mm256_mask_blend_ps(bits, __m256(b), __m256(a)));
  }

  FLUVIA_FN static V load(Bits<W> bits, const T* from) {
    if constexpr (wide) return _mm512_maskz_loadu_pd(bits, from);
    if constexpr (W == 16) return V(_mm512_maskz_loadu_ps(bits, from));
    if constexpr (!wide && W == 8) return V(_mm256_maskz_loadu_ps(bits, from));
  }

  FLUVIA_FN static void store(Bits<W> bits, T* to, V value) {
    if constexpr (wide) _mm512_mask_storeu_pd(to, bits, value);
    if constexpr (W == 16) _mm512_mask_storeu_ps(to, bits, __m512(value));
    if constexpr (!wide && W == 8) _mm256_mask_storeu_ps(to, bits, __m256(value));
  }

  FLUVIA_FN static V gather(Bits<W> bits, const T* from, Index index) {
    if constexpr (slow_gather && W == 8) return load_each(bits, from, index);
    if constexpr (wide) return _mm512_mask_i32gather_pd(V{}, bits, __m256i(index), from, 8);
    if constexpr (W == 16) return V(_mm512_mask_i32gather_ps(__m512{}, bits, __m512i(index), from, 4));
    if constexpr (!wide && W == 8)
      return V(_mm256_mmask_i32gather_ps(__m256{}, bits, __m256i(index), from, 4));
  }

  /// Idle lanes read the first value, or a spare one where all are idle, since the array may then be empty.
  FLUVIA_FN static V load_each(Bits<W> bits, const T* from, Index index) {
    static constexpr T spare{};
    const T* source = bits != 0 ? from : &spare;
    const Index safe = Operations<int, W>::blend(bits, index, Index{});
    V result;
    FLUVIA_UNROLL
    for (int l = 0; l < W; ++l) result[l] = source[unsigned(safe[l])];
    return blend(bits, result, V{});
  }

  FLUVIA_FN static void scatter(Bits<W> bits, T* to, Index index, V value) {
    if constexpr (wide) _mm512_mask_i32scatter_pd(to, bits, __m256i(index), value, 8);
    if constexpr (W == 16) _mm512_mask_i32scatter_ps(to, bits, __m512i(index), __m512(value), 4);
    if constexpr (!wide && W == 8) _mm256_mask_i32scatter_ps(to, bits, __m256i(index), __m256(value), 4);
  }
};

FLUVIA_FN void gather_pairs(const double* from, Vector<int, 8> index, Vector<double, 8>& first,
                            Vector<double, 8>& second) {
  const auto every_other = [&](int l) {
    const auto pair = [&](int k) { return _mm_loadu_pd(from + unsigned(index[l + 2 * k])); };
    const __m512d low = _mm512_insertf64x2(_mm512_castpd128_pd512(pair(0)), pair(1), 1);
    return _mm512_insertf64x2(_mm512_insertf64x2(low, pair(2), 2), pair(3), 3);
  };
  const __m512d even = every_other(0);
  const __m512d odd = every_other(1);
  first = _mm512_unpacklo_pd(even, odd);
  second = _mm512_unpackhi_pd(even, odd);
}

}  // namespace fluvia::pack

#endif
