#pragma once

#include "cfd/physics/viscous.hpp"

// Boundary conditions as ghost states (Mengaldo and others, AIAA 2014-2923).

namespace fluvia::cfd {

enum class BoundaryKind {
  characteristic,
  slip_wall,
  adiabatic_wall,
  isothermal_wall,
  subsonic_inflow,
  total_inflow,
  subsonic_outflow,
  supersonic_inflow,
  supersonic_outflow
};

template <class Scalar, int n>
struct Condition {
  using State = Array<Scalar, n>;
  using Vector = Array<Scalar, n - 2>;

  Gas<Scalar> gas;
  BoundaryKind kind;
  /// Density, velocity and pressure. An isothermal wall has its enthalpy in place of the density; a total
  /// inflow has the total enthalpy, the direction and the total pressure.
  State given;
  Vector normal;  ///< Outward, of unit length.

  FLUVIA_FN bool no_slip() const {
    return kind == BoundaryKind::adiabatic_wall || kind == BoundaryKind::isothermal_wall;
  }

  /// The far side of the Riemann problem.
  FLUVIA_FN State ghost(const Flow<Scalar, n>& inner) const {
    const Vector velocity = given_velocity();
    switch (kind) {
      case BoundaryKind::characteristic: return characteristic(inner);
      case BoundaryKind::slip_wall: return mirrored(inner.state);
      case BoundaryKind::adiabatic_wall:
      case BoundaryKind::isothermal_wall:
        return on_wall(inner, tabulate<n - 2>([&](int d) { return 2 * velocity[d] - inner.velocity[d]; }));
      case BoundaryKind::subsonic_inflow: return conserved(gas, given[0], velocity, inner.pressure);
      case BoundaryKind::total_inflow: return expanded_to(inner.pressure);
      case BoundaryKind::subsonic_outflow:
        return conserved(gas, inner.density(), inner.velocity, given[n - 1]);
      case BoundaryKind::supersonic_inflow: return conserved(gas, given[0], velocity, given[n - 1]);
      default: return inner.state;
    }
  }

  /// The same for a Riemann solver in which a jump of pressure moves mass, as it does in all but Rusanov's.
  /// The ghost of an isothermal wall then keeps the inner pressure, or gas would seep through the wall.
  FLUVIA_FN State sealed_ghost(const Flow<Scalar, n>& inner) const {
    Condition sealed = *this;
    if (kind == BoundaryKind::isothermal_wall) sealed.kind = BoundaryKind::adiabatic_wall;
    return sealed.ghost(inner);
  }

  /// The state on the boundary, for gradients and diffusion.
  FLUVIA_FN State surface(const Flow<Scalar, n>& inner) const {
    return no_slip() ? on_wall(inner, given_velocity()) : ghost(inner);
  }

  /// The gradient that drives diffusion through the boundary.
  FLUVIA_FN Gradient<Scalar, n> surface_gradient(const Flow<Scalar, n>& flow,
                                                 Gradient<Scalar, n> gradient) const {
    if (kind == BoundaryKind::adiabatic_wall) {
      const Scalar leak = dot(Slopes<Scalar, n>(flow, gradient).internal_energy, normal);
      FLUVIA_UNROLL
      for (int d = 0; d < n - 2; ++d) gradient[d * n + n - 1] -= leak * normal[d];
    }
    const bool diffuses =
        no_slip() || kind == BoundaryKind::total_inflow || kind == BoundaryKind::supersonic_outflow;
    return diffuses ? gradient : Gradient<Scalar, n>{};
  }

 private:
  FLUVIA_FN Vector given_velocity() const {
    return tabulate<n - 2>([&](int d) { return given[d + 1]; });
  }

  FLUVIA_FN State mirrored(State state) const {
    const Scalar through = dot(tabulate<n - 2>([&](int d) { return state[d + 1]; }), normal);
    FLUVIA_UNROLL
    for (int d = 0; d < n - 2; ++d) state[d + 1] -= 2 * through * normal[d];
    return state;
  }

  FLUVIA_FN State on_wall(const Flow<Scalar, n>& inner, const Vector& velocity) const {
    const Scalar heated = (gas.gamma - 1) / gas.gamma * given[0] * inner.density();
    return conserved(gas, inner.density(), velocity,
                     kind == BoundaryKind::isothermal_wall ? heated : inner.pressure);
  }

  /// The gas of the reservoir after an isentropic expansion.
  FLUVIA_FN State expanded_to(Scalar pressure) const {
    const Scalar exponent = (gas.gamma - 1) / gas.gamma;
    const Scalar enthalpy = given[0] * min(1, pow(pressure / given[n - 1], exponent));
    const Scalar speed = sqrt(2 * (given[0] - enthalpy));
    const auto velocity = tabulate<n - 2>([&](int d) { return speed * given[d + 1]; });
    return conserved(gas, pressure / (exponent * enthalpy), velocity, pressure);
  }

  /// Each Riemann invariant, the entropy and the tangential velocity come from their own upwind side.
  FLUVIA_FN State characteristic(const Flow<Scalar, n>& inner) const {
    const Flow<Scalar, n> far(gas, conserved(gas, given[0], given_velocity(), given[n - 1]));
    const auto invariant = [&](const Flow<Scalar, n>& flow, Scalar sign) {
      return dot(flow.velocity, normal) + sign * 2 / (gas.gamma - 1) * sound_speed(gas, flow);
    };
    const Flow<Scalar, n> upwind = dot(inner.velocity, normal) >= 0 ? inner : far;
    const bool supersonic = abs(dot(far.velocity, normal)) >= sound_speed(gas, far);
    const Scalar leaving = supersonic ? invariant(upwind, 1) : invariant(inner, 1);
    const Scalar entering = supersonic ? invariant(upwind, -1) : invariant(far, -1);
    const Scalar sound = (gas.gamma - 1) / 4 * (leaving - entering);
    const Scalar density =
        upwind.density() * pow(square(sound / sound_speed(gas, upwind)), 1 / (gas.gamma - 1));
    const Scalar change = (leaving + entering) / 2 - dot(upwind.velocity, normal);
    const auto velocity = tabulate<n - 2>([&](int d) { return upwind.velocity[d] + change * normal[d]; });
    return conserved(gas, density, velocity, density * sound * sound / gas.gamma);
  }
};

}  // namespace fluvia::cfd
