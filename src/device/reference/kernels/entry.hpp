#pragma once

#include "kernel/lane.hpp"
#include "kernel/launch.hpp"

namespace fluvia::reference {

/// Calls `f` for each of [0, count) in a scrambled order, which exposes items that depend on each other.
template <class F>
FLUVIA_FN void shuffled(int count, F&& f) {
  constexpr long prime = 2147483647;  // No count shares a factor with it, so every item comes once.
  for (long i = 0; i < count; ++i) f(static_cast<int>(count - 1 - i * prime % count));
}

class Team {
 public:
  FLUVIA_FN explicit Team(int index) : index_(index) {}

  FLUVIA_FN int index() const { return index_; }

  template <class F>
  FLUVIA_FN void once(F&& f) const {
    f();
  }

  template <class F>
  FLUVIA_FN void for_each(int count, F&& f) const {
    shuffled(count, f);
  }

  template <class Scalar, class F>
  FLUVIA_FN void for_each_lane(int count, F&& f) const {
    shuffled(count, [&](int i) { f(SingleLane<Scalar>(i)); });
  }

  template <class Scalar, class F>
  FLUVIA_FN void for_each_lane(int rows, int columns, F&& f) const {
    shuffled(rows * columns, [&](int i) { f(i / columns, SingleLane<Scalar>(i % columns)); });
  }

 private:
  int index_;
};

template <class Spec, class Kernel>
FLUVIA_FN void run(const Kernel& kernel, int count) {
  constexpr Shape shape = Kernel::Launch::info.shape;
  if constexpr (shape == Shape::items) {
    shuffled(count, [&](int i) { kernel.template run<Spec>(i); });
  } else if constexpr (shape == Shape::lanes) {
    shuffled(count, [&](int i) { kernel.template run<Spec>(SingleLane<LaunchScalar<Spec, Kernel>>(i)); });
  } else if constexpr (shape == Shape::teams) {
    shuffled(count, [&](int i) {
      typename Kernel::template Scratch<Spec> scratch;
      __builtin_memset(static_cast<void*>(&scratch), 0xff, sizeof scratch);
      kernel.template run<Spec>(Team(i), scratch);
    });
  } else {
    using Scalar = LaunchScalar<Spec, Kernel>;
    auto totals = TotalsOf<Kernel, Scalar>::empty();
    shuffled(count, [&](int i) { kernel.template run<Spec>(SingleLane<Scalar>(i), totals); });
    kernel.template finish<Spec>(totals);
  }
}

}  // namespace fluvia::reference

/// Returns false, with the index and the size in `fault`, if the kernel strays outside an array.
#define FLUVIA_ENTRY(symbol, Kernel)                                                                         \
  extern "C" __attribute__((visibility("default"))) bool symbol(const void* kernel, int count, int* fault) { \
    try {                                                                                                    \
      fluvia::reference::run<fluvia::Spec>(*static_cast<const Kernel*>(kernel), count);                      \
      return true;                                                                                           \
    } catch (const fluvia::OutOfBounds& stray) {                                                             \
      fault[0] = stray.index;                                                                                \
      fault[1] = stray.size;                                                                                 \
      return false;                                                                                          \
    }                                                                                                        \
  }
