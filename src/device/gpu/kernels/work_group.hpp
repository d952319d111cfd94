#pragma once

#include "kernel/lane.hpp"
#include "kernel/launch.hpp"

// How every kernel shape runs on work-groups. A back end supplies `Group`, with the members `index()`,
// `count()` (of groups), `member()` and `barrier()`, and one `Shared` in each group's fast memory.

namespace fluvia::gpu {

/// The members of each work-group. Heavy items hold many registers, and uneven ones wait for the
/// slowest of their group, so both fill a processor better in small groups.
FLUVIA_FN constexpr int group_size(LaunchInfo launch) {
  if (launch.shape == Shape::teams) return launch.team_size;
  return launch.work == Work::light ? 256 : launch.work == Work::heavy ? 128 : 64;
}

template <class Kernel>
struct GroupSize {
  static constexpr int value = group_size(Kernel::Launch::info);
};

/// A barrier comes before each step as well as after it: the code between steps may read what the next
/// step overwrites.
template <class Group, int size>
class Team {
 public:
  FLUVIA_FN explicit Team(const Group& group) : group_(group) {}

  FLUVIA_FN int index() const { return group_.index(); }

  template <class F>
  FLUVIA_FN void once(F&& f) const {
    group_.barrier();
    if (group_.member() == 0) f();
    group_.barrier();
  }

  template <class F>
  FLUVIA_FN void for_each(int count, F&& f) const {
    group_.barrier();
    for (int i = group_.member(); i < count; i += size) f(i);
    group_.barrier();
  }

  template <class Scalar, class F>
  FLUVIA_FN void for_each_lane(int count, F&& f) const {
    for_each(count, [&](int i) { f(SingleLane<Scalar>(i)); });
  }

  template <class Scalar, class F>
  FLUVIA_FN void for_each_lane(int rows, int columns, F&& f) const {
    for_each(rows * columns, [&](int i) { f(i / columns, SingleLane<Scalar>(i % columns)); });
  }

 private:
  Group group_;
};

/// Combines the totals of a group's members in a fixed order, a few totals at a time.
template <class Scalar, int sums, int maxima, int size>
struct Combiner {
  using Result = Totals<Scalar, sums, maxima>;
  static constexpr int count = sums + maxima;
  static constexpr int batch = count < 8 ? count : 8;
  static constexpr int fan = 16;

  Array<Array<Scalar, size>, batch> values;
  Array<Scalar, count> combined;  ///< The sums, then the maxima.

  template <class Group>
  FLUVIA_FN void combine(const Group& group, const Result& own) {
    const int member = group.member();
    FLUVIA_UNROLL
    for (int first = 0; first < count; first += batch) {
      const int rows = count - first < batch ? count - first : batch;
      FLUVIA_UNROLL
      for (int k = first; k < first + rows; ++k) {
        values[k - first][member] = k < sums ? own.sum[k] : own.maximum[k - sums];
      }
      group.barrier();
      const int row = member / fan;
      if (row < rows) values[row][member % fan] = fold(first + row, row, member % fan, size, fan);
      group.barrier();
      if (member < rows) combined[first + member] = fold(first + member, member, 0, fan, 1);
      group.barrier();
    }
  }

  FLUVIA_FN Scalar fold(int k, int row, int begin, int end, int stride) const {
    Scalar total = values[row][begin];
    for (int m = begin + stride; m < end; m += stride) {
      const Scalar value = values[row][m];
      total = k < sums ? total + value : Result::exceeds(value, total) ? value : total;
    }
    return total;
  }

  template <class Values>
  FLUVIA_FN static Result read(const Values& from, int first, int stride) {
    Result totals = Result::empty();
    for (int k = 0; k < sums; ++k) totals.sum[k] = from[first + k * stride];
    for (int k = 0; k < maxima; ++k) totals.maximum[k] = from[first + (sums + k) * stride];
    return totals;
  }
};

template <class Spec, class Kernel, Shape shape = Kernel::Launch::info.shape>
struct SharedType {
  using Type = char;
};
template <class Spec, class Kernel>
struct SharedType<Spec, Kernel, Shape::teams> {
  using Type = typename Kernel::template Scratch<Spec>;
};
template <class Spec, class Kernel>
struct SharedType<Spec, Kernel, Shape::reduction> {
  using Type = Combiner<LaunchScalar<Spec, Kernel>, Kernel::Launch::sums, Kernel::Launch::maxima,
                        GroupSize<Kernel>::value>;
};
template <class Spec, class Kernel>
using Shared = typename SharedType<Spec, Kernel>::Type;

/// A reduction over many groups leaves each group's totals in `partials`. A second launch, of one group
/// and with minus the number of those groups as `count`, combines them.
template <class Spec, class Kernel, class Group>
FLUVIA_FN void reduce(const Kernel& kernel, int count, RealView partials, const Group& group,
                      Shared<Spec, Kernel>& shared) {
  using Scalar = LaunchScalar<Spec, Kernel>;
  constexpr int size = GroupSize<Kernel>::value;
  const View<Scalar> parts = partials.as<Scalar>();
  const int member = group.member();
  auto totals = TotalsOf<Kernel, Scalar>::empty();
  for (int part = member; part < -count; part += size) totals.merge(shared.read(parts, part, -count));
  const unsigned end = count < 0 ? 0 : count;
  for (unsigned i = group.index() * size + member; i < end; i += group.count() * size) {
    kernel.template run<Spec>(SingleLane<Scalar>(static_cast<int>(i)), totals);
  }
  shared.combine(group, totals);
  if (group.count() > 1) {
    for (int k = member; k < Shared<Spec, Kernel>::count; k += size) {
      parts[k * group.count() + group.index()] = shared.combined[k];
    }
  } else if (member == 0) {
    kernel.template finish<Spec>(shared.read(shared.combined, 0, 1));
  }
}

template <class Spec, class Kernel, class Group>
FLUVIA_FN void run(const Kernel& kernel, int count, FLUVIA_GLOBAL void* partials, const Group& group,
                   Shared<Spec, Kernel>& shared) {
  constexpr Shape shape = Kernel::Launch::info.shape;
  constexpr int size = GroupSize<Kernel>::value;
  if constexpr (shape == Shape::teams) {
    kernel.template run<Spec>(Team<Group, size>(group), shared);
  } else if constexpr (shape == Shape::reduction) {
    reduce<Spec>(kernel, count, RealView{partials, 0}, group, shared);
  } else {
    const int first = group.index() * size;
    if (group.member() >= count - first) return;
    if constexpr (shape == Shape::items) {
      kernel.template run<Spec>(first + group.member());
    } else {
      kernel.template run<Spec>(SingleLane<LaunchScalar<Spec, Kernel>>(first + group.member()));
    }
  }
}

/// Room for a `T` in a group's fast memory, where no constructor may run.
template <class T>
struct alignas(16) Storage {
  char bytes[sizeof(T)];

  FLUVIA_FN T& get() { return *reinterpret_cast<T*>(bytes); }
};

}  // namespace fluvia::gpu
