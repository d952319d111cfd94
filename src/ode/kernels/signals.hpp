#pragma once

#include "ode/kernels/interpolant.hpp"

namespace fluvia::ode {

/// The linear parts of a model's watched formulas, as polynomials in the share of a step. `Watch` describes
/// them.
template <class Spec, class Lane>
class Signals {
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Values = Array<Real, Spec::signals>;
  static constexpr int degree = Interpolant<Spec, Real>::degree;

 public:
  FLUVIA_FN Signals(const System<Spec, Lane>& system, const Real& h, const Interpolant<Spec, Real>& solution)
      : system_(system) {
    FLUVIA_UNROLL
    for (int power = 0; power <= degree; ++power) {
      Values values;
      if (power == 0) {
        Spec::signal_values(system.t, solution.coefficients(0), system.p, values);
      } else {
        Spec::signal_changes(power == 1 ? h + system.t_rest : Real(0), solution.coefficients(power), system.p,
                             values);
      }
      for (int k = 0; k < Spec::signals; ++k) signals_[k].c[power] = values[k];
    }
  }

  FLUVIA_FN Mask may_change_twice(const Real& from, const Real& to) const {
    const Part part = over(from, to);
    Array<Mask, 1> result;
    Spec::may_change_twice(part.first, part.last, part.low, part.high, part.least, part.most, system_.p,
                           result);
    return result[0];
  }

  FLUVIA_FN Mask may_hide_pulse() const {
    const Part part = over(0, 1);
    Array<Mask, 1> result;
    Spec::may_hide_pulse(part.first, part.last, part.low, part.high, part.least, part.most, system_.p,
                         result);
    return result[0];
  }

 private:
  struct Part {
    Values first, last, low, high, least, most;
  };

  FLUVIA_FN Part over(const Real& from, const Real& to) const {
    Part part;
    for (int k = 0; k < Spec::signals; ++k) {
      const Extent<Real> extent = signals_[k].extent(from, to - from);
      part.first[k] = extent.first;
      part.last[k] = extent.last;
      part.low[k] = extent.low;
      part.high[k] = extent.high;
      part.least[k] = extent.least;
      part.most[k] = extent.most;
    }
    return part;
  }

  const System<Spec, Lane>& system_;
  Array<Polynomial<Real, degree>, Spec::signals> signals_;
};

}  // namespace fluvia::ode
