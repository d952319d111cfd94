#pragma once

#include "kernel/pack/vector.hpp"

#ifdef __AVX2__
#include "kernel/pack/avx2.hpp"
#endif

// Masks and masked memory access from the compiler's vector extensions, for AVX2, SSE and NEON.

namespace fluvia::pack {

template <int bytes>
using Signed = Conditional<bytes == 8, long, Conditional<bytes == 4, int, short>>;

/// All ones in each lane that is set.
template <int W>
using Bits = Vector<Signed<register_bytes / W>, W>;

template <int W>
FLUVIA_FN Bits<W> first_lanes(int count) {
  Bits<W> lanes;
  for (int l = 0; l < W; ++l) lanes[l] = l;
  return lanes < static_cast<Signed<register_bytes / W>>(count);
}

template <int W>
FLUVIA_FN bool any_set(Bits<W> bits) {
#ifdef __AVX2__
  return avx2::byte_signs(bits) != 0;
#else
  const auto halves = reinterpret_cast<Vector<long, 2>>(bits);
  return (halves[0] | halves[1]) != 0;
#endif
}

template <int W>
FLUVIA_FN bool is_set(Bits<W> bits, int lane) {
  return bits[lane] != 0;
}

template <class T, int W>
struct Operations {
  using V = Vector<T, W>;

  template <Comparison how>
  FLUVIA_FN static Bits<W> compare(V a, V b) {
    if constexpr (how == Comparison::equal) return as_bits(a == b);
    if constexpr (how == Comparison::unequal) return as_bits(a != b);
    if constexpr (how == Comparison::less) return as_bits(a < b);
    if constexpr (how == Comparison::less_equal) return as_bits(a <= b);
  }

  FLUVIA_FN static Bits<W> as_bits(Vector<Signed<sizeof(T)>, W> truths) {
    return convert_lanes<Signed<register_bytes / W>, Signed<sizeof(T)>, W>(truths);
  }

  FLUVIA_FN static auto resized(Bits<W> bits) {
    return convert_lanes<Signed<sizeof(T)>, Signed<register_bytes / W>, W>(bits);
  }

  FLUVIA_FN static V blend(Bits<W> bits, V a, V b) { return resized(bits) < 0 ? a : b; }

  FLUVIA_FN static V load(Bits<W> bits, const T* from) {
#ifdef __AVX2__
    if constexpr (avx2::serves<T, W>) return avx2::load<T, W>(resized(bits), from);
#endif
    V result{};
    if (__builtin_expect(any_set<W>(~bits), 0)) {
      for (int l = 0; l < W; ++l) result[l] = bits[l] ? from[l] : T(0);
    } else {
      __builtin_memcpy(&result, from, sizeof result);
    }
    return result;
  }

  FLUVIA_FN static void store(Bits<W> bits, T* to, V value) {
#ifdef __AVX2__
    if constexpr (avx2::serves<T, W>) return avx2::store<T, W>(resized(bits), to, value);
#endif
    if (__builtin_expect(any_set<W>(~bits), 0)) {
      for (int l = 0; l < W; ++l) {
        if (bits[l]) to[l] = value[l];
      }
    } else {
      __builtin_memcpy(to, &value, sizeof value);
    }
  }

  FLUVIA_FN static V gather(Bits<W> bits, const T* from, Vector<int, W> index) {
#ifdef __AVX2__
    // For four lanes, separate loads are quicker.
    if constexpr (avx2::serves<T, W> && W == 8) return avx2::gather<T>(resized(bits), from, index);
#endif
    if (!any_set<W>(bits)) return V{};
    const Vector<int, W> safe = Operations<int, W>::blend(bits, index, Vector<int, W>{});
    V result;
    for (int l = 0; l < W; ++l) result[l] = from[safe[l]];
    return blend(bits, result, V{});
  }

  FLUVIA_FN static void scatter(Bits<W> bits, T* to, Vector<int, W> index, V value) {
    for (int l = 0; l < W; ++l) {
      if (bits[l]) to[index[l]] = value[l];
    }
  }
};

template <class Index, class V>
FLUVIA_FN void gather_pairs(const double* from, Index index, V& first, V& second) {
#ifdef __AVX2__
  const auto every_other = [&](int l) {
    Vector<double, 2> low;
    Vector<double, 2> high;
    __builtin_memcpy(&low, from + unsigned(index[l]), sizeof low);
    __builtin_memcpy(&high, from + unsigned(index[l + 2]), sizeof high);
    return __builtin_ia32_vinsertf128_pd256(V{low[0], low[1]}, high, 1);
  };
  const V even = every_other(0);
  const V odd = every_other(1);
  first = V{even[0], odd[0], even[2], odd[2]};
  second = V{even[1], odd[1], even[3], odd[3]};
#else
  first = V{from[index[0]], from[index[1]]};
  second = V{from[index[0] + 1], from[index[1] + 1]};
#endif
}

}  // namespace fluvia::pack
