#pragma once

#include "cfd/kernels/block.hpp"
#include "cfd/physics/boundary.hpp"
#include "cfd/physics/riemann.hpp"

namespace fluvia::cfd {

/// Applies the boundary conditions, one flux point for each item.
struct FillGhosts {
  using Launch = Items<>;

  View<const int> boundaries;  ///< The boundary of each ghost.
  View<const int> inner;       ///< The index of its flux point among the traces.
  RealView geometry;           ///< Its position, its unit normal and the area that it stands for.
  RealView controls;           ///< Of the steered outlets.
  RealView gradients;          ///< From `Diffuse`.
  RealView traces;
  RealView face_fluxes;
  RealView old_loss;
  RealView loss;  ///< The mass that has left: `old_loss` and `duration` times the flux. Skipped if empty.
  Number duration;
  Number time;
  int first_ghost;
  bool for_gradient;  ///< Whether `Diffuse` comes next, rather than `Advance`.

  template <class Spec>
  FLUVIA_FN void run(int ghost) const {
    using Scalar = typename Spec::Scalar;
    constexpr int n = Spec::variables;
    constexpr int d = Spec::dimension;
    const auto place = geometry.as<Scalar>().slice(ghost * (2 * d + 1), 2 * d + 1);
    Condition<Scalar, n> condition{Spec::gas(), {}, {}, tabulate<d>([&](int i) { return place[d + i]; })};
    condition.kind = Spec::boundary(boundaries[ghost], tabulate<d>([&](int i) { return place[i]; }),
                                    time.as<Scalar>(), controls.as<Scalar>(), condition.given);
    const SingleLane<Scalar> lane(ghost % Spec::block);
    const int block = ghost / Spec::block;
    const Flow<Scalar, n> flow(
        Spec::gas(), tabulate<n>([&](int v) { return traces.as<Scalar>()[inner[ghost] + v * Spec::block]; }));
    const auto outside = rows<Spec, Spec::trace_width>(traces, block, 1, first_ghost);
    if (for_gradient) return outside.store(lane, 0, condition.surface(flow));

    const auto state =
        Spec::riemann == Riemann::rusanov ? condition.ghost(flow) : condition.sealed_ghost(flow);
    outside.store(lane, 0, state);
    if constexpr (Spec::filtered) {
      outside.store(lane, 0, Array<Scalar, 1>{entropy(Spec::gas(), Flow<Scalar, n>(Spec::gas(), state))}, n);
    }
    auto flux = common_flux<Spec::riemann>(Spec::gas(), flow.state, state, condition.normal);
    if constexpr (Spec::viscous) {
      const auto viscous = viscous_flux<Spec>(lane, block, condition, flow, state);
      flux = tabulate<n>([&](int v) { return flux[v] + viscous[v]; });
      rows<Spec, Spec::trace_width>(face_fluxes, block, 1, first_ghost)
          .store(lane, 0, tabulate<n>([&](int v) { return -flux[v]; }));
    }
    if (loss.size > 0)
      loss.as<Scalar>()[ghost] =
          old_loss.as<Scalar>()[ghost] + duration.as<Scalar>() * place[2 * d] * flux[0];
  }

 private:
  template <class Spec, class Scalar, int n>
  FLUVIA_FN Array<Scalar, n> viscous_flux(const SingleLane<Scalar>& lane, int block,
                                          const Condition<Scalar, n>& condition, const Flow<Scalar, n>& flow,
                                          const Array<Scalar, n>& ghost) const {
    if (condition.kind == BoundaryKind::slip_wall) return {};
    constexpr int slopes = Spec::dimension * n;
    const auto stored = rows<Spec, (Spec::dimension + 1) * Spec::trace_width>(gradients, block, 1);
    const Flow<Scalar, n> surface(Spec::gas(), condition.no_slip() ? condition.surface(flow) : ghost);
    const auto gradient = condition.surface_gradient(surface, stored.template load<slopes>(lane, 0));
    auto flux = Diffusion<Scalar, n>(Spec::gas(), surface, gradient).flux(condition.normal);
    add_artificial_flux(flux, stored.get(lane, 0, slopes), gradient, condition.normal);
    const Scalar penalty = condition.no_slip() ? 0 : Spec::ldg_tau;
    return tabulate<n>([&](int v) { return flux[v] + penalty * (flow.state[v] - ghost[v]); });
  }
};

}  // namespace fluvia::cfd
