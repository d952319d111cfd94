#pragma once

#include "reservoir/kernels/assembly.hpp"
#include "reservoir/physics/flux.hpp"

namespace fluvia::reservoir {

/// Of a component of an equation of state.
struct ComponentDiffusion {
  Array<double, 2> diffusivity;  ///< In oil and in gas.
  Array<double, 3> energy;       ///< That comes with an amount of it, as a polynomial in the temperature.
};

/// For each place of the matrix, the face between its row and its column.
struct FacesView {
  View<const double> transmissibility;
  View<const float> half_head;
  View<const double> thresholds;  ///< Blocks of two: outwards and inwards.
  View<const double> heat_conductance;
  View<const double> diffusive_length;  ///< Porosity times area over distance.
  View<const double> pore_area;
  Array<View<const double>, max_modules> of_modules;  ///< Each `ModuleView::of_flow`.
  Array<double, phase_count> amount_per_mass;
  View<const double> block_head;  ///< As `drainage_drop` takes it.
  View<const double> sides;       ///< Blocks of two: the `Cell::side` of the row's cell, and of the column's.
  View<const double> corrections;  ///< Blocks of three: what a consistent flux adds to each phase's drop.
  View<const ComponentDiffusion> diffusion;
};

/// The numbers of a face that the adjoint differentiates by.
enum FaceNumber : int { face_transmissibility, face_heat_conductance, face_diffusive_length };

FLUVIA_FN constexpr int face_number_count(const Features& features) {
  return features.diffusion ? 3 : features.thermal ? 2 : 1;
}

/// What leaves a cell through one face, with derivatives by that cell's unknowns alone, or `by_face`.
template <class Spec, class Lane, bool by_face = false>
struct FaceFlow {
  static constexpr int B = Spec::block_size;
  using Real = Dual<typename Lane::Real, by_face ? face_number_count(Spec::features()) : B>;
  using Flux = Array<Real, B>;

  const FlowView& flow;
  const FacesView& faces;
  const Lane& lane;
  const linalg::Slot<Lane>& slot;
  static constexpr int property_count = FlowLayout(Spec::features()).count;
  decltype(slot.template gather_tile<property_count>(flow.values)) neighbour =
      slot.template gather_tile<property_count>(flow.values);

  struct Drive {
    Real value;  ///< The transmissibility times the drop in potential.
    typename Lane::Mask outwards;
    bool receiving;  ///< In some lane.
  };

  FLUVIA_FN Real own(int property) const {
    if constexpr (by_face) {
      return Real(flow.value(lane, property));
    } else {
      return flow.load<B>(lane, property);
    }
  }
  FLUVIA_FN auto given(View<const double> values, FaceNumber number) const {
    if constexpr (by_face) {
      return Real::variable(slot.load(values), number);
    } else {
      return slot.load(values);
    }
  }
  FLUVIA_FN auto beyond(int property) const { return neighbour[property]; }
  FLUVIA_FN Real upstream(const Drive& drive, int property) const {
    return drive.receiving ? select(drive.outwards || !slot.present, own(property), beyond(property))
                           : own(property);
  }

  FLUVIA_FN Real phase_density_sum(int phase) const {
    return density_sum<Spec>(
        phase, [&](int property) { return own(property); }, [&](int property) { return beyond(property); });
  }

  FLUVIA_FN Drive drive(int phase) const {
    return drive(phase, [&] { return phase_density_sum(phase); });
  }

  /// For a fluid that has the pressure of a phase. `densities()` gives its `density_sum`.
  template <class Densities>
  FLUVIA_FN Drive drive(int phase, const Densities& densities) const {
    constexpr FlowLayout layout(Spec::features());
    const auto half_head = convert<double>(slot.load(faces.half_head));
    Real drop = own(layout.pressure[phase]) - beyond(layout.pressure[phase]);
    if constexpr (Spec::features().multipoint) drop += slot.load(faces.corrections, phase_count, phase);
    if (lane.any(half_head != 0)) drop = potential_drop(drop, densities(), half_head);
    if constexpr (Spec::features().gravity_drainage) drop += drainage(phase);
    // On a tie both cells must name the same one as upstream.
    const auto outwards = drop > 0 || (drop.value == 0 && slot.column > lane.index());
    if constexpr (Spec::features().thresholds) {
      drop = beyond_threshold(drop, slot.load(faces.thresholds, 2, 0), slot.load(faces.thresholds, 2, 1));
    }
    return {given(faces.transmissibility, face_transmissibility) * drop, outwards,
            lane.any(slot.present && !outwards)};
  }

  /// The face as a module sees it, for the flow of its carrier.
  template <int module_slot>
  struct ForModule {
    const FaceFlow& face;
    const Drive& drive;

    FLUVIA_FN Real upstream(int number) const {
      constexpr int first = FlowLayout(Spec::features()).of_module[module_slot];
      return face.upstream(drive, first + number);
    }
    FLUVIA_FN auto pore_area() const { return face.slot.load(face.faces.pore_area); }
    FLUVIA_FN View<const double> constants() const { return face.faces.of_modules[module_slot]; }
  };

  /// Calls `f(component, flux)` for all that a phase carries.
  template <class F>
  FLUVIA_FN void advect(int phase, F&& f) const {
    constexpr Features features = Spec::features();
    constexpr FlowLayout layout(features);
    const Drive driving = drive(phase);
    // The phase has a drive, and so has the component of each module.
    constexpr int first_of_modules = features.module_component(0);
    Array<Real, 1 + features.module_count> drives;
    for (int k = 0; k < drives.size; ++k) drives[k] = driving.value;
    Spec::for_each_module([&](auto terms) {
      constexpr int module_slot = decltype(terms)::slot;
      constexpr int carrier = Spec::features().module_carriers[module_slot];
      if (phase == carrier)
        terms.change_drives(ForModule<module_slot>{*this, driving}, drives[0], drives[1 + module_slot]);
    });
    FLUVIA_UNROLL
    for (int c = 0; c < B; ++c) {
      if (!features.carries(phase, c)) continue;
      const bool of_module = c >= first_of_modules && c < features.energy_component();
      f(c, drives[of_module ? 1 + c - first_of_modules : 0] * carried(driving, phase, c));
    }
  }

  FLUVIA_FN Flux total() const {
    constexpr Features features = Spec::features();
    constexpr FlowLayout layout(features);
    Flux flux;
    for (int c = 0; c < B; ++c) flux[c] = Real(0);
    FLUVIA_UNROLL
    for (int phase = 0; phase < phase_count; ++phase) {
      if (features.has(phase)) advect(phase, [&](int c, const Real& part) { flux[c] += part; });
    }
    if constexpr (features.has_added_phase()) {
      const Drive driving =
          drive(gas, [&] { return own(layout.added_density) + beyond(layout.added_density); });
      flux[features.module_component(0)] += driving.value * upstream(driving, layout.added_density + 1);
    }
    if constexpr (features.thermal) {
      flux[features.energy_component()] += energy_scale *
                                           given(faces.heat_conductance, face_heat_conductance) *
                                           (own(layout.temperature) - beyond(layout.temperature));
    }
    if constexpr (features.diffusion && features.hydrocarbons > 0) {
      diffuse_components(oil, flux);
      diffuse_components(gas, flux);
    } else if constexpr (features.diffusion) {
      // The solvent moves against the solute, so this much gas leaves and as much brine comes.
      constexpr Phase brine = features.solvent();
      const Real mass = diffusion(layout.solute_fraction[brine]) - diffusion(layout.solute_fraction[gas]);
      flux[features.component(gas)] += faces.amount_per_mass[gas] * mass;
      flux[features.component(brine)] -= faces.amount_per_mass[brine] * mass;
      if constexpr (features.thermal) {
        flux[features.energy_component()] +=
            0.5 * energy_scale * mass * (own(layout.temperature + 1) + beyond(layout.temperature + 1));
      }
    }
    return flux;
  }

 private:
  /// The mobility of a phase times its content of a component, as they leave the cell upstream.
  FLUVIA_FN Real carried(const Drive& drive, int phase, int c) const {
    constexpr FlowLayout layout(Spec::features());
    Real result = upstream(drive, layout.carried[phase][c]);
    if constexpr (Spec::features().flow_sides > 0) {
      const auto leaves_by =
          select(drive.outwards, slot.load(faces.sides, 2, 0), slot.load(faces.sides, 2, 1));
      for (int side = 0; side < Spec::features().flow_sides; ++side) {
        const auto applies = leaves_by == side + 1.0;
        if (!lane.any(applies)) continue;
        result = select(
            applies, upstream(drive, layout.carried_sideways[phase][c] + side * layout.side_stride), result);
      }
    }
    return result;
  }

  /// Water and gas each trade places with the reference phase.
  FLUVIA_FN Real drainage(int phase) const {
    constexpr FlowLayout layout(Spec::features());
    constexpr int reference = Spec::features().reference_phase();
    Real drop(0);
    FLUVIA_UNROLL
    for (int other = 0; other < phase_count; ++other) {
      const int share = layout.mobile_share[other];
      if (share == 0 || (phase != other && phase != reference)) continue;
      const Real contrast = 0.5 * (phase_density_sum(other) - phase_density_sum(reference));
      drop += (phase == other ? 1 : -1) *
              drainage_drop(own(share) - beyond(share), contrast, slot.load(faces.block_head));
    }
    return drop;
  }

  /// Fick's law in mole fractions, within a phase that both cells have. The phase as a whole drifts back, so
  /// that no moles cross the face in all.
  FLUVIA_FN void diffuse_components(int phase, Flux& flux) const {
    constexpr Features features = Spec::features();
    constexpr FlowLayout layout(features);
    const int first = layout.solute_fraction[phase];
    const Real moles = 2 * own(first) * beyond(first) / max(own(first) + beyond(first), 1e-30);
    const Real conductance = given(faces.diffusive_length, face_diffusive_length) * moles;
    const auto fickian = [&](int i) {
      return faces.diffusion[i].diffusivity[phase - oil] * (own(first + 1 + i) - beyond(first + 1 + i));
    };
    Real drift(0);
    FLUVIA_UNROLL
    for (int i = 0; i < features.hydrocarbons; ++i) drift += fickian(i);
    FLUVIA_UNROLL
    for (int i = 0; i < features.hydrocarbons; ++i) {
      const Real amount =
          conductance * (fickian(i) - 0.5 * (own(first + 1 + i) + beyond(first + 1 + i)) * drift);
      flux[features.has(water) + i] += amount;
      if constexpr (features.thermal) {
        const Real kelvin = 0.5 * (own(layout.temperature) + beyond(layout.temperature));
        const Array<double, 3>& energy = faces.diffusion[i].energy;
        flux[features.energy_component()] += amount * (energy[0] + kelvin * (energy[1] + kelvin * energy[2]));
      }
    }
  }

  FLUVIA_FN Real diffusion(int fraction) const {
    return 0.5 * given(faces.diffusive_length, face_diffusive_length) *
           (own(fraction + 1) + beyond(fraction + 1)) * (own(fraction) - beyond(fraction));
  }
};

/// Adds two-point upwind fluxes. A cell differentiates its faces by its own unknowns alone, which gives its
/// diagonal block and its column of the matrix.
struct AddFluxes {
  using Launch = Lanes<double, Work::heavy>;
  FlowView flow;
  FacesView faces;
  SystemView system;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    // A GPU thread has registers for a few of a mixture's equations, so it goes through its faces for each
    // few.
    constexpr int batch = is_in_memory<typename Lane::Real, B> ? 3 : B;
    add_from<Spec, 0, batch>(lane);
  }

 private:
  template <class Spec, int first, int batch, class Lane>
  FLUVIA_FN void add_from(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    constexpr int count = first + batch < B ? batch : B - first;
    Array<Dual<typename Lane::Real, B>, count> equations;
    for (int e = 0; e < count; ++e) equations[e] = system.load_equation<B>(lane, first + e);
    system.matrix.pattern.for_each_slot(lane, [&](const auto& slot) {
      const auto flux = FaceFlow<Spec, Lane>{flow, faces, lane, slot}.total();
      const auto mirror = linalg::block_index(slot.load(system.matrix.mirror), B * B, 0);
      for (int e = 0, c = first; e < count; ++e, ++c) {
        equations[e].value += flux[c].value;
        for (int k = 0; k < B; ++k) {
          // Rounded once for both cells, so that the linear system conserves what the equations do.
          const auto derivative = convert<float>(flux[c].derivative[k]);
          equations[e].derivative[k] += convert<double>(derivative);
          const int entry = (c * B + k) * linalg::slice_height;
          const View<float> entries =
              system.matrix.off_diagonal.slice(entry, system.matrix.off_diagonal.size - entry);
          lane.at(0).prefetch(entries, first_lane(mirror) + linalg::look_ahead(B * B));
          lane.scatter_if(slot.present, entries, mirror, -derivative);
        }
      }
    });
    for (int e = 0; e < count; ++e) system.store_equation<B>(lane, first + e, equations[e]);
    if constexpr (first + count < B) add_from<Spec, first + count, batch>(lane);
  }
};

/// Sets each phase's dispersion from its greatest speed through any face of the cell.
struct MeasureDispersion {
  using Launch = Lanes<double, Work::heavy>;
  FlowView flow;
  FacesView faces;
  linalg::Pattern pattern;
  View<const double> dispersivity;
  View<double> dispersion;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    if constexpr (Spec::features().dispersion) {
      constexpr FlowLayout layout(Spec::features());
      FLUVIA_UNROLL
      for (int phase = 0; phase < phase_count; ++phase) {
        if (!Spec::features().has(phase)) continue;
        typename Lane::Real speed = 0;
        pattern.for_each_slot(lane, [&](const auto& slot) {
          const FaceFlow<Spec, Lane> face{flow, faces, lane, slot};
          const auto drive = face.drive(phase);
          speed = max(speed, abs(drive.value.value) * face.upstream(drive, layout.mobility[phase]).value /
                                 max(slot.load(faces.pore_area), 1e-30));
        });
        lane.store(dispersion, lane.load(dispersivity) * speed,
                   Spec::features().component(phase) * pattern.rows);
      }
    }
  }
};

}  // namespace fluvia::reservoir
