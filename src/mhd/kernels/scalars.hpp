#pragma once

#include "mhd/kernels/lattice.hpp"

// A passive scalar is an amount for each mass. The scheme conserves that times the mass, which is `carried`.

namespace fluvia::mhd {

/// The flux of mass times the upwind value, so that a uniform scalar stays uniform.
struct ScalarFluxes {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  int axis;
  RealView scalars;
  RealView marks;
  RealView fluid_fluxes;
  RealView fluxes;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto mark = site.highest(marks, axis, -1, 0);
    const auto mass = site.get(fluid_fluxes, mass_law);
    for (int k = 0; k < Spec::scalars; ++k) {
      const auto sides = reconstruct<Spec::reconstruction>(site.line(scalars, k, axis), mark);
      site.put(fluxes, k, mass * select(mass >= 0, sides.left, sides.right));
    }
  }
};

struct ApplyScalarFluxes {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  int axis;
  RealView marks;
  RealView fluxes;
  Blend carried;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    for (int k = 0; k < Spec::scalars; ++k) {
      const auto through = [&](int face) {
        return corrected<Spec>(site.line(fluxes, k, axis, face * lattice.stride[axis]),
                               site.highest(marks, axis, face - 2, face + 1));
      };
      carried.advance(site, k, (through(0) - through(1)) * site.per_width(axis));
    }
  }
};

/// Finds the scalars from what is carried or, after a repair has changed the mass, the other way round.
struct ConvertScalars {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  int to_carried;
  RealView fluid;
  RealView carried;
  RealView scalars;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto mass = site.get(fluid, mass_law);
    for (int k = 0; k < Spec::scalars; ++k) {
      if (to_carried != 0) {
        site.put(carried, k, mass * site.get(scalars, k));
      } else {
        site.put(scalars, k, select(mass > 0, site.get(carried, k) / mass, site.get(scalars, k)));
      }
    }
  }
};

}  // namespace fluvia::mhd
