#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// A stretch of time over which the equations are smooth. It ends at a driver's knot or where a switch
/// that depends on time alone changes. No step leaves its segment, and within one the switches are held.
template <class Spec, class Lane>
class Segment {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;
  using Inputs = typename System<Spec, Lane>::Inputs;
  using Drivers = typename Spec::Drivers;

 public:
  FLUVIA_FN const Real& end() const { return end_; }

  FLUVIA_FN void rewind(const Batch& batch, const Inputs& p, Mask wanted) {
    unrolled<0, Spec::drivers>([&](auto driver) {
      constexpr int d = decltype(driver)::value;
      if constexpr (entry<Drivers, d, DriverColumn::variants, int>() > 0) {
        set_if(wanted, piece_[d], this->template own_first_piece<d>(batch.pieces.as<const Scalar>(), p));
      } else {
        set_if(wanted, piece_[d], entry<Drivers, d, DriverColumn::start_piece, int>());
      }
      set_if(wanted, cycle_[d], entry<Drivers, d, DriverColumn::start_cycle, Scalar>());
    });
  }

  /// Moves to the segment that starts at the system's time, and sets the system's inputs for it.
  FLUVIA_FN void enter(const Batch& batch, System<Spec, Lane>& system, Mask wanted) {
    Real end = batch.end.as<Scalar>();
    unrolled<0, Spec::drivers>([&](auto d) {
      end = min(end, this->template enter_piece<decltype(d)::value>(batch.pieces.as<const Scalar>(), system,
                                                                    wanted));
    });
    if constexpr (Spec::switches) {
      const Scalar span = batch.end.as<Scalar>() - batch.start.as<Scalar>();
      end = next_switch(system.t, end, span * square(epsilon<Scalar>()), system.p, wanted);
    }
    set_if(wanted, end_, end);
    if constexpr (Spec::held > 0) {
      Array<Real, Spec::held> held;
      // Rounding must not carry the middle of a very short segment to its end.
      const Real middle = system.t + (end - system.t) * Scalar(0.4F);
      Spec::hold(middle, system.p, held);
      for (int k = 0; k < Spec::held; ++k) set_if(wanted, system.p[Spec::inputs - Spec::held + k], held[k]);
    }
  }

 private:
  /// Bisects the variants of driver `d` for the run's key. A key that has none gets the driver's first piece.
  template <int d>
  FLUVIA_FN static Int own_first_piece(View<const Scalar> pieces, const Inputs& p) {
    const auto read = [&](const Int& row, int column) {
      return gather(pieces, row * int(PieceColumn::count) + column);
    };
    const Real key = p[entry<Drivers, d, DriverColumn::selector, int>()];
    Int row = entry<Drivers, d, DriverColumn::last_piece, int>() + 1;
    for (int left = entry<Drivers, d, DriverColumn::variants, int>(); left > 1; left -= left / 2)
      set_if(read(row + left / 2, VariantColumn::key) <= key, row, row + left / 2);
    const Real offset =
        select(read(row, VariantColumn::key) == key, read(row, VariantColumn::first_piece), 0);
    return convert<int>(offset) + entry<Drivers, d, DriverColumn::first_piece, int>();
  }

  /// Loads the polynomial of driver `d` and returns the time until which it holds.
  template <int d>
  FLUVIA_FN Real enter_piece(View<const Scalar> pieces, System<Spec, Lane>& system, Mask wanted) {
    constexpr Scalar period = entry<Drivers, d, DriverColumn::period, Scalar>();
    const auto read = [&](int column) {
      return gather(pieces, piece_[d] * int(PieceColumn::count) + column);
    };
    Real end;
    for (;;) {
      end = read(PieceColumn::end) + cycle_[d] * period;
      const Mask passed = wanted && end <= system.t;
      if (!any(passed)) break;
      const Mask wraps = passed && piece_[d] == entry<Drivers, d, DriverColumn::last_piece, int>();
      set_if(passed, piece_[d], piece_[d] + 1);
      set_if(wraps, piece_[d], entry<Drivers, d, DriverColumn::first_piece, int>());
      set_if(wraps, cycle_[d], cycle_[d] + 1);
    }
    constexpr int first = Spec::swept + d * (PieceColumn::count - 1) - 1;
    set_if(wanted, system.p[first + PieceColumn::origin], read(PieceColumn::origin) + cycle_[d] * period);
    for (int k = PieceColumn::coefficients; k < PieceColumn::count; ++k)
      set_if(wanted, system.p[first + k], read(k));
    return end;
  }

  /// The first time after `from` at which a switch has changed, to the last digit. `Spec::may_switch`
  /// bounds the switches over a whole interval, so no pulse is too short to be found. A search that runs
  /// out of tries returns the time that it has cleared.
  FLUVIA_FN static Real next_switch(Real from, const Real& limit, Scalar resolution, const Inputs& p,
                                    Mask searching) {
    constexpr int tries = 400;
    Real width = limit - from;
    for (int k = 0; k < tries && any(searching); ++k) {
      const Real finest = max(abs(from) * (Scalar(0.6F) * epsilon<Scalar>()), resolution);
      const Real to = min(from + max(width, finest), limit);
      Array<Mask, 1> changes;
      Spec::may_switch(from, to, p, changes);
      const Mask found = changes[0] && width <= finest;
      set_if(searching && (found || !changes[0]), from, to);
      searching = searching && !found && from < limit;
      width *= select(changes[0], Scalar(0.25F), Scalar(1.25F));
    }
    return from;
  }

  Real end_ = 0;
  Array<Int, Spec::drivers> piece_{};
  Array<Real, Spec::drivers> cycle_{};
};

}  // namespace fluvia::ode
