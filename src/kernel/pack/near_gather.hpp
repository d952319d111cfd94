#pragma once

#include "kernel/pack/pack.hpp"
#include "kernel/view.hpp"

// The neighbours of consecutive cells mostly lie side by side. Two plain loads and a permutation then fetch
// them, in less time than a gather of AVX-512 takes; the permutations of AVX2 are too weak for that. The
// loads may pass the end of an array by less than a register, which the `cpu` device leaves room for.

namespace fluvia::pack {

/// Lane `l` of the result is lane `choice[l]` of `low` and `high`, taken as one.
template <class T, int W>
FLUVIA_FN Pack<T, W> permute(Vector<T, W> low, Vector<T, W> high, Pack<int, W> choice) {
#ifdef __clang__
  Vector<T, W> of_low;
  Vector<T, W> of_high;
  const Pack<int, W> within = choice & (W - 1);
  for (int l = 0; l < W; ++l) of_low[l] = low[within[l]];
  for (int l = 0; l < W; ++l) of_high[l] = high[within[l]];
  return blend(choice < W, Pack<T, W>(of_low), Pack<T, W>(of_high));
#else
  using Choice = Conditional<sizeof(T) == 8, long, int>;
  return Pack<T, W>(__builtin_shuffle(low, high, convert<Choice>(choice).lanes));
#endif
}

/// `from[index + k * stride]` for each `k` below `count`, and 0 in the lanes that are not `wanted`.
template <int count, class T, int W>
FLUVIA_FN auto gather_near(PackMask<W> wanted, const T* from, Pack<int, W> index, int stride) {
  Array<Pack<T, W>, count> result;
  if constexpr (register_bytes == 64) {
    const unsigned lanes = wanted.bits;
    const Pack<int, W> run = index & -W;
    const int low = run[__builtin_ctz(lanes | 1U << (W - 1))];
    const int high = run[31 - __builtin_clz(lanes | 1U)];
    const PackMask<W> is_low = run == low;
    if (lanes != 0 && !any(wanted && !is_low && run != high)) {
      const Pack<int, W> choice = index - blend(is_low, low, high - W);
      const auto load = [&](int first) {
        Vector<T, W> values;
        __builtin_memcpy(&values, from + first, sizeof values);
        return values;
      };
      for (int k = 0; k < count; ++k) {
        const Pack<T, W> values = permute<T, W>(load(low + k * stride), load(high + k * stride), choice);
        result[k] = blend(wanted, values, Pack<T, W>(0));
      }
      return result;
    }
  }
  for (int k = 0; k < count; ++k)
    result[k] = Pack<T, W>(Operations<T, W>::gather(wanted.bits, from + k * stride, index.lanes));
  return result;
}

}  // namespace fluvia::pack
