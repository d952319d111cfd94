#pragma once

#include "ode/kernels/samplers.hpp"

namespace fluvia::ode {

/// Takes statistics from the whole of the dense output. A channel is a summarised variable, or its first or
/// second derivative. A step is split into pieces on which a polynomial fits each variable to its tolerance;
/// for a state that is the step itself. The integrals and the turning points are those of the polynomials.
template <class Spec, class Lane>
class DenseSummaries {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  using Running = Statistics<Spec, Lane>;
  using Noise = typename Windows<Spec, Lane>::Values;
  static constexpr int degree = 8;
  using Fit = Polynomial<Real, degree>;  ///< From -1 to 1.

 public:
  /// Every step has something to give.
  FLUVIA_FN Real next_time() const { return -infinity<Scalar>(); }
  FLUVIA_FN Windows<Spec, Lane>& windows() { return windows_; }
  FLUVIA_FN void rewind(const Batch& /*batch*/, Mask wanted) { windows_.rewind(wanted); }

  FLUVIA_FN void sample(const Batch& batch, const Lane& lane, const Int& run,
                        const System<Spec, Lane>& system, const Stretch<Spec, Lane>& stretch,
                        const Interpolant<Spec, Real>& solution) {
    // A variable that is nothing but rounding fits nowhere.
    constexpr Scalar most_halvings = 200;
    constexpr Scalar shortest_piece = 0x1p-20F;
    const Scalar start = batch.summary_start.as<Scalar>();
    Mask going = stretch.accepted && stretch.end > start && windows_.written() < Scalar(batch.windows);
    Real from = min(stretch.share(system, start), stretch.reach);
    Real length = 1;
    Real halvings = 0;
    while (any(going)) {
      const Real edge = window_end(batch);
      const Real limit =
          select(edge < stretch.end, clamp(stretch.share(system, edge), from, stretch.reach), stretch.reach);
      const Real to = min(from + length, limit);
      Piece piece{system.t + (system.t_rest + from * stretch.h), (to - from) * stretch.h};
      fit(system, stretch.h, solution, from, to, piece);
      piece.fits_well = !misfits(batch, piece);
      const Mask taken =
          going && (piece.fits_well || to - from <= shortest_piece || halvings >= most_halvings);
      if (any(taken)) add(batch, lane, run, piece, taken);
      halvings += select(taken, Scalar(0), Scalar(1));
      length = select(taken, 2 * length, (to - from) / 2);
      set_if(taken, from, to);
      const Mask arrived = taken && to >= limit;
      windows_.close(batch, lane, run, arrived && edge <= stretch.end);
      going = going && !(arrived && edge >= stretch.end) && windows_.written() < Scalar(batch.windows);
    }
  }

 private:
  struct Piece {
    Real start;
    Real duration;
    Array<Fit, Spec::channels> fits;
    Array<Real, Spec::channels> first;  ///< The values at the ends, free of the fit's rounding.
    Array<Real, Spec::channels> last;
    Noise noise;
    Mask fits_well;  ///< If not, as across a branch cut, the fits' turning points are not the variables'.

    FLUVIA_FN Real time(const Real& x) const { return start + (x + 1) / 2 * duration; }
  };

  FLUVIA_FN Real window_end(const Batch& batch) const {
    const Real count = windows_.written() + 1;
    const Real edge = batch.summary_start.as<Scalar>() + count * batch.summary_interval.as<Scalar>();
    return select(count < Scalar(batch.windows), min(edge, batch.end.as<Scalar>()), batch.end.as<Scalar>());
  }

  /// The extremes of Chebyshev's polynomial of this degree.
  FLUVIA_FN static constexpr Scalar node(int j) {
    const int k = j < degree / 2 ? degree / 2 - j : j - degree / 2;
    Scalar size = k == 0 ? 0 : 1;
    if (k == 1) size = Scalar(0.38268343236508977);
    if (k == 2) size = Scalar(0.70710678118654752);
    if (k == 3) size = Scalar(0.92387953251128676);
    return j < degree / 2 ? -size : size;
  }

  /// The equations give the states' derivatives, but a stiff one magnifies the error of the dense output. So
  /// theirs count only as far as they agree with the dense output's own.
  template <int order>
  FLUVIA_FN static void restrain(const System<Spec, Lane>& system, const Real& h,
                                 const Interpolant<Spec, Real>& solution, const Real& share,
                                 Vector& derivative) {
    if constexpr (Spec::Method::family != Family::explicit_) {
      const Vector dense = solution.template derivative<order>(share);
      const Real scale = order == 1 ? 1 / h : 1 / square(h);
      for (int i = 0; i < Spec::states; ++i) {
        const Real slack = Scalar(order == 1 ? 10 : 100) * system.tolerance(i, abs(system.y[i]));
        derivative[i] = clamp(derivative[i], (dense[i] - slack) * scale, (dense[i] + slack) * scale);
      }
    }
  }

  FLUVIA_FN static Array<Real, Spec::channels> channels(const System<Spec, Lane>& system, const Real& h,
                                                        const Interpolant<Spec, Real>& solution,
                                                        const Real& share) {
    const Real time = system.t + (system.t_rest + share * h);
    const Vector y = solution(share);
    Vector velocity{};
    Vector acceleration{};
    if constexpr (Spec::highest_order >= 1) {
      system.rates(time, y, velocity);
      restrain<1>(system, h, solution, share, velocity);
    }
    if constexpr (Spec::highest_order >= 2) {
      Spec::accelerations(time, y, velocity, system.p, acceleration);
      restrain<2>(system, h, solution, share, acceleration);
    }
    Array<Real, Spec::channels> values;
    Spec::channel_values(time, y, velocity, acceleration, system.p, values);
    return values;
  }

  /// Fits the channels between two shares of the step.
  FLUVIA_FN static void fit(const System<Spec, Lane>& system, const Real& h,
                            const Interpolant<Spec, Real>& solution, const Real& from, const Real& to,
                            Piece& piece) {
    Real inset = 0;
    for (int j = 0; j <= degree;) {
      const Real share = from + (to - from) * (1 + node(j) * (1 - inset)) / 2;
      const auto values = channels(system, h, solution, j == degree ? select(inset > 0, share, to) : share);
      Real sum = 0;
      for (int k = 0; k < Spec::channels; ++k) sum += piece.fits[k].c[j] = values[k];
      // A formula such as x / (x + y) may have no value at the very start.
      const Mask again = !is_finite(sum) && inset == 0;
      if (any(again)) {
        set_if(again, inset, 64 * epsilon<Scalar>());
        continue;
      }
      inset = 0;
      ++j;
    }
    for (int k = 0; k < Spec::channels; ++k) {
      piece.first[k] = piece.fits[k].c[0];
      piece.last[k] = piece.fits[k].c[degree];
      interpolate(piece.fits[k].c);
    }
    const Real middle = (from + to) / 2;
    piece.noise = Windows<Spec, Lane>::noise(system, system.t + middle * h, solution(middle));
  }

  /// Turns values at the nodes into coefficients, by way of Newton's divided differences.
  FLUVIA_FN static void interpolate(Array<Real, degree + 1>& c) {
    FLUVIA_UNROLL
    for (int pass = 1; pass <= degree; ++pass) {
      FLUVIA_UNROLL
      for (int j = degree; j >= pass; --j) c[j] = (c[j] - c[j - 1]) * (1 / (node(j) - node(j - pass)));
    }
    FLUVIA_UNROLL
    for (int pass = degree - 1; pass >= 0; --pass) {
      FLUVIA_UNROLL
      for (int j = pass; j < degree; ++j) c[j] -= node(pass) * c[j + 1];
    }
  }

  FLUVIA_FN static Real tolerance(const Batch& batch, const Piece& piece, int channel) {
    const Real size =
        max(max(abs(piece.first[channel]), abs(piece.last[channel])), abs(piece.fits[channel].c[0]));
    const Real relative = batch.rtol.as<Scalar>() * size;
    return channel < Spec::summarised ? max(piece.noise[channel], relative) : relative;
  }

  /// Judges by the last two coefficients in Chebyshev's basis.
  FLUVIA_FN static Mask misfits(const Batch& batch, const Piece& piece) {
    Mask result = false;
    for (int v = 0; v < Spec::summarised; ++v) {
      const Real tail =
          (abs(piece.fits[v].c[degree]) + 2 * abs(piece.fits[v].c[degree - 1])) * Scalar(1.0 / 128);
      result = result || tail > tolerance(batch, piece, v);
    }
    return result;
  }

  template <int v>
  FLUVIA_FN void weigh(const Piece& piece, Mask wanted) {
    Array<Real, degree + 1> c = piece.fits[v].c;
    Real above = 0;  // The mean, less the constant term.
    for (int k = 2; k <= degree; k += 2) above += c[k] * (1 / Scalar(k + 1));
    const Real mean = c[0] + above;
    c[0] = -above;
    Real variance = 0;
    FLUVIA_UNROLL
    for (int j = 0; j <= degree; ++j) {
      FLUVIA_UNROLL
      for (int k = j; k <= degree; k += 2)
        variance += c[j] * c[k] * (Scalar(k == j ? 1 : 2) / Scalar(j + k + 1));
    }
    windows_[v].template weigh<v>(wanted && piece.duration > 0, piece.duration,
                                  piece.duration / windows_.weight(), mean, max(variance, 0));
  }

  /// Calls `visit(wanted, x)` for each turning point, in order. Wiggles below `negligible` may be left out.
  template <class Visit>
  FLUVIA_FN static void for_each_turn(const Fit& fit, const Real& negligible, Mask going,
                                      const Visit& visit) {
    constexpr int most_tries = 60;
    const auto slope = fit.derivative();
    Real from = -1;
    Real length = 2;
    for (int tries = 0; any(going); ++tries) {
      const Real to = min(from + length, 1);
      const Extent<Real> extent = slope.extent(from, to - from);
      const Mask tangled = extent.low < 0 && extent.high > 0 && !extent.monotone() &&
                           (extent.high - extent.low) * (to - from) > negligible;
      const Mask clear = tries < most_tries ? going && !tangled : going;
      const Mask turns = clear && (slope(from) > 0) != (slope(to) > 0);
      if (any(turns)) visit(turns, root(slope, from, to));
      length = select(clear, 2 * length, (to - from) / 2);
      set_if(clear, from, to);
      going = going && from < 1;
    }
  }

  /// Bisection, then a secant.
  FLUVIA_FN static Real root(const Polynomial<Real, degree - 1>& slope, Real low, Real high) {
    const Mask rising = slope(low) > 0;
    for (int k = 0; k < 14; ++k) {
      const Real middle = (low + high) / 2;
      const Mask before = (slope(middle) > 0) == rising;
      set_if(before, low, middle);
      set_if(!before, high, middle);
    }
    const Real at_low = slope(low);
    return low + (high - low) * min(at_low / (at_low - slope(high)), 1);
  }

  FLUVIA_FN void add(const Batch& batch, const Lane& lane, const Int& run, const Piece& piece, Mask wanted) {
    windows_.add_weight(wanted, piece.duration);
    const Int row = windows_.row(batch, run);
    unrolled<0, Spec::channels>([&](auto channel) {
      constexpr int k = decltype(channel)::value;
      constexpr int v = entry<typename Spec::Channels, k, 0, int>();
      constexpr int order = entry<typename Spec::Channels, k, 1, int>();
      if constexpr (order == 0) this->template weigh<v>(piece, wanted);
      if constexpr (order == 0 && Running::template asks<v, Statistic::apd50, Statistic::apd90>) {
        constexpr int chords = 32;
        for (int j = 0; j <= chords; ++j) {
          const Real x = Scalar(2 * j - chords) / chords;
          // Neighbouring pieces share a point, and rounding would give the gap between its copies any slope.
          const Mask is_new = j > 0 ? Mask(true) : windows_.weight() == piece.duration;
          windows_[v].template follow_potential<v>(wanted && is_new, piece.time(x), piece.fits[k](x));
        }
      }
      if constexpr (order > 0 || Running::template asks_extremes<v> || Running::template asks_turns<v>) {
        const auto visit = [&](Mask which, const Real& x, const Real& value) {
          if constexpr (order == 0) {
            windows_[v].template visit<v>(batch, lane, {which, piece.time(x), row}, value, piece.noise[v]);
          } else {
            windows_[v].widen(order, value, which);
          }
        };
        visit(wanted, -1, piece.first[k]);
        for_each_turn(piece.fits[k], tolerance(batch, piece, k) / 16, wanted && piece.fits_well,
                      [&](Mask which, const Real& x) { visit(which, x, piece.fits[k](x)); });
        visit(wanted, 1, piece.last[k]);
      }
    });
  }

  Windows<Spec, Lane> windows_;
};

}  // namespace fluvia::ode
