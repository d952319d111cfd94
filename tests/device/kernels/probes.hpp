#pragma once

#include "kernel/dual.hpp"
#include "kernel/launch.hpp"
#include "kernel/matrix.hpp"
#include "kernel/table.hpp"

namespace fluvia::probes {

/// y = a x + y where x is positive, in the precision of the `Spec`.
struct MaskedAxpy {
  using Launch = Lanes<>;
  RealView x;
  RealView y;
  Number a;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    const auto value = lane.load(x.as<Scalar>());
    lane.store_if(value > 0, y.as<Scalar>(), a.as<Scalar>() * value + lane.load(y.as<Scalar>()));
  }
};

/// to[order[i]] = from[order[i]] + i, except where the order is negative.
struct Permute {
  using Launch = Lanes<>;
  View<const int> order;
  RealView from;
  RealView to;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    const auto index = lane.load(order);
    const auto value = lane.gather_if(index >= 0, from.as<Scalar>(), index);
    lane.scatter_if(index >= 0, to.as<Scalar>(), index, value + convert<Scalar>(lane.index()));
  }
};

/// result[i] = from[order[i]] + 2 from[order[i] + stride], or 0 where the order is negative.
struct GatherNear {
  using Launch = Lanes<>;
  View<const int> order;
  RealView from;
  RealView result;
  int stride;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    const auto index = lane.load(order);
    const auto values = lane.template gather_near<2>(index >= 0, from.as<Scalar>(), index, stride);
    lane.store(result.as<Scalar>(), values[0] + 2 * values[1]);
  }
};

/// A function that uses much of the maths, and its derivative.
struct Differentiate {
  using Launch = Lanes<>;
  RealView x;
  RealView result;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    const auto t = Dual<typename Lane::Real, 1>::variable(lane.load(x.as<Scalar>()), 0);
    const auto f = exp(-t) * sin(t) + pow(t, Scalar(1.5)) / sqrt(1 + t) + max(log(t), 0) + abs(tanh(1 - t));
    lane.store(result.as<Scalar>(), f.value);
    lane.store(result.as<Scalar>(), f.derivative[0], x.size);
  }
};

struct LookUp {
  using Launch = Lanes<>;
  View<const int> starts;
  RealView knots;
  RealView lines;
  View<const int> table;
  RealView x;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    const Tables<Scalar> tables{starts, knots.as<const Scalar>(), lines.as<const Scalar>(), 1};
    lane.store(x.as<Scalar>(), tables.at(lane.load(table), lane.load(x.as<Scalar>()))[0]);
  }
};

struct SumAndMaximum {
  using Launch = Reduction<1, 1>;
  RealView x;
  RealView result;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    const auto value = lane.load(x.as<typename Spec::Scalar>());
    totals.add(lane, 0, value + 1);
    totals.maximize(lane, 0, value);
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    result.as<typename Spec::Scalar>()[0] = totals.sum[0];
    result.as<typename Spec::Scalar>()[1] = totals.maximum[0];
  }
};

/// Transposes square tiles through scratch memory.
struct TransposeTiles {
  static constexpr int side = 11;
  using Launch = Teams<32>;
  template <class Spec>
  struct Scratch {
    Array<float, side * side> tile;
  };
  View<float> values;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    const int first = team.index() * side * side;
    team.template for_each_lane<float>(
        side * side, [&](const auto& lane) { lane.store(scratch.tile, lane.load(values, first)); });
    team.template for_each_lane<float>(side, side, [&](int row, const auto& lane) {
      lane.store(values, lane.gather(scratch.tile, lane.index() * side + row), first + row * side);
    });
  }
};

/// values[i] += values[i - 1]: a race, and out of bounds from `first` = 0.
struct AddPrevious {
  using Launch = Items<>;
  View<int> values;
  int first;

  template <class Spec>
  FLUVIA_FN void run(int i) const {
    values[first + i] += values[first + i - 1];
  }
};

}  // namespace fluvia::probes
