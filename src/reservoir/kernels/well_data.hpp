#pragma once

#include "kernel/dual.hpp"
#include "reservoir/physics/features.hpp"
#include "reservoir/physics/flow_device.hpp"
#include "reservoir/physics/lift_table.hpp"
#include "reservoir/physics/well_flow.hpp"

// A well is a tree of segments, and a standard well has one. Each well owns a fixed range of segments and
// of slots, one slot for every cell that it ever connects to. Flow towards the surface is positive.

namespace fluvia::reservoir {

/// What a well can be held to beside the deck's `Control`s.
enum WellMode : int { unstarted = -1, no_flow = control_count, held_pressure };

using Amounts = Array<double, max_components>;

struct WellSetting {
  int first_slot;
  int open_count;  ///< 0 for a shut well.
  int first_segment;
  int segment_count;
  int direction;  ///< 1 for a producer, -1 for an injector.
  int stopped;
  int crossflow;
  int friction;
  int acceleration;
  int pvt_region;
  int lift_table;
  int first_control;
  int phase;           ///< That an injector injects.
  double temperature;  ///< Of what is injected, or else of the rock at the start.
  double artificial_lift;
  double efficiency;
  Amounts stream;                         ///< The composition that is injected, or a producer's first guess.
  Array<double, control_count> limit;     ///< Infinite where there is none.
  Array<Amounts, control_count> weights;  ///< What an amount of each component counts towards a rate limit.
};

struct SlotSetting {
  int well;  ///< -1 while the connection is shut.
  int segment;
  double factor;
  double depth;
  double pore_area;   ///< Through which the water passes.
  double resistance;  ///< Of a worn wall to injection, in pressure for each rate by volume.
  double lost_share;  ///< Of the last module's component, as that is injected.
};

struct SegmentSetting {
  int outlet;      ///< -1 for the top one.
  int first_open;  ///< Its connections, as a range of `WellsView::open_slots`.
  int end_open;
  double depth;
  Pipe pipe;
};

struct WellReport {
  int mode;
  int converged;
  double pressure;
  double top_density;
  Amounts rate;
};

struct ConnectionReport {
  double pressure;
  Amounts rate;
  Amounts productivity;
  double dissolved_gas_share;  ///< Of the gas that it produces.
  double vaporised_oil_share;
};

/// A segment's unknowns, and its equations in the same order: pressure drop or control, the balance of
/// all amounts, and the mixing of each component but the first.
enum SegmentUnknown : int { segment_pressure, segment_rate, segment_fractions };

template <int B>
struct SegmentSystem {
  static constexpr int size = B + 1;
  using Real = Dual<double, size>;

  Array<double, size> values;      ///< The right side, then the solution.
  Matrix<double, size> pivot;      ///< Inverted once the segments that feed this one are eliminated.
  Matrix<double, size> by_outlet;  ///< Its equations by its outlet's unknowns.
  Matrix<double, size> in_outlet;  ///< Its outlet's equations by its unknowns.
  Real density;
  Real viscosity;
  Real mass_per_amount;
  Real resistance;  ///< Of its `FlowDevice`.
};

template <int B>
struct ConnectionSystem {
  static constexpr int first_cell_unknown = B + 1;
  using Real = Dual<double, 2 * B + 1>;

  Array<Real, B> inflow;  ///< With derivatives by the segment's unknowns, then by the cell's.
  Array<double, B> change;
};

FLUVIA_FN constexpr int segment_system_bytes(int b) { return 8 * ((b + 1) * (3 * b + 4) + 4 * (b + 2)); }
FLUVIA_FN constexpr int connection_system_bytes(int b) { return 8 * b * (2 * b + 3); }

/// `Sandface`s, in planes over the slots, and after them the two shares of `ConnectionReport` and the cell's
/// temperature.
struct SandfacesView {
  View<double> planes;
  int slots;

  FLUVIA_FN static constexpr int first_share(int b) { return (2 + 2 * b) * (b + 1); }

  FLUVIA_FN static constexpr int temperature_plane(int b) { return first_share(b) + 2; }
  /// The numbers of modules come last.
  FLUVIA_FN static constexpr int module_plane(int b, int number) {
    return temperature_plane(b) + 1 + number * (b + 1);
  }

  /// Calls `f(number, first plane)` for each number of a sandface.
  template <class Real, int B, class F>
  FLUVIA_FN static void for_each_number(Sandface<Real, B>& face, F&& f) {
    f(face.pressure, 0);
    f(face.total_mobility, B + 1);
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 0; c < B; ++c) {
      f(face.component_mobility[c], mobility_plane(B, c));
      f(face.partial_volume[c], volume_plane(B, c));
    }
  }

  FLUVIA_FN double at(int slot, int plane) const { return planes[plane * slots + slot]; }

  template <int B>
  FLUVIA_FN auto number(int slot, int plane) const {
    typename ConnectionSystem<B>::Real x(at(slot, plane));
    for (int k = 0; k < B; ++k)
      x.derivative[ConnectionSystem<B>::first_cell_unknown + k] = at(slot, plane + 1 + k);
    return x;
  }

  template <class Real, int B>
  FLUVIA_FN void load(int slot, Sandface<Real, B>& face) const {
    for_each_number(face, [&](auto& x, int plane) { x = number<B>(slot, plane); });
  }

  FLUVIA_FN static constexpr int mobility_plane(int b, int component) { return (2 + component) * (b + 1); }
  FLUVIA_FN static constexpr int volume_plane(int b, int component) { return (2 + b + component) * (b + 1); }
};

struct WellsView {
  View<const WellSetting> settings;
  View<const SlotSetting> slots;
  View<const SegmentSetting> segments;
  View<const int> open_slots;  ///< In each well's range: by segment, and from the heel to the toe.
  View<const int> slot_cells;

  View<double> unknowns;  ///< By segment.
  View<int> modes;        ///< By well: a `Control` or a `WellMode`.
  View<double>
      heads;  ///< By slot: how far a standard well's pressure there exceeds the bottom-hole pressure.
  View<double> top_densities;
  SandfacesView sandfaces;
  RealView segment_systems;
  RealView connection_systems;
  double gravity;
  View<const FlowDevice> devices;  ///< By segment, if the run has any.

  /// That of a well's first open cell.
  FLUVIA_FN double first_pressure(const WellSetting& well) const {
    return well.open_count > 0 ? sandfaces.at(open_slots[well.first_slot], 0) : 0;
  }

  template <int B>
  FLUVIA_FN SegmentSystem<B>& segment_system(int segment) const {
    static_assert(sizeof(SegmentSystem<B>) == segment_system_bytes(B));
    return segment_systems.as<SegmentSystem<B>>()[segment];
  }

  template <int B>
  FLUVIA_FN ConnectionSystem<B>& connection_system(int slot) const {
    static_assert(sizeof(ConnectionSystem<B>) == connection_system_bytes(B));
    return connection_systems.as<ConnectionSystem<B>>()[slot];
  }
};

/// A segment's unknowns, as numbers of any kind. A mixture's are too many to pass through registers, so they
/// are made in place and never copied.
template <class Real, int B>
struct SegmentState {
  Real pressure;
  Real rate;
  Array<Real, B> fractions;

  /// With `variable`, they carry their derivatives in the first places of `Real`.
  FLUVIA_FN SegmentState(View<const double> unknowns, int segment, bool variable) {
    const auto unknown = [&](int k) {
      return Real::variable(unknowns[segment * (B + 1) + k], variable ? k : -1);
    };
    pressure = unknown(segment_pressure);
    pressure.derivative[segment_pressure] *= pressure_unit;
    rate = unknown(segment_rate);
    fractions[0] = Real(1);
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 1; c < B; ++c) {
      fractions[c] = unknown(segment_fractions + c - 1);
      fractions[0] -= fractions[c];
    }
  }
  SegmentState(const SegmentState&) = delete;
};

/// Eliminates a well's segments from the leaves to the top.
template <int B>
FLUVIA_FN void factor_tree(const WellsView& wells, const WellSetting& well) {
  for (int s = well.first_segment + well.segment_count - 1; s >= well.first_segment; --s) {
    SegmentSystem<B>& system = wells.segment_system<B>(s);
    system.pivot = inverse(system.pivot);
    if (s == well.first_segment) break;
    system.in_outlet = multiply(system.in_outlet, system.pivot);
    auto& outlet = wells.segment_system<B>(wells.segments[s].outlet);
    outlet.pivot = outlet.pivot - multiply(system.in_outlet, system.by_outlet);
  }
}

template <int B>
FLUVIA_FN void solve_tree(const WellsView& wells, const WellSetting& well) {
  const int end = well.first_segment + well.segment_count;
  for (int s = end - 1; s > well.first_segment; --s) {
    const SegmentSystem<B>& system = wells.segment_system<B>(s);
    auto& outlet = wells.segment_system<B>(wells.segments[s].outlet);
    outlet.values = outlet.values - multiply(system.in_outlet, system.values);
  }
  for (int s = well.first_segment; s < end; ++s) {
    SegmentSystem<B>& system = wells.segment_system<B>(s);
    if (s > well.first_segment) {
      system.values = system.values -
                      multiply(system.by_outlet, wells.segment_system<B>(wells.segments[s].outlet).values);
    }
    system.values = multiply(system.pivot, system.values);
  }
}

}  // namespace fluvia::reservoir
