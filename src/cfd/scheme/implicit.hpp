#pragma once

#include "cfd/scheme/newton.hpp"

namespace fluvia::cfd {

/// A way to take a step by Newton's method.
class ImplicitMethod {
 public:
  ImplicitMethod(Solver& solver, run::StateSet& state)
      : solver_(solver), vectors_(solver), newton_(vectors_, state) {}
  virtual ~ImplicitMethod() = default;

  /// Leaves the result where a Runge-Kutta step would. False if Newton's method fails, which changes nothing.
  virtual bool attempt(double time, double step) = 0;
  const Newton& newton() const { return newton_; }

 protected:
  Solver& solver_;
  Vectors vectors_;
  Newton newton_;
};

/// The diagonally implicit scheme that the case names.
std::unique_ptr<ImplicitMethod> implicit_runge_kutta(Solver& solver, run::StateSet& state);

/// Pseudo-transient continuation to a steady state (Kelley and Keyes, SIAM J. Numer. Anal. 35 (1998) 508).
std::unique_ptr<ImplicitMethod> continuation(Solver& solver, run::StateSet& state);

}  // namespace fluvia::cfd
