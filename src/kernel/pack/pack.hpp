#pragma once

#include "kernel/math.hpp"
#include "kernel/pack/vector.hpp"

#ifdef FLUVIA_AVX512
#include "kernel/pack/avx512.hpp"
#else
#include "kernel/pack/portable.hpp"
#endif

namespace fluvia {

/// One truth value for each of `W` lanes. `&&` and `||` evaluate both sides.
template <int W>
struct PackMask {
  pack::Bits<W> bits;

  PackMask() = default;
  // Written out for the same reason as those of `Pack`.
  FLUVIA_FN PackMask(const PackMask& other) : bits(other.bits) {}
  FLUVIA_FN PackMask& operator=(const PackMask& other) {
    bits = other.bits;
    return *this;
  }
  FLUVIA_FN PackMask(bool all) : bits(pack::first_lanes<W>(all ? W : 0)) {}
  FLUVIA_FN static PackMask of(pack::Bits<W> lanes) {
    PackMask mask;
    mask.bits = lanes;
    return mask;
  }

  FLUVIA_FN bool operator[](int lane) const { return pack::is_set<W>(bits, lane); }
  FLUVIA_FN PackMask operator!() const { return of(~bits); }
  FLUVIA_FN friend PackMask operator&&(PackMask a, PackMask b) { return of(a.bits & b.bits); }
  FLUVIA_FN friend PackMask operator||(PackMask a, PackMask b) { return of(a.bits | b.bits); }
  FLUVIA_FN friend PackMask operator!=(PackMask a, PackMask b) { return of(a.bits ^ b.bits); }
  FLUVIA_FN friend PackMask operator==(PackMask a, PackMask b) { return !(a != b); }
  FLUVIA_FN friend bool any(PackMask mask) { return pack::any_set<W>(mask.bits); }
  FLUVIA_FN friend PackMask blend(PackMask mask, PackMask a, PackMask b) {
    return (mask && a) || (!mask && b);
  }
};

/// `W` numbers in one vector register, which behave as one number does.
template <class T, int W>
struct Pack {
  using Vector = pack::Vector<T, W>;
  using Operations = pack::Operations<T, W>;
  using Mask = PackMask<W>;

  Vector lanes;

  Pack() = default;
  // Written out, so that a struct of packs is copied pack by pack, in registers. g++ would copy it as bytes,
  // through the stack and in pieces too small to be forwarded to the next load.
  FLUVIA_FN Pack(const Pack& other) : lanes(other.lanes) {}
  FLUVIA_FN Pack& operator=(const Pack& other) {
    lanes = other.lanes;
    return *this;
  }
  FLUVIA_FN Pack(T all) : lanes(all - Vector{}) {}
  FLUVIA_FN explicit Pack(Vector values) : lanes(values) {}

  FLUVIA_FN T operator[](int lane) const { return lanes[lane]; }
  FLUVIA_FN Pack operator-() const { return Pack(-lanes); }

#define FLUVIA_ARITHMETIC(op)                                                            \
  FLUVIA_FN friend Pack operator op(Pack a, Pack b) { return Pack(a.lanes op b.lanes); } \
  FLUVIA_FN Pack& operator op##=(Pack b) { return *this = *this op b; }
  FLUVIA_ARITHMETIC(+)
  FLUVIA_ARITHMETIC(-)
  FLUVIA_ARITHMETIC(*)
  FLUVIA_ARITHMETIC(/)
  FLUVIA_ARITHMETIC(%)
  FLUVIA_ARITHMETIC(&)
  FLUVIA_ARITHMETIC(|)
  FLUVIA_ARITHMETIC(<<)
  FLUVIA_ARITHMETIC(>>)
#undef FLUVIA_ARITHMETIC

  FLUVIA_FN friend Mask operator==(Pack a, Pack b) { return compare<pack::Comparison::equal>(a, b); }
  FLUVIA_FN friend Mask operator!=(Pack a, Pack b) { return compare<pack::Comparison::unequal>(a, b); }
  FLUVIA_FN friend Mask operator<(Pack a, Pack b) { return compare<pack::Comparison::less>(a, b); }
  FLUVIA_FN friend Mask operator<=(Pack a, Pack b) { return compare<pack::Comparison::less_equal>(a, b); }
  FLUVIA_FN friend Mask operator>(Pack a, Pack b) { return b < a; }
  FLUVIA_FN friend Mask operator>=(Pack a, Pack b) { return b <= a; }

  FLUVIA_FN friend Pack lesser(Pack a, Pack b) { return Pack(a.lanes < b.lanes ? a.lanes : b.lanes); }
  FLUVIA_FN friend Pack greater(Pack a, Pack b) { return Pack(a.lanes > b.lanes ? a.lanes : b.lanes); }

 private:
  template <pack::Comparison how>
  FLUVIA_FN static Mask compare(Pack a, Pack b) {
    return Mask::of(Operations::template compare<how>(a.lanes, b.lanes));
  }
};

template <class T, int W>
struct ScalarType<Pack<T, W>> {
  using Type = T;
};

template <class T, int W>
FLUVIA_FN Pack<T, W> blend(PackMask<W> mask, const Pack<T, W>& a, const Pack<T, W>& b) {
  return Pack<T, W>(pack::Operations<T, W>::blend(mask.bits, a.lanes, b.lanes));
}

#define FLUVIA_BLEND(T)                                    \
  template <int W>                                         \
  FLUVIA_FN Pack<T, W> blend(PackMask<W> mask, T a, T b) { \
    return blend(mask, Pack<T, W>(a), Pack<T, W>(b));      \
  }
FLUVIA_BLEND(int)
FLUVIA_BLEND(float)
FLUVIA_BLEND(double)
#undef FLUVIA_BLEND

template <class To, class From, int W>
FLUVIA_FN Pack<To, W> convert(const Pack<From, W>& x) {
  return Pack<To, W>(pack::convert_lanes<To, From, W>(x.lanes));
}

}  // namespace fluvia
