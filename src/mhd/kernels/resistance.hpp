#pragma once

#include "mhd/kernels/lattice.hpp"

// Ohm's law in Newtonian flow, under a diagonal metric, by differences of second order.

namespace fluvia::mhd {

/// The resistivity times the current, on the edges along `axis`.
template <int axis>
struct OhmicField {
  using Launch = Lanes<SpecScalar, Work::heavy>;
  Lattice lattice;
  Box box;
  Number time;
  RealView primitives;
  RealView faces;
  RealView ohmic;

  /// The part of the covariant current that comes from the change along `along` of the field's third
  /// component.
  template <class Spec, int along, class Place>
  FLUVIA_FN typename Place::Real current(const Place& site, const typename Place::Offset& edge) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Place::Real;
    constexpr int other = 3 - axis - along;
    if (!Spec::active(along)) return 0;
    const auto covariant = [&](int steps) {
      const auto metric = site.metric_at(site.moved(along, steps + Scalar(0.5), edge));
      const int offset = steps * lattice.stride[along];
      const Real field =
          Spec::active(other)
              ? site.get(faces, other * face_planes + normal_field_plane, offset) / metric.volume
              : site.get(primitives, field_plane + other, offset);
      return field / metric.inverse(other, other);
    };
    const auto curl = [&](const Real& change, Scalar inward) {
      const auto place = site.moved(along, inward, edge);
      const auto metric = site.metric_at(place);
      return change * site.per_width(along, place) / (metric.volume * metric.inverse(axis, axis));
    };
    Real result = site.off_pole(along, curl(covariant(0) - covariant(-1), 0));
    // On a polar axis, Stokes's theorem gives the current from the first ring of cells.
    if constexpr (Spec::azimuth(along) == other) {
      result = select(site.on_side(lattice.poles, along, 0), curl(2 * covariant(0), 0.25), result);
      result = select(site.on_side(lattice.poles, along, 1), curl(-2 * covariant(-1), -0.25), result);
    }
    return site.off_pole(other, result);
  }

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    constexpr int a = (axis + 1) % 3;
    constexpr int b = (axis + 2) % 3;
    const auto edge = site.moved(Spec::active(a) ? a : -1, -0.5, site.moved(Spec::active(b) ? b : -1, -0.5));
    const auto resistivity = Spec::resistivity(site.position_at(edge), time.as<typename Spec::Scalar>())[0];
    // A negative resistivity stops the run.
    site.put(ohmic, axis,
             (resistivity + 0 * sqrt(resistivity)) *
                 (current<Spec, a>(site, edge) - current<Spec, b>(site, edge)));
  }
};

/// Adds the Poynting flux of that electric field to the flux of energy across `axis`.
struct AddOhmicFlux {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  int axis;
  RealView primitives;
  RealView ohmic;
  RealView fluxes;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric(axis);
    typename Lane::Real flux = 0;
    FLUVIA_UNROLL
    for (int i = 0; i < 3; ++i) {
      if (i == axis) continue;
      const int edge = 3 - axis - i;
      const auto field = site.line(primitives, field_plane + i, axis);
      const auto product = (site.get(ohmic, edge) + site.get(ohmic, edge, lattice.stride[i])) *
                           (field(-1) + field(0)) / (4 * metric.inverse(i, i));
      flux += edge == (axis + 1) % 3 ? product : -product;
    }
    site.put(fluxes, energy_law, site.get(fluxes, energy_law) + site.off_pole(axis, flux));
  }
};

/// Adds it to the electric field on the edges along `axis`.
struct AddOhmicField {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  int axis;
  RealView ohmic;
  RealView electric;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (!site.empty()) site.put(electric, axis, site.get(electric, axis) + site.get(ohmic, axis));
  }
};

}  // namespace fluvia::mhd
