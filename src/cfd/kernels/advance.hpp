#pragma once

#include "cfd/kernels/elements.hpp"
#include "cfd/physics/eddies.hpp"
#include "cfd/physics/riemann.hpp"

namespace fluvia::cfd {

/// What a Runge-Kutta stage does with the rate of change `k` at `input`. An empty target is skipped.
struct Update {
  RealView input;
  RealView base;
  RealView output;  ///< = of_base * base + of_input * input + of_rate * k
  RealView old_sum;
  RealView sum;  ///< = old_sum + to_sum * k
  RealView old_error;
  RealView error;  ///< = old_error + to_error * k, or the last term alone if `old_error` is empty
  Number of_base;
  Number of_input;
  Number of_rate;
  Number to_sum;
  Number to_error;
  bool blends;  ///< Whether `of_input` counts.
};

/// A whole stage of the Euler equations, or the second half of a Navier-Stokes stage: common fluxes, the
/// divergence, sources, the update, and the traces of the result. For Euler's, each side of a face solves the
/// Riemann problem for itself, so nothing is scattered.
struct Advance {
  using Launch = Teams<128>;
  template <class Spec>
  using Scratch = TeamScratch<Spec>;

  Elements elements;
  Update update;
  RealView traces;
  RealView face_fluxes;
  RealView divergence;
  RealView positions;
  RealView eddies;
  RealView entropy;     ///< The least in each element, which travels to its neighbours as one more trace.
  RealView new_traces;  ///< Out.
  Number time;
  int first_block;
  bool only_traces;  ///< Of `update.input`.

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    constexpr int n = Spec::variables;
    const int block = first_block + team.index();
    if (!only_traces) {
      const auto outflow = working_rows<Spec, n>(team, scratch, elements.overflow, 0);
      const auto common = working_rows<Spec, n>(team, scratch, elements.overflow, Spec::points * n);
      for_each_in_block<Spec, Spec::flux_points>(team, [&](int point, const auto& lane) {
        common.store(lane, point, flux_through_face<Spec>(lane, block, point));
      });
      apply<Spec, n>(typename Spec::Lift{}, team, elements.tables, reading(common), summing(outflow));
      if constexpr (!Spec::viscous) add_euler_divergence<Spec>(team, scratch, outflow);
      for_each_in_block<Spec, Spec::points>(team, [&](int point, const auto& lane) {
        step<Spec>(lane, block, point, rate<Spec>(lane, block, point, outflow.load(lane, point)));
      });
    }
    const auto result = rows<Spec, n>(only_traces ? update.input : update.output, block, Spec::points);
    const auto fresh = elements.traces<Spec>(new_traces, block);
    apply<Spec, n>(typename Spec::ToFaces{}, team, elements.tables, reading(result),
                   [&](const auto& lane, int, int point, const auto& values) {
                     fresh.store(lane, point, values);
                     if constexpr (Spec::filtered)
                       fresh.store(lane, point, rows<Spec, 1>(entropy, block, 1).load(lane, 0), n);
                   });
  }

 private:
  template <class Spec, class Lane>
  FLUVIA_FN void prefetch(const Lane& lane, int block, int point) const {
    elements.prefetch_next<Spec, Spec::viscous>(lane, Spec::viscous ? face_fluxes : traces, block, point);
    if (Spec::viscous) elements.traces<Spec>(new_traces, block).prefetch(lane, point);
    if (point >= Spec::points) return;
    const auto fetch = [&](const RealView& array) {
      if (array.size > 0) rows<Spec, Spec::variables>(array, block, Spec::points).prefetch(lane, point);
    };
    fetch(divergence);
    fetch(update.base);
    fetch(update.sum);
  }

  template <class Spec, class Lane>
  FLUVIA_FN auto flux_through_face(const Lane& lane, int block, int point) const {
    constexpr int n = Spec::variables;
    prefetch<Spec>(lane, block, point);
    const auto link = elements.link<Spec>(lane, block, point);
    const auto normal = elements.normal<Spec>(lane, block, point);
    const auto own = [&](const RealView& all) {
      return elements.traces<Spec>(all, block).template load<n>(lane, point);
    };
    auto flux = tabulate<n>([](int) { return typename Lane::Real(0); });
    if constexpr (Spec::viscous) {
      const auto share = link.template share<Spec>();
      if (lane.any(share != 0)) flux = own(face_fluxes);
      if (lane.any(share != 1)) {
        const auto other = link.template gather<Spec>(lane, face_fluxes);
        flux = tabulate<n>([&](int v) { return flux[v] - other[v]; });
      }
    } else {
      flux = common_flux<Spec::riemann>(Spec::gas(), own(traces), link.template gather<Spec>(lane, traces),
                                        normal.unit);
    }
    return tabulate<n>([&](int v) { return normal.area * flux[v]; });
  }

  template <class Spec, class Team, class Values>
  FLUVIA_FN void add_euler_divergence(const Team& team, Scratch<Spec>& scratch, const Values& outflow) const {
    constexpr int n = Spec::variables;
    const int block = first_block + team.index();
    const auto input = rows<Spec, n>(update.input, block, Spec::points);
    const auto flux =
        working_rows<Spec, Spec::dimension * n>(team, scratch, elements.overflow, Spec::points * n);
    for_each_volume_point<Spec, n>(
        team, elements.tables, reading(input), [&](const auto& lane, int point, const auto& state) {
          const Flow<decltype(input.get(lane, 0, 0)), n> flow(Spec::gas(), state);
          FLUVIA_UNROLL
          for (int axis = 0; axis < Spec::dimension; ++axis) {
            flux.store(lane, point, flow.flux(elements.cofactors<Spec, true>(lane, block, point, axis)),
                       axis * n);
          }
        });
    apply<Spec, n>(
        typename Spec::Divergence{}, team, elements.tables, reading_by_axis<Spec>(flux),
        [&](const auto& lane, int, int point, const auto& values) { outflow.add(lane, point, values); });
  }

  template <class Spec, class Lane, class Real, int n>
  FLUVIA_FN Array<Real, n> rate(const Lane& lane, int block, int point, Array<Real, n> outflow) const {
    using Scalar = typename Spec::Scalar;
    if constexpr (Spec::viscous) {
      const auto within = rows<Spec, n>(divergence, block, Spec::points).load(lane, point);
      outflow = tabulate<n>([&](int v) { return outflow[v] + within[v]; });
    }
    const Real scale = -elements.inverse_determinant<Spec>(lane, block, point);
    auto source = tabulate<n>([](int) { return Real(0); });
    if constexpr (Spec::forced) {
      Spec::add_sources(source, rows<Spec, Spec::dimension>(positions, block, Spec::points).load(lane, point),
                        time.as<Scalar>(), rows<Spec, n>(update.input, block, Spec::points).load(lane, point),
                        eddies.as<Scalar>());
      return tabulate<n>([&](int v) { return select(scale < 0, scale * outflow[v] + source[v], 0); });
    }
    return tabulate<n>([&](int v) { return scale * outflow[v]; });
  }

  template <class Spec, class Lane, class Real, int n>
  FLUVIA_FN void step(const Lane& lane, int block, int point, const Array<Real, n>& k) const {
    using Scalar = typename Spec::Scalar;
    const auto at = [&](const RealView& array) { return rows<Spec, n>(array, block, Spec::points); };
    const auto plus = [&](const Array<Real, n>& start, const Number& factor, const RealView& array) {
      return tabulate<n>(
          [&](int v) { return start[v] + factor.as<Scalar>() * at(array).get(lane, point, v); });
    };
    const auto times = [&](const Number& factor) {
      return tabulate<n>([&](int v) { return factor.as<Scalar>() * k[v]; });
    };
    const auto added = [&](const Array<Real, n>& change, const RealView& array) {
      return tabulate<n>([&](int v) { return change[v] + at(array).get(lane, point, v); });
    };
    auto output = plus(times(update.of_rate), update.of_base, update.base);
    if (update.blends) output = plus(output, update.of_input, update.input);
    if (update.sum.size > 0) at(update.sum).store(lane, point, added(times(update.to_sum), update.old_sum));
    if (update.error.size > 0) {
      const auto change = times(update.to_error);
      at(update.error)
          .store(lane, point, update.old_error.size > 0 ? added(change, update.old_error) : change);
    }
    at(update.output).store(lane, point, output);
  }
};

}  // namespace fluvia::cfd
