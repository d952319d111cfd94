#pragma once

#include "cfd/kernels/elements.hpp"
#include "cfd/physics/riemann.hpp"
#include "cfd/physics/viscous.hpp"

namespace fluvia::cfd {

/// The first half of a Navier-Stokes stage, by the local discontinuous Galerkin method (Cockburn and Shu,
/// SIAM J. Numer. Anal. 35 (1998) 2440): all that needs the gradient, which never leaves the team, or the
/// neighbours' solution.
struct Diffuse {
  using Launch = Teams<128>;
  template <class Spec>
  using Scratch = TeamScratch<Spec>;

  Elements elements;
  RealView solution;
  RealView traces;
  RealView artificial_viscosity;  ///< Of each element.
  RealView divergence;       ///< Out: that of the whole flux, before the faces' share. May be `solution`.
  RealView face_fluxes;      ///< Out: each side's part of the common flux. Zeros are not written.
  RealView ghost_gradients;  ///< Out: the gradient, then the artificial viscosity, for each ghost.
  RealView kept_gradient;    ///< Out, unless it is empty.
  int first_block;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    constexpr int n = Spec::variables;
    constexpr int slopes = Spec::dimension * n;
    constexpr int state_rows = (Spec::points + Spec::flux_points) * n;
    const int block = first_block + team.index();
    const auto state = working_rows<Spec, n>(team, scratch, elements.overflow, 0);
    const auto gradient = working_rows<Spec, slopes>(team, scratch, elements.overflow, state_rows);
    const auto flux = working_rows<Spec, slopes>(
        team, scratch, elements.overflow, state_rows + (Spec::anti_aliased ? Spec::points * slopes : 0));
    load_state<Spec>(team, state);
    find_gradient<Spec>(team, state, gradient);
    apply_on_demand<Spec, slopes>(typename Spec::ToFaces{}, team, elements.tables, reading(gradient),
                                  [&](const auto& lane, int point, const auto& at_face) {
                                    diffuse_through_face<Spec>(lane, block, point, at_face);
                                  });
    const auto both = [&](const auto& lane, int, int point, int v) {
      return v < n ? state.get(lane, point, v) : gradient.get(lane, point, v - n);
    };
    for_each_volume_point<Spec, n + slopes>(
        team, elements.tables, both, [&](const auto& lane, int point, const auto& values) {
          store_flux<Spec>(lane, block, point, tabulate<n>([&](int v) { return values[v]; }),
                           tabulate<slopes>([&](int k) { return values[n + k]; }), flux);
        });
    const auto result = rows<Spec, n>(divergence, block, Spec::points);
    apply<Spec, n>(typename Spec::Divergence{}, team, elements.tables, reading_by_axis<Spec>(flux),
                   summing(result));
  }

 private:
  /// The solution, followed by its common values at the flux points.
  template <class Spec, class Team, class State>
  FLUVIA_FN void load_state(const Team& team, const State& state) const {
    constexpr int n = Spec::variables;
    const int block = first_block + team.index();
    for_each_in_block<Spec, Spec::points>(team, [&](int point, const auto& lane) {
      state.store(lane, point, rows<Spec, n>(solution, block, Spec::points).load(lane, point));
    });
    for_each_in_block<Spec, Spec::flux_points>(team, [&](int point, const auto& lane) {
      const auto link = elements.link<Spec>(lane, block, point);
      const auto share = select(link.ghost, 1, link.template share<Spec>());
      auto common = elements.traces<Spec>(traces, block).template load<n>(lane, point);
      if (lane.any(share != 0)) {
        const auto far = link.template gather<Spec>(lane, traces);
        start_flux<Spec>(lane, block, point, link, common, far);
        common = tabulate<n>([&](int v) { return common[v] + share * (far[v] - common[v]); });
      }
      state.store(lane, Spec::points + point, common);
    });
  }

  /// The part of the common flux that needs no gradient.
  template <class Spec, class Lane, class State>
  FLUVIA_FN void start_flux(const Lane& lane, int block, int point, const Link<Lane>& link, const State& near,
                            const State& far) const {
    const auto leads = link.template leads<Spec>();
    auto flux = near;
    if (lane.any(leads))
      flux =
          common_flux<Spec::riemann>(Spec::gas(), near, far, elements.normal<Spec>(lane, block, point).unit);
    elements.traces<Spec>(face_fluxes, block).store(lane, point, tabulate<Spec::variables>([&](int v) {
                                                      return select(
                                                          leads, flux[v] + Spec::ldg_tau * (near[v] - far[v]),
                                                          0);
                                                    }));
  }

  template <class Spec, class Team, class State, class Values>
  FLUVIA_FN void find_gradient(const Team& team, const State& state, const Values& gradient) const {
    constexpr int n = Spec::variables;
    constexpr int d = Spec::dimension;
    const int block = first_block + team.index();
    apply<Spec, n>(typename Spec::Gradient{}, team, elements.tables, reading(state),
                   [&](const auto& lane, int axis, int point, const auto& slope) {
                     gradient.store(lane, point, slope, axis * n);
                   });
    for_each_in_block<Spec, Spec::points>(team, [&](int point, const auto& lane) {
      rows<Spec, n>(solution, block + 1, Spec::points).prefetch(lane, point);
      if (divergence.data != solution.data)
        rows<Spec, n>(divergence, block, Spec::points).prefetch(lane, point);
      const auto scale = elements.inverse_determinant<Spec>(lane, block, point);
      const auto chain = tabulate<d * d>(
          [&](int k) { return scale * elements.cofactors<Spec>(lane, block, point, k / d)[k % d]; });
      const auto reference = gradient.load(lane, point);
      const auto physical = tabulate<d * n>([&](int k) {
        return dot(tabulate<d>([&](int axis) { return chain[axis * d + k / n]; }),
                   tabulate<d>([&](int axis) { return reference[axis * n + k % n]; }));
      });
      gradient.store(lane, point, physical);
    });
    if (kept_gradient.size == 0) return;
    for_each_in_block<Spec, Spec::points>(team, [&](int point, const auto& lane) {
      rows<Spec, d * n>(kept_gradient, block, Spec::points).store(lane, point, gradient.load(lane, point));
    });
  }

  template <class Spec, class Lane>
  FLUVIA_FN typename Lane::Real added_viscosity(const Lane& lane, int block) const {
    if constexpr (Spec::artificial_viscosity)
      return rows<Spec, 1>(artificial_viscosity, block, 1).get(lane, 0, 0);
    return 0;
  }

  template <class Spec, class Lane, class Slopes>
  FLUVIA_FN void diffuse_through_face(const Lane& lane, int block, int point, const Slopes& at_face) const {
    using Real = typename Lane::Real;
    constexpr int n = Spec::variables;
    const auto link = elements.link<Spec>(lane, block, point);
    elements.prefetch_next<Spec, false>(lane, traces, block, point);
    const Real share = link.template share<Spec>();
    if (!lane.any(share != 0 || link.ghost)) return;
    using Slope = Gradient<Real, n>;
    const Slope gradient = at_face();
    if (Spec::bounded && lane.any(link.ghost)) {
      // Each of a ghost's rows of traces has as many rows here as there are dimensions, and one more.
      const auto offset = link.index - elements.first_ghost;
      const auto first = (offset - (offset & (Spec::block - 1))) * Spec::dimension + offset;
      const auto values = ghost_gradients.as<typename Spec::Scalar>();
      FLUVIA_UNROLL
      for (int k = 0; k <= Slope::size; ++k) {
        const Real value = k < Slope::size ? gradient[k % Slope::size] : added_viscosity<Spec>(lane, block);
        lane.scatter_if(link.ghost, values, first + k * Spec::block, value);
      }
    }
    elements.traces<Spec>(face_fluxes, block + 1).prefetch(lane, point);
    const Flow<Real, n> flow(Spec::gas(), elements.traces<Spec>(traces, block).template load<n>(lane, point));
    const auto normal = elements.normal<Spec>(lane, block, point).unit;
    auto flux = Diffusion<Real, n>(Spec::gas(), flow, gradient).flux(normal);
    if constexpr (Spec::artificial_viscosity)
      add_artificial_flux(flux, added_viscosity<Spec>(lane, block), gradient, normal);
    const auto fluxes = elements.traces<Spec>(face_fluxes, block);
    fluxes.store(lane, point,
                 tabulate<n>([&](int v) { return fluxes.get(lane, point, v) + share * flux[v]; }));
  }

  template <class Spec, class Lane, class Real, int n, class Values>
  FLUVIA_FN void store_flux(const Lane& lane, int block, int point, const Array<Real, n>& state,
                            const Gradient<Real, n>& gradient, const Values& fluxes) const {
    const Flow<Real, n> flow(Spec::gas(), state);
    const Diffusion<Real, n> diffusion(Spec::gas(), flow, gradient);
    FLUVIA_UNROLL
    for (int axis = 0; axis < Spec::dimension; ++axis) {
      const auto normal = elements.cofactors<Spec, true>(lane, block, point, axis);
      auto flux = flow.flux(normal);
      const auto viscous = diffusion.flux(normal);
      FLUVIA_UNROLL
      for (int v = 1; v < n; ++v) flux[v] += viscous[v];
      if constexpr (Spec::artificial_viscosity)
        add_artificial_flux(flux, added_viscosity<Spec>(lane, block), gradient, normal);
      fluxes.store(lane, point, flux, axis * n);
    }
  }
};

}  // namespace fluvia::cfd
