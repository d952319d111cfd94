#pragma once

#include "cfd/kernels/block.hpp"

// The vectors of Newton's method hold the arrays of all groups, one after another, in double precision. Each
// variable is in units of its own scale. A stage's equation is x = base + step * shape * rate(x), where the
// shape is 1 unless each element takes its own step.

namespace fluvia::cfd {

template <class Spec, class Lane>
FLUVIA_FN int variable_of(const Lane& lane) {
  return lane.first() / Spec::block % Spec::variables;
}

/// state = x + nudge * z, in the solver's units. `z` may be empty.
struct Unscale {
  using Launch = Lanes<double>;
  View<const double> x;
  View<const float> z;
  double nudge;
  View<const double> scales;
  RealView state;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    auto value = lane.load(x);
    if (z.size > 0) value += nudge * convert<double>(lane.load(z));
    lane.store(state.as<Scalar>(), convert<Scalar>(scales[variable_of<Spec>(lane)] * value));
  }
};

struct Scale {
  using Launch = Lanes<double>;
  RealView values;
  View<const double> scales;
  View<double> x;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto value = convert<double>(lane.load(values.as<typename Spec::Scalar>()));
    lane.store(x, value * (1 / scales[variable_of<Spec>(lane)]));
  }
};

/// result = a x + b y.
struct AddVectors {
  using Launch = Lanes<double>;
  double a;
  View<const double> x;
  double b;
  View<const double> y;
  View<double> result;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    lane.store(result, a * lane.load(x) + b * lane.load(y));
  }
};

/// Gives each unknown the explicit step of its element.
struct ShapeSteps {
  using Launch = Items<>;
  RealView stiffness;
  int unknowns;  ///< Of an element.
  View<double> shape;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    const int element = item / (Spec::block * unknowns) * Spec::block + item % Spec::block;
    const double fastest = stiffness.as<typename Spec::Scalar>()[element];
    shape[item] = fastest > 0 ? 1 / fastest : 0;
  }
};

/// What `FindImbalance` sums.
enum ImbalanceSum { scaled_squares, tolerated_squares, mass_sum, lacking_mass, imbalance_sums };

/// imbalance = base + step * shape * rate - x.
struct FindImbalance {
  using Launch = Reduction<imbalance_sums, 0, double>;
  View<const double> x;
  View<const double> base;
  View<const double> rate;
  View<const double> shape;
  double step;
  View<const double> tolerances;  ///< For each variable.
  View<const double> volumes;     ///< What each density stands for, and 0 for the other variables.
  View<double> imbalance;
  View<double> sums;

  template <class Spec, class Lane, class Sums>
  FLUVIA_FN void run(const Lane& lane, Sums& totals) const {
    const auto lack = (lane.load(base) - lane.load(x)) + step * lane.load(shape) * lane.load(rate);
    lane.store(imbalance, lack);
    totals.add(lane, scaled_squares, square(lack));
    totals.add(lane, tolerated_squares, square(lack * (1 / tolerances[variable_of<Spec>(lane)])));
    totals.add(lane, mass_sum, lane.load(volumes) * lane.load(x));
    totals.add(lane, lacking_mass, lane.load(volumes) * lack);
  }

  template <class Spec, class Sums>
  FLUVIA_FN void finish(const Sums& totals) const {
    for (int k = 0; k < imbalance_sums; ++k) sums[k] = totals.sum[k];
  }
};

/// The sum of the squares of a change, and the largest share of a density or an energy that it takes away.
struct MeasureChange {
  using Launch = Reduction<1, 1, double>;
  View<const double> x;
  View<const double> change;
  View<double> result;

  template <class Spec, class Lane, class Sums>
  FLUVIA_FN void run(const Lane& lane, Sums& totals) const {
    totals.add(lane, 0, square(lane.load(change)));
    if (variable_of<Spec>(lane) % (Spec::variables - 1) == 0)
      totals.maximize(lane, 0, -lane.load(change) / lane.load(x));
  }

  template <class Spec, class Sums>
  FLUVIA_FN void finish(const Sums& totals) const {
    result[0] = totals.sum[0];
    result[1] = totals.maximum[0];
  }
};

/// Copies a direction, which may be in its place already, and finds its largest magnitude.
struct MeasureDirection {
  using Launch = Reduction<0, 1, float>;
  View<const float> from;
  View<float> z;
  View<double> result;

  template <class Spec, class Lane, class Sums>
  FLUVIA_FN void run(const Lane& lane, Sums& totals) const {
    const auto value = lane.load(from);
    lane.store(z, value);
    totals.maximize(lane, 0, abs(value));
  }

  template <class Spec, class Sums>
  FLUVIA_FN void finish(const Sums& totals) const {
    result[0] = totals.maximum[0];
  }
};

/// The product of the Jacobian with `z`, from the rate at a state that is nudged along `z`.
struct DifferenceRates {
  using Launch = Lanes<double>;
  RealView nudged_rate;
  View<const double> scales;
  View<const double> rate;
  View<const double> shape;
  View<const float> z;
  double step_per_nudge;
  View<double> product;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto nudged = convert<double>(lane.load(nudged_rate.as<typename Spec::Scalar>()));
    const auto gain = nudged * (1 / scales[variable_of<Spec>(lane)]) - lane.load(rate);
    lane.store(product, convert<double>(lane.load(z)) - step_per_nudge * lane.load(shape) * gain);
  }
};

}  // namespace fluvia::cfd
