#pragma once

#include "kernel/math.hpp"
#include "kernel/view.hpp"

namespace fluvia {

/// `values[index]`, lane by lane. Every lane's index must be valid, the idle lanes' of a tail too.
template <class Values>
FLUVIA_FN typename Values::Element gather(const Values& values, int index) {
  return values[index];
}

/// The same where `wanted` holds, and 0 elsewhere.
template <class Values>
FLUVIA_FN typename Values::Element gather_if(bool wanted, const Values& values, int index) {
  return wanted ? values[index] : 0;
}

/// The first lane of a pack, for what all lanes are known to share.
FLUVIA_FN int first_lane(int x) { return x; }

/// Values that lie `stride` apart. Each is read when it is asked for, which spares a GPU thread's registers.
template <class T>
struct Strided {
  View<T> values;
  int first;
  int stride;
  bool wanted;

  FLUVIA_FN auto operator[](int k) const { return gather_if(wanted, values, first + k * stride); }
};

/// A lane that holds one item: what a GPU thread runs. `PackLane` has the same members for a pack of
/// consecutive items, of which the last few may be idle: those read 0 and write nothing.
/// `Values` is a `View` or an `Array`.
template <class Precision>
class SingleLane {
 public:
  template <class T>
  using Of = T;
  using Scalar = Precision;
  using Real = Scalar;
  using Int = int;
  using Mask = bool;
  static constexpr int width = 1;

  FLUVIA_FN explicit SingleLane(int item) : item_(item) {}

  /// The first item. A launch's packs start at multiples of `width`.
  FLUVIA_FN int first() const { return item_; }
  FLUVIA_FN Int index() const { return item_; }
  FLUVIA_FN Mask active() const { return true; }
  FLUVIA_FN bool any(Mask condition) const { return condition; }

  /// The same lanes, with the first at `item`.
  FLUVIA_FN SingleLane at(int item) const { return SingleLane(item); }

  /// `values[index() + offset]`.
  template <class Values>
  FLUVIA_FN auto load(const Values& values, int offset = 0) const {
    return fluvia::gather(values, item_ + offset);
  }

  /// Asks a CPU to fetch into its cache what `load` would read. The offset may lie outside the array.
  template <class Values>
  FLUVIA_FN void prefetch(const Values&, int = 0) const {}

  template <class Values, class T>
  FLUVIA_FN void store(Values&& values, const T& value, int offset = 0) const {
    values[item_ + offset] = value;
  }

  template <class Values, class T>
  FLUVIA_FN void store_if(Mask wanted, Values&& values, const T& value, int offset = 0) const {
    if (wanted) values[item_ + offset] = value;
  }

  template <class Values>
  FLUVIA_FN auto gather(const Values& values, Int index) const {
    return fluvia::gather(values, index);
  }

  template <class Values>
  FLUVIA_FN auto gather_if(Mask wanted, const Values& values, Int index) const {
    return fluvia::gather_if(wanted, values, index);
  }

  /// `[k]` of the result is `gather_if` at `index + k * stride`, for `k` below `count`. A pack is quick at
  /// this where its indices lie close together.
  template <int count, class T>
  FLUVIA_FN auto gather_near(Mask wanted, View<T> values, Int index, int stride) const {
    return Strided<T>{values, index, stride, wanted};
  }

  /// `values[index] = value`. No two items of a launch may write one place.
  template <class Values, class T>
  FLUVIA_FN void scatter_if(Mask wanted, Values&& values, Int index, const T& value) const {
    if (wanted) values[index] = value;
  }

 private:
  int item_;
};

}  // namespace fluvia
