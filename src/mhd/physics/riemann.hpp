#pragma once

#include "mhd/physics/newtonian_fans.hpp"
#include "mhd/physics/relativistic_fans.hpp"

namespace fluvia::mhd {

/// Three unit vectors at a face across `axis`, of which the first is normal to it. In their terms any
/// spacetime is flat there (White, Stone and Gammie, ApJS 225 (2016) 22).
template <int axis, class Real, class Metric>
struct FaceFrame {
  Matrix<Real, 3> units;    ///< Contravariant.
  Matrix<Real, 3> lowered;  ///< Covariant.

  FLUVIA_FN explicit FaceFrame(const Metric& metric) {
    if constexpr (Metric::curved) {
      FLUVIA_UNROLL
      for (int k = 0; k < 3; ++k) {
        Vector<Real> unit = {{Real(0), Real(0), Real(0)}};
        unit[(axis + k) % 3] = 1;
        if (k == 0) unit = metric.raise(unit);
        if (k == 2) unit[(axis + 1) % 3] = -lowered[1][(axis + 2) % 3] * units[1][(axis + 1) % 3];
        const Vector<Real> covector = metric.lower(unit);
        const Real scale = 1 / sqrt(dot(covector, unit));
        FLUVIA_UNROLL
        for (int i = 0; i < 3; ++i) {
          units[k][i] = scale * unit[i];
          lowered[k][i] = scale * covector[i];
        }
      }
    }
  }

  FLUVIA_FN Vector<Real> from_grid(const Vector<Real>& vector) const {
    if constexpr (Metric::curved) return multiply(lowered, vector);
    return {{vector[axis], vector[(axis + 1) % 3], vector[(axis + 2) % 3]}};
  }

  /// Component `i` on the grid, in the `basis` of either kind.
  FLUVIA_FN static Real to_grid(const Vector<Real>& local, const Matrix<Real, 3>& basis, int i) {
    if constexpr (Metric::curved)
      return local[0] * basis[0][i] + local[1] * basis[1][i] + local[2] * basis[2][i];
    return local[(i + 3 - axis) % 3];
  }
};

template <bool relativistic, class Real, class Matter>
FLUVIA_FN Fan<Real> open_fan(const Sides<Primitive<Real>>& states, const Matter& gas,
                             const Real& face_speed) {
  const FlatMetric<Real> flat;
  using Flat = Plasma<relativistic, Real, FlatMetric<Real>>;
  const Flat left(states.left, flat, gas);
  const Flat right(states.right, flat, gas);
  const auto bank = [](const Flat& plasma, const Real& front) {
    Bank<Real> side{{}, {}, plasma.velocity, plasma.total_pressure, front};
    const Conserved<Real> densities = plasma.densities();
    const Conserved<Real> fluxes = plasma.flux(0);
    FLUVIA_UNROLL
    for (int law = 0; law < fluid_laws; ++law) {
      const bool has_rest_mass = relativistic && law == energy_law;
      side.densities[law] = has_rest_mass ? densities[law] + densities[mass_law] : densities[law];
      side.fluxes[law] = has_rest_mass ? fluxes[law] + fluxes[mass_law] : fluxes[law];
    }
    FLUVIA_UNROLL
    for (int k = 1; k < 3; ++k) {
      side.densities[field_law + k] = plasma.field[k];
      side.fluxes[field_law + k] =
          plasma.velocity[0] * plasma.field[k] - plasma.velocity[k] * plasma.field[0];
    }
    return side;
  };
  const SignalSpeeds<Real> from_left = left.signals(0);
  const SignalSpeeds<Real> from_right = right.signals(0);
  return {bank(left, min(from_left.backward, from_right.backward)),
          bank(right, max(from_left.forward, from_right.forward)), states.left.field[0], face_speed};
}

/// The fluxes through a face, like those of `Plasma::flux` and `field_flux`.
template <class Real>
struct FaceFlux {
  Conserved<Real> fluid;
  Vector<Real> field;  ///< The component along the face's own axis has no meaning.
  Real sum;            ///< Of them all. It is not finite if the solver has found no physical fan.
};

/// HLLC or HLLD, under any metric.
template <Riemann solver, bool relativistic, int axis, class Real, class Metric, class Matter>
FLUVIA_FN FaceFlux<Real> resolve_fan(const Sides<Primitive<Real>>& states, const Metric& metric,
                                     const Matter& gas) {
  const FaceFrame<axis, Real, Metric> frame(metric);
  const auto local = [&](const Primitive<Real>& state) {
    return Primitive<Real>{state.density, state.pressure, frame.from_grid(state.motion),
                           frame.from_grid(state.field)};
  };
  // How fast the coordinate changes for what moves across the face at unit speed.
  const Real pace = metric.lapse * sqrt(metric.inverse(axis, axis));
  const Real face_speed = -metric.coordinate_speed(Real(0), axis) / pace;
  const Fan<Real> fan = open_fan<relativistic>(
      Sides<Primitive<Real>>{local(states.left), local(states.right)}, gas, face_speed);
  Laws<Real> flux;
  if constexpr (relativistic) {
    flux = solver == Riemann::hllc ? relativistic_hllc(fan) : relativistic_hlld(fan);
    flux[energy_law] -= flux[mass_law];
  } else {
    flux = solver == Riemann::hllc ? newtonian_hllc(fan) : newtonian_hlld(fan);
  }
  const Vector<Real> momentum{{flux[momentum_law], flux[momentum_law + 1], flux[momentum_law + 2]}};
  const Vector<Real> field{{-face_speed * fan.normal_field, flux[field_law + 1], flux[field_law + 2]}};
  FaceFlux<Real> result;
  result.fluid[mass_law] = pace * flux[mass_law];
  result.fluid[energy_law] = pace * flux[energy_law];
  result.sum = flux[mass_law] + flux[energy_law];
  FLUVIA_UNROLL
  for (int i = 0; i < 3; ++i) {
    result.fluid[momentum_law + i] = pace * frame.to_grid(momentum, frame.lowered, i);
    // The shift carries the normal field along the face.
    result.field[i] = pace * frame.to_grid(field, frame.units, i) -
                      metric.coordinate_speed(Real(0), i) * states.left.field[axis];
    result.sum += momentum[i] + field[i];
  }
  return result;
}

}  // namespace fluvia::mhd
