#pragma once

#include "kernel/launch.hpp"
#include "kernel/pack/lane.hpp"

namespace fluvia::cpu {

/// A team of one thread, whose members are the iterations of a loop.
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
    for (int i = 0; i < count; ++i) f(i);
  }

  template <class Scalar, class F>
  FLUVIA_FN void for_each_lane(int count, F&& f) const {
    for (int i = 0; i < count; i += PackLane<Scalar>::width) f(PackLane<Scalar>(i, count));
  }

  template <class Scalar, class F>
  FLUVIA_FN void for_each_lane(int rows, int columns, F&& f) const {
    for (int row = 0; row < rows; ++row)
      for_each_lane<Scalar>(columns, [&](const auto& lane) { f(row, lane); });
  }

 private:
  int index_;
};

/// See kernel/stages.hpp.
template <class Scalar, int count, class First, class... Stages>
FLUVIA_FN void for_each_lane_in_stages(const Team& team, const First& first, const Stages&... stages) {
  using Lane = PackLane<Scalar>;
  if constexpr (sizeof...(Stages) == 0) {
    constexpr int whole = count - count % Lane::width;
    _Pragma("GCC unroll 1") for (int i = 0; i < whole; i += Lane::width) first(Lane(i));
    if constexpr (whole < count) first(Lane(whole, count));
  } else {
    decltype(first(Lane(0))) carried[(count + Lane::width - 1) / Lane::width];
    const auto of = [&](const Lane& lane) -> auto& { return carried[unsigned(lane.first()) / Lane::width]; };
    for_each_lane_in_stages<Scalar, count>(team, [&](const Lane& lane) { of(lane) = first(lane); });
    [&](const auto& second, const auto&... rest) {
      for_each_lane_in_stages<Scalar, count>(
          team, [&](const Lane& lane) { return second(lane, of(lane)); }, rest...);
    }(stages...);
  }
}

template <class Spec, class Kernel>
FLUVIA_FN void reduce(const Kernel& kernel, int begin, int end, void* partial) {
  using Scalar = LaunchScalar<Spec, Kernel>;
  using Lane = PackLane<Scalar>;
  auto packs = TotalsOf<Kernel, typename Lane::Real>::empty();
  for (int i = begin; i < end; i += Lane::width) kernel.template run<Spec>(Lane(i, end), packs);
  auto totals = TotalsOf<Kernel, Scalar>::empty();
  for (int l = 0; l < Lane::width; ++l) {
    TotalsOf<Kernel, Scalar> one;
    for (int k = 0; k < Kernel::Launch::sums; ++k) one.sum[k] = packs.sum[k][l];
    for (int k = 0; k < Kernel::Launch::maxima; ++k) one.maximum[k] = packs.maximum[k][l];
    totals.merge(one);
  }
  *static_cast<TotalsOf<Kernel, Scalar>*>(partial) = totals;
}

/// Runs the items or teams in [begin, end). The kernel is a copy so that its views cannot alias what it
/// writes.
template <class Spec, class Kernel>
FLUVIA_FN void run(const Kernel kernel, int begin, int end, void* partial) {
  constexpr Shape shape = Kernel::Launch::info.shape;
  if constexpr (shape == Shape::items) {
    for (int i = begin; i < end; ++i) kernel.template run<Spec>(i);
  } else if constexpr (shape == Shape::lanes) {
    using Lane = PackLane<LaunchScalar<Spec, Kernel>>;
    for (int i = begin; i < end; i += Lane::width) kernel.template run<Spec>(Lane(i, end));
  } else if constexpr (shape == Shape::teams) {
    alignas(64) typename Kernel::template Scratch<Spec> scratch;
    for (int i = begin; i < end; ++i) kernel.template run<Spec>(Team(i), scratch);
  } else {
    reduce<Spec>(kernel, begin, end, partial);
  }
}

template <class Spec, class Kernel>
FLUVIA_FN void finish(const Kernel& kernel, const char* partials, int count, int stride) {
  if constexpr (Kernel::Launch::info.shape == Shape::reduction) {
    using Result = TotalsOf<Kernel, LaunchScalar<Spec, Kernel>>;
    Result totals = Result::empty();
    for (int p = 0; p < count; ++p, partials += stride)
      totals.merge(*reinterpret_cast<const Result*>(partials));
    kernel.template finish<Spec>(totals);
  }
}

}  // namespace fluvia::cpu

#define FLUVIA_EXPORT extern "C" __attribute__((visibility("default"), flatten))

#define FLUVIA_ENTRY(symbol, Kernel)                                                                    \
  FLUVIA_EXPORT void symbol(const void* kernel, int begin, int end, void* partial) {                    \
    fluvia::cpu::run<fluvia::Spec>(*static_cast<const Kernel*>(kernel), begin, end, partial);           \
  }                                                                                                     \
  FLUVIA_EXPORT void symbol##_finish(const void* kernel, const void* partials, int count, int stride) { \
    fluvia::cpu::finish<fluvia::Spec>(*static_cast<const Kernel*>(kernel),                              \
                                      static_cast<const char*>(partials), count, stride);               \
  }
