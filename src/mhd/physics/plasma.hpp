#pragma once

#include "mhd/physics/gas.hpp"
#include "mhd/physics/metric.hpp"

// Ideal MHD in 3+1 form, after Del Zanna et al., A&A 473 (2007) 11. Newtonian MHD has the
// same fluxes, in terms of other densities.

namespace fluvia::mhd {

template <class Real>
struct Primitive {
  Real density;
  Real pressure;
  /// The velocity times its Lorentz factor, of which every value is physical.
  Vector<Real> motion;
  Vector<Real> field;
};

/// The square of the field in the fluid's frame.
template <bool relativistic, class Real, class Metric>
FLUVIA_FN Real comoving_field_squared(const Primitive<Real>& state, const Metric& metric) {
  const Vector<Real> lowered = metric.lower(state.field);
  if constexpr (relativistic) {
    const Real u2 = dot(metric.lower(state.motion), state.motion);
    return (dot(lowered, state.field) + square(dot(lowered, state.motion))) / (1 + u2);
  } else {
    return dot(lowered, state.field);
  }
}

/// Mass, three covariant momenta, and energy without rest mass.
inline constexpr int fluid_laws = 5;
template <class Real>
using Conserved = Array<Real, fluid_laws>;

template <class Real>
struct SignalSpeeds {
  Real backward;
  Real forward;
};

/// What the normal observer measures of a state.
template <bool relativistic, class Real, class Metric>
struct Plasma {
  using Scalar = ScalarOf<Real>;

  const Metric& metric;
  Vector<Real> field;
  Vector<Real> velocity;
  Vector<Real> momentum;  ///< Covariant.
  Vector<Real> tension;   ///< Covariant: the magnetic stress is minus this times the field.
  Real mass;
  Real energy;  ///< Without rest mass.
  Real pressure;
  Real total_pressure;
  Real along_field;    ///< v.B
  Real field_squared;  ///< In the fluid's frame.
  Real slowness;       ///< 1 - v^2, or 1 in Newtonian flow.
  Real stiffness;      ///< gamma p, in an ideal gas.
  Real inertia;        ///< The enthalpy density, or the density in Newtonian flow.

  template <class Matter>
  FLUVIA_FN Plasma(const Primitive<Real>& state, const Metric& at, const Matter& gas)
      : metric(at),
        field(state.field),
        pressure(state.pressure),
        stiffness(gas.stiffness(state.density, state.pressure)) {
    const Vector<Real> motion = metric.lower(state.motion);
    const Vector<Real> lowered = metric.lower(field);
    const Real u2 = dot(motion, state.motion);
    const Real lab_field_squared = dot(lowered, field);
    const Real heat = gas.heat(state.density, state.pressure);
    if constexpr (relativistic) {
      const Real lorentz = sqrt(1 + u2);
      const Real both = 1 / (lorentz * (1 + lorentz));
      const Real contraction = both * (1 + lorentz);
      slowness = square(contraction);
      along_field = dot(motion, field) * contraction;
      field_squared = lab_field_squared * slowness + square(along_field);
      total_pressure = state.pressure + Scalar(0.5) * field_squared;
      mass = state.density * lorentz;
      inertia = state.density + heat;
      const Real moving = inertia * (1 + u2) + lab_field_squared;
      // The kinetic part is written so that slow flow loses no digits.
      energy = (mass * u2 * both * lorentz + heat * (1 + u2)) + (lab_field_squared - total_pressure);
      for (int i = 0; i < 3; ++i) {
        const Real covariant = motion[i] * contraction;
        velocity[i] = state.motion[i] * contraction;
        momentum[i] = moving * covariant - along_field * lowered[i];
        tension[i] = lowered[i] * slowness + along_field * covariant;
      }
    } else {
      slowness = 1;
      along_field = dot(motion, field);
      field_squared = lab_field_squared;
      total_pressure = state.pressure + Scalar(0.5) * field_squared;
      mass = inertia = state.density;
      energy = heat - state.pressure + Scalar(0.5) * (mass * u2 + field_squared);
      velocity = state.motion;
      tension = lowered;
      for (int i = 0; i < 3; ++i) momentum[i] = mass * motion[i];
    }
  }

  /// The velocity at which the field is carried through the coordinates.
  FLUVIA_FN Real transport(int axis) const { return metric.coordinate_speed(velocity[axis], axis); }

  FLUVIA_FN Conserved<Real> densities() const {
    return {{mass, momentum[0], momentum[1], momentum[2], energy}};
  }

  FLUVIA_FN Conserved<Real> flux(int axis) const {
    const Real speed = transport(axis);
    const Real push = metric.lapse * total_pressure;
    const Real normal_field = metric.lapse * field[axis];
    Conserved<Real> result;
    result[0] = mass * speed;
    for (int i = 0; i < 3; ++i) result[1 + i] = momentum[i] * speed - tension[i] * normal_field;
    result[1 + axis] += push;
    result[4] = energy * speed + push * velocity[axis] - along_field * normal_field;
    return result;
  }

  /// The fast waves' speeds; in relativistic flow, the bound of Gammie et al., ApJ 589 (2003) 444.
  FLUVIA_FN SignalSpeeds<Real> signals(int axis) const {
    const Real v = velocity[axis];
    const Real restoring = stiffness + field_squared;
    if constexpr (relativistic) {
      const Real rest = inertia - stiffness;
      const Real whole = rest + restoring * slowness;
      const Real spread =
          sqrt(restoring * slowness * max(whole * metric.inverse(axis, axis) - rest * v * v, 0));
      const Real scale = 1 / whole;
      return {metric.coordinate_speed((rest * v - spread) * scale, axis),
              metric.coordinate_speed((rest * v + spread) * scale, axis)};
    } else {
      const Real sum = restoring * metric.inverse(axis, axis);
      const Real product = stiffness * square(field[axis]) * metric.inverse(axis, axis);
      const Real fast = sqrt((sum + sqrt(max(sum * sum - 4 * product, 0))) / (2 * inertia));
      return {v - fast, v + fast};
    }
  }

  /// The source of one covariant momentum, from the slopes of the metric's terms along that axis. It leaves
  /// out the gas pressure times the slope of a face's area, lapse times volume. The scheme differences that
  /// area as it does the fluxes, so that a uniform pressure moves nothing.
  FLUVIA_FN Real force(const Array<Real, metric_terms>& slopes) const {
    const Vector<Real> carried = metric.raise(momentum);
    const Vector<Real> pulled = metric.raise(tension);
    const Real magnetic_pressure = Scalar(0.5) * field_squared;
    Real stress = 0;
    Real dragging = 0;
    FLUVIA_UNROLL
    for (int i = 0; i < 3; ++i) {
      dragging += momentum[i] * slopes[1 + i];
      FLUVIA_UNROLL
      for (int k = 0; k < 3; ++k) {
        stress +=
            (carried[i] * velocity[k] - pulled[i] * field[k] + magnetic_pressure * metric.inverse(i, k)) *
            slopes[4 + symmetric(i, k)];
      }
    }
    return Scalar(0.5) * metric.lapse * stress + dragging - (energy + mass + pressure) * slopes[0];
  }
};

/// Local densities or fluxes, as the scheme evolves them: for each coordinate volume, and with the energy at
/// infinity, which has no source in a stationary spacetime.
template <class Real, class Metric>
FLUVIA_FN Conserved<Real> to_grid(Conserved<Real> u, const Metric& metric) {
  if constexpr (Metric::curved) {
    u[4] =
        metric.lapse * u[4] + (metric.lapse - 1) * u[0] - dot(metric.shift, Vector<Real>{{u[1], u[2], u[3]}});
    for (int law = 0; law < fluid_laws; ++law) u[law] *= metric.volume;
  }
  return u;
}

template <class Real, class Metric>
FLUVIA_FN Conserved<Real> from_grid(Conserved<Real> u, const Metric& metric) {
  if constexpr (Metric::curved) {
    const Real scale = 1 / metric.volume;
    for (int law = 0; law < fluid_laws; ++law) u[law] *= scale;
    u[4] = (u[4] + (1 - metric.lapse) * u[0] + dot(metric.shift, Vector<Real>{{u[1], u[2], u[3]}})) /
           metric.lapse;
  }
  return u;
}

/// `motion`, changed along `axis` so that the gas keeps its place on that axis.
template <bool relativistic, class Real, class Metric>
FLUVIA_FN Vector<Real> halted(Vector<Real> motion, const Metric& metric, int axis) {
  if constexpr (relativistic && Metric::curved) {
    const Real lorentz = sqrt(1 + dot(metric.lower(motion), motion));
    motion[axis] = lorentz * metric.shift[axis] / metric.lapse;
    // Where nothing can stand still, the Lorentz factor is no more than doubled.
    const Real slowness = max(square(lorentz) - dot(metric.lower(motion), motion), ScalarOf<Real>(0.25));
    const Real scale = 1 / sqrt(slowness);
    for (int i = 0; i < 3; ++i) motion[i] *= scale;
  } else {
    motion[axis] = 0;
  }
  return motion;
}

/// The two-wave solver of Harten, Lax and van Leer.
template <class Real>
struct Hll {
  Real left_share;
  Real right_share;
  Real diffusion;

  /// `forward` and `backward` are the largest speeds in each sense, and neither is negative.
  FLUVIA_FN Hll(const Real& forward, const Real& backward) {
    const Real scale = 1 / (forward + backward);
    left_share = forward * scale;
    right_share = backward * scale;
    diffusion = forward * backward * scale;
  }

  FLUVIA_FN Real mean(const Real& left, const Real& right) const {
    return left_share * left + right_share * right;
  }
  FLUVIA_FN Real flux(const Real& left_flux, const Real& right_flux, const Real& jump) const {
    return mean(left_flux, right_flux) - diffusion * jump;
  }
};

/// The flux of the field's component `across` through a face across `axis`, between two `Plasma`s.
template <class Real, class Matter>
FLUVIA_FN Real field_flux(const Hll<Real>& hll, const Matter& left, const Matter& right, int axis,
                          int across) {
  const Real carried =
      hll.flux(left.transport(axis) * left.field[across], right.transport(axis) * right.field[across],
               right.field[across] - left.field[across]);
  return carried - hll.mean(left.transport(across), right.transport(across)) * left.field[axis];
}

}  // namespace fluvia::mhd
