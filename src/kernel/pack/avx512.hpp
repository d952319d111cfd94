#pragma once

#include "kernel/pack/vector.hpp"

#ifdef FLUVIA_AVX512

// Masks and masked memory access on AVX-512, where a mask is a register of bits. Packs hold `int`,
// `float` or `double`; a pack of doubles has 8 lanes, the others 8 or 16. Built-in functions stand in for
// <immintrin.h>, which takes longer to read than a small module takes to compile.

#ifdef __clang__
#define FLUVIA_BLEND(kind, bits, a, b) __builtin_ia32_select##kind(bits, a, b)
#else
#define FLUVIA_BLEND(kind, bits, a, b) __builtin_ia32_blendm##kind##_mask(b, a, bits)
#endif

namespace fluvia::pack {

template <int W>
using Bits = Conditional<W == 8, unsigned char, unsigned short>;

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
  /// The type in which the instructions move lanes of `T`.
  using Carrier = Conditional<wide, double, float>;
  using Carried = Vector<Carrier, W>;

  template <Comparison how>
  FLUVIA_FN static Bits<W> compare(V a, V b) {
    constexpr int codes[] = {0, 4, 1, 2};  // The same for reals and integers.
    constexpr int code = codes[static_cast<int>(how)];
    constexpr int as_set = 4;  // The mode of rounding.
    constexpr Bits<W> all = (1U << W) - 1;
    if constexpr (wide) return __builtin_ia32_cmppd512_mask(a, b, code, all, as_set);
    if constexpr (is_same<T, float> && W == 16) return __builtin_ia32_cmpps512_mask(a, b, code, all, as_set);
    if constexpr (is_same<T, float> && W == 8) return __builtin_ia32_cmpps256_mask(a, b, code, all);
    if constexpr (is_same<T, int> && W == 16) return __builtin_ia32_cmpd512_mask(a, b, code, all);
    if constexpr (is_same<T, int> && W == 8) return __builtin_ia32_cmpd256_mask(a, b, code, all);
  }

  FLUVIA_FN static V blend(Bits<W> bits, V a, V b) {
    if constexpr (wide) return FLUVIA_BLEND(pd_512, bits, a, b);
    if constexpr (W == 16) return V(FLUVIA_BLEND(ps_512, bits, Carried(a), Carried(b)));
    if constexpr (!wide && W == 8) return V(FLUVIA_BLEND(ps_256, bits, Carried(a), Carried(b)));
  }

  FLUVIA_FN static V load(Bits<W> bits, const T* from) {
    const auto* source = reinterpret_cast<const Pointee*>(from);
    if constexpr (wide) return __builtin_ia32_loadupd512_mask(source, V{}, bits);
    if constexpr (W == 16) return V(__builtin_ia32_loadups512_mask(source, Carried{}, bits));
    if constexpr (!wide && W == 8) return V(__builtin_ia32_loadups256_mask(source, Carried{}, bits));
  }

  FLUVIA_FN static void store(Bits<W> bits, T* to, V value) {
    auto* target = reinterpret_cast<Pointee*>(to);
    if constexpr (wide) __builtin_ia32_storeupd512_mask(target, value, bits);
    if constexpr (W == 16) __builtin_ia32_storeups512_mask(target, Carried(value), bits);
    if constexpr (!wide && W == 8) __builtin_ia32_storeups256_mask(target, Carried(value), bits);
  }

  FLUVIA_FN static V gather(Bits<W> bits, const T* from, Index index) {
    if constexpr (slow_gather && W == 8) return load_each(bits, from, index);
    if constexpr (wide) return __builtin_ia32_gathersiv8df(V{}, from, index, bits, 8);
    if constexpr (W == 16) return V(__builtin_ia32_gathersiv16sf(Carried{}, from, index, bits, 4));
    if constexpr (!wide && W == 8) return V(__builtin_ia32_gather3siv8sf(Carried{}, from, index, bits, 4));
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
    if constexpr (wide) __builtin_ia32_scattersiv8df(to, bits, index, value, 8);
    if constexpr (W == 16) __builtin_ia32_scattersiv16sf(to, bits, index, Carried(value), 4);
    if constexpr (!wide && W == 8) __builtin_ia32_scattersiv8sf(to, bits, index, Carried(value), 4);
  }

 private:
#ifdef __clang__
  using Pointee = Conditional<!wide && W == 8, Carried, Carrier>;
#else
  using Pointee = Carrier;
#endif
};

FLUVIA_FN void gather_pairs(const double* from, Vector<int, 8> index, Vector<double, 8>& first,
                            Vector<double, 8>& second) {
  const auto pair = [&](int l) {
    Vector<double, 2> both;
    __builtin_memcpy(&both, from + unsigned(index[l]), sizeof both);
    return both;
  };
  const auto every_other = [&](int l) {
    const auto low = __builtin_shufflevector(pair(l), pair(l + 2), 0, 1, 2, 3);
    const auto high = __builtin_shufflevector(pair(l + 4), pair(l + 6), 0, 1, 2, 3);
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
  };
  const Vector<double, 8> even = every_other(0);
  const Vector<double, 8> odd = every_other(1);
  first = __builtin_shufflevector(even, odd, 0, 8, 2, 10, 4, 12, 6, 14);
  second = __builtin_shufflevector(even, odd, 1, 9, 3, 11, 5, 13, 7, 15);
}

}  // namespace fluvia::pack

#undef FLUVIA_BLEND

#endif
