#pragma once

#include "cfd/kernels/block.hpp"

namespace fluvia::cfd {

/// The sum and the largest of the squared errors of a step, each in units of its tolerance.
struct MeasureError {
  using Launch = Reduction<1, 1>;
  RealView error;
  RealView before;
  RealView after;
  RealView absolute;  ///< For each variable.
  Number relative;
  RealView result;

  template <class Spec, class Lane, class Sums>
  FLUVIA_FN void run(const Lane& lane, Sums& totals) const {
    using Scalar = typename Spec::Scalar;
    const auto size = max(abs(lane.load(before.as<Scalar>())), abs(lane.load(after.as<Scalar>())));
    const Scalar least = absolute.as<Scalar>()[lane.first() / Spec::block % Spec::variables];
    const auto squared = square(lane.load(error.as<Scalar>()) / (least + relative.as<Scalar>() * size));
    totals.add(lane, 0, squared);
    totals.maximize(lane, 0, squared);
  }

  template <class Spec, class Sums>
  FLUVIA_FN void finish(const Sums& totals) const {
    result.as<typename Spec::Scalar>()[0] = totals.sum[0];
    result.as<typename Spec::Scalar>()[1] = totals.maximum[0];
  }
};

/// How many values are not finite.
struct CountFaults {
  using Launch = Reduction<1, 0>;
  RealView values;
  RealView result;

  template <class Spec, class Lane, class Sums>
  FLUVIA_FN void run(const Lane& lane, Sums& totals) const {
    using Real = typename Lane::Real;
    totals.add(lane, 0, select(is_finite(lane.load(values.as<typename Spec::Scalar>())), Real(0), Real(1)));
  }

  template <class Spec, class Sums>
  FLUVIA_FN void finish(const Sums& totals) const {
    result.as<typename Spec::Scalar>()[0] = totals.sum[0];
  }
};

/// Copies chosen elements out of their blocks, one after the other, for the host.
struct Extract {
  using Launch = Items<>;
  RealView values;
  View<const int> elements;
  int per_element;
  RealView result;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    using Scalar = typename Spec::Scalar;
    const int element = elements[item / per_element];
    const int row = element / Spec::block * per_element + item % per_element;
    result.as<Scalar>()[item] = values.as<Scalar>()[row * Spec::block + element % Spec::block];
  }
};

}  // namespace fluvia::cfd
