#pragma once

#include "kernel/math.hpp"
#include "kernel/view.hpp"

// A kernel is a trivially copyable struct of views and numbers, with a member type `Launch` from this
// file and a member template `run`. docs/architecture.md has an example of each shape.

namespace fluvia {

enum class Shape { items, lanes, teams, reduction };

/// What one item costs, which tells a CPU when threads pay and how to share the items out.
enum class Work { light, heavy, uneven };

/// In place of `float` or `double`: the precision `Spec::Scalar`.
struct SpecScalar {};

template <class Spec, class Scalar>
struct LaunchScalarType {
  using Type = Scalar;
};
template <class Spec>
struct LaunchScalarType<Spec, SpecScalar> {
  using Type = typename Spec::Scalar;
};
/// The precision of the lanes that `Kernel` runs on.
template <class Spec, class Kernel>
using LaunchScalar = typename LaunchScalarType<Spec, typename Kernel::Launch::Scalar>::Type;

/// The part of a launch that the host needs.
struct LaunchInfo {
  Shape shape;
  Work work;
  int team_size;
  int totals;
};

/// `run<Spec>(int item)`, once for each item, in any order.
template <Work work = Work::light>
struct Items {
  static constexpr LaunchInfo info{Shape::items, work, 1, 0};
};

/// `run<Spec>(const Lane&)` over all items: one item at a time on a GPU, a pack of them on a CPU.
template <class Precision = SpecScalar, Work work = Work::light>
struct Lanes {
  using Scalar = Precision;
  static constexpr LaunchInfo info{Shape::lanes, work, 1, 0};
};

/// `run<Spec>(const Team&, Scratch<Spec>&)`, once for each team. On a GPU all `size` members of a
/// work-group execute `run`, so whatever writes memory belongs inside `for_each` or `once`.
template <int size = 64, Work work = Work::heavy>
struct Teams {
  static constexpr LaunchInfo info{Shape::teams, work, size, 0};
};

/// `run<Spec>(const Lane&, Totals&)` over all items, then `finish<Spec>(const Totals&)` once, on the
/// device, with the totals combined in a fixed order.
template <int sum_count, int maximum_count, class Precision = SpecScalar>
struct Reduction {
  using Scalar = Precision;
  static constexpr int sums = sum_count;
  static constexpr int maxima = maximum_count;
  static constexpr LaunchInfo info{Shape::reduction, Work::light, 1, sums + maxima};
};

/// The running sums and maxima of a reduction. A NaN sticks in both.
template <class Real, int sums, int maxima>
struct Totals {
  Array<Real, sums> sum;
  Array<Real, maxima> maximum;

  FLUVIA_FN static Totals empty() {
    Totals totals;
    for (int k = 0; k < sums; ++k) totals.sum[k] = 0;
    for (int k = 0; k < maxima; ++k) totals.maximum[k] = -infinity<ScalarOf<Real>>();
    return totals;
  }

  template <class Lane>
  FLUVIA_FN void add(const Lane& lane, int k, const Real& value) {
    sum[k] += select(lane.active(), value, 0);
  }

  template <class Lane>
  FLUVIA_FN void maximize(const Lane& lane, int k, const Real& value) {
    maximum[k] = select(lane.active() && exceeds(value, maximum[k]), value, maximum[k]);
  }

  FLUVIA_FN void merge(const Totals& other) {
    for (int k = 0; k < sums; ++k) sum[k] += other.sum[k];
    for (int k = 0; k < maxima; ++k) {
      maximum[k] = select(exceeds(other.maximum[k], maximum[k]), other.maximum[k], maximum[k]);
    }
  }

  FLUVIA_FN static auto exceeds(const Real& value, const Real& bound) {
    return value > bound || is_nan(value);
  }
};

template <class Kernel, class Real>
using TotalsOf = Totals<Real, Kernel::Launch::sums, Kernel::Launch::maxima>;

}  // namespace fluvia
