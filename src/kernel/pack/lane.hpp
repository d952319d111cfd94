#pragma once

#include "kernel/lane.hpp"
#include "kernel/pack/math.hpp"
#include "kernel/pack/near_gather.hpp"

namespace fluvia {

template <class Values, int W>
FLUVIA_FN auto gather_if(PackMask<W> wanted, const Values& values, Pack<int, W> index) {
  using Result = Pack<typename Values::Element, W>;
  return Result(Result::Operations::gather(wanted.bits, values.data, index.lanes));
}

template <class Values, int W>
FLUVIA_FN auto gather(const Values& values, Pack<int, W> index) {
  return gather_if(PackMask<W>(true), values, index);
}

template <class Values, int W>
FLUVIA_FN auto gather_pair(const Values& values, Pack<int, W> index) {
  Array<Pack<typename Values::Element, W>, 2> pair;
  if constexpr (is_same<typename Values::Element, double>) {
    pack::gather_pairs(values.data, index.lanes, pair[0].lanes, pair[1].lanes);
  } else {
    for (int k = 0; k < 2; ++k) pair[k] = gather(values, index + k);
  }
  return pair;
}

template <int W>
FLUVIA_FN int first_lane(Pack<int, W> x) {
  return x[0];
}

/// A lane that holds a register's worth of consecutive items. `SingleLane` describes the members.
template <class Precision>
class PackLane {
 public:
  static constexpr int width = pack::native_width<Precision>;
  template <class T>
  using Of = Pack<T, width>;
  using Scalar = Precision;
  using Real = Of<Scalar>;
  using Int = Of<int>;
  using Mask = PackMask<width>;

  /// The items from `first` on, as far as they lie before `end`.
  FLUVIA_FN PackLane(int first, int end)
      : first_(first), active_(Mask::of(pack::first_lanes<width>(min(end - first, width)))) {}

  /// A pack without idle lanes, whose mask folds away.
  FLUVIA_FN explicit PackLane(int first) : first_(first), active_(true), whole_(true) {}

  FLUVIA_FN int first() const { return first_; }
  FLUVIA_FN Mask active() const { return active_; }
  FLUVIA_FN bool any(Mask condition) const { return pack::any_set<width>((condition && active_).bits); }

  FLUVIA_FN Int index() const {
    typename Int::Vector steps;
    for (int l = 0; l < width; ++l) steps[l] = l;
    return Int(steps) + first_;
  }

  FLUVIA_FN PackLane at(int item) const {
    PackLane moved = *this;
    moved.first_ = item;
    return moved;
  }

  template <class Values>
  FLUVIA_FN auto load(const Values& values, int offset = 0) const {
    using Result = Of<typename Values::Element>;
    if (whole_) return Result(unaligned(values.data + first_ + offset)->lanes);
    return Result(Result::Operations::load(active_.bits, values.data + first_ + offset));
  }

  template <class Values>
  FLUVIA_FN void prefetch(const Values& values, int offset = 0) const {
    // Into the second level, since what a kernel asks for would crowd out what it works on in the first.
    __builtin_prefetch(values.data + first_ + offset, 0, 2);
    asm volatile("");  // GCC would take a function that only prefetches for pure, and drop the call.
  }

  template <class Values, class T>
  FLUVIA_FN void store(Values&& values, const T& value, int offset = 0) const {
    using Element = decltype(+values.data[0]);
    if (whole_) {
      unaligned(values.data + first_ + offset)->lanes = Of<Element>(value).lanes;
    } else {
      write(active_, values.data + first_ + offset, value);
    }
  }

  template <class Values, class T>
  FLUVIA_FN void store_if(Mask wanted, Values&& values, const T& value, int offset = 0) const {
    write(wanted && active_, values.data + first_ + offset, value);
  }

  template <class Values>
  FLUVIA_FN auto gather(const Values& values, Int index) const {
    if (whole_) {  // On AMD's processors, the gather instruction takes longer than separate loads.
      typename Of<typename Values::Element>::Vector lanes;
      FLUVIA_UNROLL
      for (int l = 0; l < width; ++l) lanes[l] = values.data[index[l]];
      return Of<typename Values::Element>(lanes);
    }
    return fluvia::gather_if(active_, values, index);
  }

  template <class Values>
  FLUVIA_FN auto gather_if(Mask wanted, const Values& values, Int index) const {
    return fluvia::gather_if(wanted && active_, values, index);
  }

  template <int count, class T>
  FLUVIA_FN auto gather_near(Mask wanted, View<T> values, Int index, int stride) const {
    return pack::gather_near<count, Mutable<T>>(wanted && active_, values.data, index, stride);
  }

  template <class Values, class T>
  FLUVIA_FN void scatter_if(Mask wanted, Values&& values, Int index, const T& value) const {
    scatter(wanted && active_, values.data + 0, index, value);
  }

 private:
  template <class Element>
  FLUVIA_FN static auto* unaligned(Element* address) {
    struct [[gnu::packed, gnu::may_alias]] Unaligned {
      typename Of<Mutable<Element>>::Vector lanes;
    };
    return (Unaligned*)address;
  }

  template <class Element, class T>
  FLUVIA_FN static void write(Mask mask, Element* to, const T& value) {
    Of<Element>::Operations::store(mask.bits, to, Of<Element>(value).lanes);
  }

  template <class Element, class T>
  FLUVIA_FN static void scatter(Mask mask, Element* to, Int index, const T& value) {
    Of<Element>::Operations::scatter(mask.bits, to, index.lanes, Of<Element>(value).lanes);
  }

  int first_;
  Mask active_;
  bool whole_ = false;  ///< Known when compiling, so never a branch.
};

}  // namespace fluvia
