#pragma once

#include "cfd/kernels/elements.hpp"

namespace fluvia::cfd {

/// Sets each element's artificial viscosity by the share of the density in its highest modes (Persson and
/// Peraire, AIAA 2006-112).
struct SenseShocks {
  using Launch = Lanes<SpecScalar, Work::heavy>;
  Tables tables;
  RealView solution;
  RealView viscosity;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& element) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Lane lane = element.at(element.first() % Spec::block);
    const auto state = rows<Spec, Spec::variables>(solution, element.first() / Spec::block, Spec::points);
    Real total = 0;
    Real highest = Scalar(1e-15);
    for (int m = 0; m < Spec::points; ++m) {
      Real mode = 0;
      for (int p = 0; p < Spec::points; ++p) {
        mode += tables.numbers.as<Scalar>()[Spec::to_modes + m * Spec::points + p] * state.get(lane, p, 0);
      }
      total += square(mode);
      if (tables.indices[Spec::mode_ranks + m] == Spec::order) highest += square(mode);
    }
    constexpr Scalar quarter_turn = 1.5707963267948966;
    const Real ramp = clamp((log10(highest / total) - Spec::sensor_threshold) / Spec::sensor_width, -1, 1);
    element.store(viscosity.as<Scalar>(), Spec::most_viscosity / 2 * (1 + sin(quarter_turn * ramp)));
  }
};

/// The least density, pressure and entropy at some points.
template <class Spec, class Real>
struct Minima {
  using Scalar = typename Spec::Scalar;
  Array<Real, 3> of;

  FLUVIA_FN static Minima none() {
    return {tabulate<3>([](int) { return Real(unbounded<Scalar>()); })};
  }

  FLUVIA_FN static Minima at(const Array<Real, Spec::variables>& state) {
    const Flow<Real, Spec::variables> flow(Spec::gas(), state);
    return {{flow.density(), flow.pressure, entropy(Spec::gas(), flow)}};
  }

  FLUVIA_FN void include(const Minima& other) {
    of = tabulate<3>([&](int k) { return min(of[k], other.of[k]); });
  }

  FLUVIA_FN auto breaks(const Minima& bounds) const {
    return of[0] < bounds.of[0] || of[1] < bounds.of[1] || of[2] < bounds.of[2];
  }
};

/// Damps the modes of a troubled element until it keeps its bounds at every solution and flux point.
template <class Spec, class Lane, class Solution>
struct Repair {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Least = Minima<Spec, Real>;
  static constexpr int n = Spec::variables;
  static constexpr int points = Spec::points;
  using State = Array<Real, n>;
  using ByRank = Array<State, Spec::order + 1>;

  const Lane& lane;
  const Tables& tables;
  const Solution& solution;
  Least bounds;

  /// Row `row` of the table at `first` times the solution.
  FLUVIA_FN State product(int first, int row) const {
    State sum = tabulate<n>([](int) { return Real(0); });
    for (int p = 0; p < points; ++p) {
      const Scalar factor = tables.numbers.as<Scalar>()[first + row * points + p];
      if (factor != 0) sum = tabulate<n>([&](int v) { return sum[v] + factor * solution.get(lane, p, v); });
    }
    return sum;
  }

  FLUVIA_FN Least minima() const {
    Least least = Least::none();
    for (int p = 0; p < points + Spec::flux_points; ++p) {
      least.include(Least::at(p < points ? solution.load(lane, p) : product(Spec::face_values, p - points)));
    }
    return least;
  }

  FLUVIA_FN void change(const Mask& wanted, int point, const State& state) const {
    solution.store(lane, point, tabulate<n>([&](int v) {
                     return select(wanted, state[v], solution.get(lane, point, v));
                   }));
  }

  /// What the modes of each rank contribute at a solution point, or beyond those at a flux point.
  FLUVIA_FN ByRank split(const Array<State, points>& modes, int point) const {
    ByRank parts;
    for (int rank = 0; rank <= Spec::order; ++rank) parts[rank] = tabulate<n>([](int) { return Real(0); });
    for (int m = 0; m < points; ++m) {
      const Scalar value = tables.numbers.as<Scalar>()[Spec::from_modes + point * points + m];
      State& part = parts[tables.indices[Spec::mode_ranks + m]];
      part = tabulate<n>([&](int v) { return part[v] + value * modes[m][v]; });
    }
    return parts;
  }

  /// Rank `k` is scaled by `keep` to the power `k` squared.
  FLUVIA_FN static State damped(const ByRank& parts, const Real& keep) {
    State sum = parts[0];
    Real factor = 1;
    Real odd_power = keep;
    for (int rank = 1; rank <= Spec::order; ++rank) {
      factor *= odd_power;
      odd_power *= keep * keep;
      sum = tabulate<n>([&](int v) { return sum[v] + factor * parts[rank][v]; });
    }
    return sum;
  }

  /// Each point asks for its own damping, and the strongest is taken. A search that went on from one point's
  /// result to the next would depend on their order, and so tell left from right.
  FLUVIA_FN void damp(const Mask& troubled) const {
    Array<State, points> modes;
    for (int m = 0; m < points; ++m) modes[m] = product(Spec::to_modes, m);
    Real keep = 1;
    for (int point = 0; point < points + Spec::flux_points; ++point) {
      const ByRank parts = split(modes, point);
      const Mask broken = troubled && Least::at(damped(parts, Real(1))).breaks(bounds);
      if (!lane.any(broken)) continue;
      Real safe = 0;
      Real unsafe = 1;
      for (int iteration = 0; iteration < Spec::filter_iterations; ++iteration) {
        const Real middle = (safe + unsafe) / 2;
        const Mask open = unsafe - safe > Spec::filter_tolerance;
        const Mask fails = Least::at(damped(parts, middle)).breaks(bounds);
        unsafe = select(open && fails, middle, unsafe);
        safe = select(open && !fails, middle, safe);
      }
      keep = select(broken, min(safe, keep), keep);
    }
    for (int point = 0; point < points; ++point) change(troubled, point, damped(split(modes, point), keep));
  }

  /// Draws the solution towards its mean, for each bound in turn (Zhang and Shu, J. Comput. Phys. 229 (2010)
  /// 8918). Returns the new minima.
  FLUVIA_FN Least squeeze(const Mask& troubled, const State& mean) const {
    const Least central = Least::at(mean);
    Least least = minima();
    for (int k = 0; k < 3; ++k) {
      const Mask broken = troubled && least.of[k] < bounds.of[k];
      if (!lane.any(broken)) continue;
      const Real share = clamp((least.of[k] - bounds.of[k]) / (least.of[k] - central.of[k]), 0, 1);
      for (int point = 0; point < points; ++point) {
        const State now = solution.load(lane, point);
        change(broken, point, tabulate<n>([&](int v) {
                 return k == 0 && v > 0 ? now[v] : now[v] + share * (mean[v] - now[v]);
               }));
      }
      least = minima();
    }
    return least;
  }
};

/// The entropy filter of Dzanic and Witherden, J. Comput. Phys. 468 (2022) 111501: density and pressure stay
/// positive, and entropy stays above the least that an element and its neighbours had a stage ago.
struct FilterEntropy {
  using Launch = Lanes<SpecScalar, Work::uneven>;
  Elements elements;
  RealView old_traces;
  RealView traces;
  RealView solution;
  RealView entropy;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& element) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    using Least = Minima<Spec, Real>;
    constexpr int n = Spec::variables;
    const Lane lane = element.at(element.first() % Spec::block);
    const int block = element.first() / Spec::block;
    const auto state = rows<Spec, n>(solution, block, Spec::points);
    Real floor = element.load(entropy.as<Scalar>());
    Least least = Least::none();
    for (int p = 0; p < Spec::points; ++p) least.include(Least::at(state.load(lane, p)));
    for (int p = 0; p < Spec::flux_points; ++p) {
      least.include(Least::at(elements.traces<Spec>(traces, block).template load<n>(lane, p)));
      floor = min(floor, lane.gather(old_traces.as<Scalar>(),
                                     elements.link<Spec>(lane, block, p).index + n * Spec::block));
    }
    const Least bounds{
        {Real(Spec::least_density), Real(Spec::least_pressure), floor - Spec::entropy_tolerance}};
    const auto troubled = least.breaks(bounds) && elements.inverse_determinant<Spec>(lane, block, 0) > 0;
    if (lane.any(troubled)) {
      const Repair<Spec, Lane, decltype(state)> repair{lane, elements.tables, state, bounds};
      const auto before = mean<Spec>(lane, block, state);
      if constexpr (!Spec::linear_filter) {
        repair.damp(troubled);
        // Damping keeps the mean on the reference element, which is not the mean on a curved one.
        const auto after = mean<Spec>(lane, block, state);
        for (int p = 0; p < Spec::points; ++p) {
          repair.change(troubled, p,
                        tabulate<n>([&](int v) { return state.get(lane, p, v) + (before[v] - after[v]); }));
        }
      }
      least.of[2] = select(troubled, repair.squeeze(troubled, before).of[2], least.of[2]);
    }
    element.store(entropy.as<Scalar>(), least.of[2]);
  }

 private:
  template <class Spec, class Lane, class Solution>
  FLUVIA_FN auto mean(const Lane& lane, int block, const Solution& state) const {
    using Real = typename Lane::Real;
    constexpr int n = Spec::variables;
    auto sum = tabulate<n>([](int) { return Real(0); });
    Real volume = 0;
    for (int p = 0; p < Spec::points; ++p) {
      const Real weight = elements.tables.numbers.as<typename Spec::Scalar>()[Spec::weights + p] /
                          elements.inverse_determinant<Spec>(lane, block, p);
      sum = tabulate<n>([&](int v) { return sum[v] + weight * state.get(lane, p, v); });
      volume += weight;
    }
    return tabulate<n>([&](int v) { return sum[v] / volume; });
  }
};

}  // namespace fluvia::cfd
