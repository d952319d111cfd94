#pragma once

#include "reservoir/kernels/well_top.hpp"
#include "reservoir/kernels/wellbore_fluid.hpp"

namespace fluvia::reservoir {

/// Where cross-flow is barred, this share of it remains, so that a well's rate depends strictly on its
/// pressure.
inline constexpr double barred_crossflow = 1e-9;

/// A connection as a module sees it.
template <int B>
struct ModuleConnection {
  const SandfacesView& sandfaces;
  int slot;
  int first_number;
  int component;  ///< The module's.
  bool of_injector;
  double injected_share;  ///< Of that component.
  double pore_area;
  View<const double> constants;

  /// One of those that the module has kept of the cell.
  FLUVIA_FN auto number(int k) const {
    return sandfaces.number<B>(slot, SandfacesView::module_plane(B, first_number + k));
  }
};

/// Linearises the equations of one well into its segments' systems. The wellbore stores nothing: what enters
/// a segment mixes and leaves at once.
template <class Spec>
struct WellEquations {
  static constexpr int B = Spec::block_size;
  static constexpr int N = B + 1;
  using Real = Dual<double, N>;
  using State = SegmentState<Real, B>;
  using Rows = Array<Real, N>;

  const CellsView& cells;
  const WellsView& wells;
  const WellSetting& well;
  const Array<double, B>& injected;

  FLUVIA_FN bool segmented() const { return Spec::features().segments && well.segment_count > 1; }
  FLUVIA_FN SegmentSystem<B>& system(int segment) const { return wells.segment_system<B>(segment); }
  FLUVIA_FN State state(int segment, bool variable = true) const {
    return State(wells.unknowns, segment, variable);
  }

  FLUVIA_FN void mix_segment(int segment) const {
    const State own = state(segment);

    const Mixture<Real> mixture = wellbore_mixture<Spec>(cells, well, own.pressure, own.fractions);
    system(segment).density = mixture.density;
    system(segment).viscosity = mixture.viscosity;
    system(segment).mass_per_amount = mixture.density * mixture.volume;
    if constexpr (Spec::features().flow_devices) {
      if (wells.devices[segment].coefficient == 0) return;
      PassingPhases<Real> phases{};
      wellbore_mixture<Spec>(cells, well, own.pressure, own.fractions,
                             [&](int phase, const Mixture<Real>& part) {
                               phases.share[phase] = part.volume / mixture.volume;
                               phases.density[phase] = part.density;
                               phases.viscosity[phase] = part.viscosity;
                             });
      system(segment).resistance = device_resistance(wells.devices[segment], phases);
    }
  }

  /// The well's pressure at a connection, with derivatives by the segment's unknowns.
  FLUVIA_FN Real pressure_at(int slot) const {
    const SlotSetting& connection = wells.slots[slot];
    const Real pressure = state(connection.segment).pressure;
    if (!segmented()) return pressure + wells.heads[slot];
    return pressure + system(connection.segment).density *
                          (wells.gravity * (connection.depth - wells.segments[connection.segment].depth));
  }

  FLUVIA_FN void connect(int slot) const {
    find_inflow(slot, pressure_at(slot), wells.slots[slot].factor, true,
                wells.connection_system<B>(slot).inflow);
  }

  /// With the derivatives of the cell, of `inside` and `factor`, and if `variable` of the segment's
  /// fractions.
  template <class Factor, class Wide>
  FLUVIA_FN void find_inflow(int slot, const Real& inside, const Factor& factor, bool variable,
                             Array<Wide, B>& inflow) const {
    Sandface<Wide, B> face;
    wells.sandfaces.load(slot, face);
    Wide drawdown = face.pressure - inside.value;
    for (int k = 0; k < N; ++k) drawdown.derivative[k] = -inside.derivative[k];
    const bool barred = !well.crossflow && (drawdown >= 0) != (well.direction > 0);
    const Wide drive = drawdown * (factor * (barred ? barred_crossflow : 1));
    const SegmentState<Wide, B> segment(wells.unknowns, wells.slots[slot].segment, variable);
    Spec::for_each_module(
        [&](auto terms) { terms.change_sandface(for_module(terms.slot, slot), drive, face); });
    if constexpr (Spec::features().wears_walls)
      face.total_mobility /= 1 + factor * face.total_mobility * wells.slots[slot].resistance;
    if constexpr (Spec::features().hydrocarbons > 0) {
      if (drive < 0) {
        const Wide volume = wellbore_mixture<Spec>(cells, well, face.pressure, segment.fractions).volume;
        FLUVIA_ROLLED_IF(is_large_block<B>)
        for (int c = 0; c < B; ++c) face.partial_volume[c] = volume;
      }
    }
    connection_inflow(face, drive, segment.fractions, inflow);
  }

  /// Starts a segment's equations with what its connections bring and what leaves through its outlet.
  FLUVIA_FN void balance(int segment) const {
    Array<Real, B> inflow;
    Real total(0);
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 0; c < B; ++c) {
      inflow[c] = Real(0);
      for (int k = wells.segments[segment].first_open; k < wells.segments[segment].end_open; ++k) {
        const auto& term = wells.connection_system<B>(wells.open_slots[k]).inflow[c];
        inflow[c].value += term.value;
        for (int j = 0; j < N; ++j) inflow[c].derivative[j] += term.derivative[j];
      }
      total += inflow[c];
    }
    const State own = state(segment);
    Rows rows;
    rows[segment_pressure] = Real(0);
    rows[segment_rate] = total - own.rate;
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 1; c < B; ++c) {
      Real& mixing = rows[segment_fractions + c - 1] = inflow[c] - own.fractions[c] * total;
      if (segment == well.first_segment) mixing += top(own).mixing(c);
    }
    system(segment).values = values_of(rows);
    system(segment).pivot = derivatives_of(rows);
  }

  /// Adds what passes between a segment and its outlet to the equations of both.
  FLUVIA_FN void link(int segment) const {
    SegmentSystem<B>& own = system(segment);
    SegmentSystem<B>& outlet = system(wells.segments[segment].outlet);
    for (int by_own = 0; by_own < 2; ++by_own) {
      Rows of_own;
      Rows of_outlet;
      link_terms(segment, by_own, of_own, of_outlet);
      if (by_own) {
        own.values = own.values + values_of(of_own);
        own.pivot = own.pivot + derivatives_of(of_own);
        outlet.values = outlet.values + values_of(of_outlet);
        own.in_outlet = derivatives_of(of_outlet);
      } else {
        own.by_outlet = derivatives_of(of_own);
        outlet.pivot = outlet.pivot + derivatives_of(of_outlet);
      }
    }
  }

  FLUVIA_FN State top_state() const { return state(well.first_segment); }
  FLUVIA_FN WellTop<Spec, Real, double> top(const State& state) const { return {well, state, injected}; }

 private:
  FLUVIA_FN ModuleConnection<B> for_module(int module_slot, int slot) const {
    constexpr Features features = Spec::features();
    const int component = features.module_component(module_slot);
    return {wells.sandfaces,
            slot,
            features.numbers_before(module_slot, module_sandface),
            component,
            well.direction < 0,
            injected[component],
            wells.slots[slot].pore_area,
            cells.modules[module_slot].of_flow};
  }

  FLUVIA_FN void link_terms(int segment, bool by_own, Rows& of_own, Rows& of_outlet) const {
    const SegmentSetting& setting = wells.segments[segment];
    const SegmentSetting& next = wells.segments[setting.outlet];
    const State own = state(segment, by_own);
    const State outlet = state(setting.outlet, !by_own);
    const auto property = [&](const Real& x) { return by_own ? x : Real(x.value); };
    const Real density = property(system(segment).density);
    const Real mass_rate = own.rate * property(system(segment).mass_per_amount);

    Real drop = density * (wells.gravity * (setting.depth - next.depth));
    if (well.friction)
      drop += friction_loss(setting.pipe, mass_rate, density, property(system(segment).viscosity));
    if constexpr (Spec::features().flow_devices) {
      if (const FlowDevice& device = wells.devices[segment]; device.coefficient > 0)
        drop += device_loss(device, property(system(segment).resistance), mass_rate / density);
    }
    if (well.acceleration) drop += well.direction * velocity_head(mass_rate, density, setting.pipe.area);
    of_own[segment_pressure] = (own.pressure - outlet.pressure - drop) / pressure_unit;
    of_outlet[segment_pressure] = Real(0);
    if (well.acceleration && setting.outlet != well.first_segment) {
      const double area = max(setting.pipe.area, next.pipe.area);
      of_outlet[segment_pressure] =
          velocity_head(mass_rate, density, area) * (well.direction / pressure_unit);
    }
    of_own[segment_rate] = Real(0);
    of_outlet[segment_rate] = own.rate;
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 1; c < B; ++c) {
      const Real contrast = own.fractions[c] - outlet.fractions[c];
      of_own[segment_fractions + c - 1] = min(own.rate, 0) * contrast;
      of_outlet[segment_fractions + c - 1] = max(own.rate, 0) * contrast;
    }
  }

  FLUVIA_FN static Array<double, N> values_of(const Rows& rows) {
    Array<double, N> values;
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int i = 0; i < N; ++i) values[i] = rows[i].value;
    return values;
  }

  FLUVIA_FN static Matrix<double, N> derivatives_of(const Rows& rows) {
    Matrix<double, N> matrix;
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int i = 0; i < N; ++i) {
      for (int j = 0; j < N; ++j) matrix[i][j] = rows[i].derivative[j];
    }
    return matrix;
  }
};

}  // namespace fluvia::reservoir
