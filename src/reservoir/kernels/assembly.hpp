#pragma once

#include "linalg/kernels/slices.hpp"
#include "reservoir/physics/cell.hpp"
#include "reservoir/physics/flux.hpp"

// The conservation law of every component in every cell, and its Jacobian. A residual is the rate at which
// a cell gains an amount, plus the rate at which that leaves it.

namespace fluvia::reservoir {

struct SystemView {
  linalg::BlockMatrixView matrix;
  View<double> residual;

  template <class Lane, class Real, int B>
  FLUVIA_FN void store(const Lane& lane, const Array<Dual<Real, B>, B>& equations) const {
    const int rows = matrix.pattern.rows;
    for (int c = 0; c < B; ++c) {
      lane.store(residual, equations[c].value, c * rows);
      for (int k = 0; k < B; ++k) lane.store(matrix.diagonal, equations[c].derivative[k], (c * B + k) * rows);
    }
  }

  template <int B, class Lane>
  FLUVIA_FN void prefetch(const Lane& lane) const {
    linalg::prefetch_planes(lane, residual, B, matrix.pattern.rows);
    linalg::prefetch_planes(lane, matrix.diagonal, B * B, matrix.pattern.rows);
  }

  template <int B, class Lane>
  FLUVIA_FN auto load(const Lane& lane) const {
    const int rows = matrix.pattern.rows;
    Array<Dual<typename Lane::Real, B>, B> equations;
    for (int c = 0; c < B; ++c) {
      equations[c].value = lane.load(residual, c * rows);
      for (int k = 0; k < B; ++k) equations[c].derivative[k] = lane.load(matrix.diagonal, (c * B + k) * rows);
    }
    return equations;
  }
};

/// Numbers the properties that fluxes need of each cell: the pressures, then each phase's density and its
/// mobility times each of its contents.
struct FlowLayout {
  Array<int, phase_count> pressure;
  Array<int, phase_count> density;
  Array<Array<int, max_components>, phase_count> carried;
  int count;

  FLUVIA_FN constexpr explicit FlowLayout(const Features& features)
      : pressure{}, density{}, carried{}, count(1) {
    for (int phase = 0; phase < phase_count; ++phase) {
      if (!features.has(phase)) continue;
      if (features.capillary(phase)) pressure[phase] = count++;
      density[phase] = count++;
      for (int c = 0; c < features.components(); ++c) {
        if (features.carries(phase, c)) carried[phase][c] = count++;
      }
    }
  }
};

/// Those properties: a plane for each value, and after it one for each derivative.
struct FlowView {
  View<double> planes;
  int cells;

  template <class Lane, class Real, int B>
  FLUVIA_FN void store(const Lane& lane, int property, const Dual<Real, B>& x) const {
    lane.store(planes, x.value, property * (B + 1) * cells);
    for (int k = 0; k < B; ++k) lane.store(planes, x.derivative[k], (property * (B + 1) + 1 + k) * cells);
  }

  template <int B, class Lane>
  FLUVIA_FN auto load(const Lane& lane, int property) const {
    Dual<typename Lane::Real, B> x;
    x.value = lane.load(planes, property * (B + 1) * cells);
    for (int k = 0; k < B; ++k) x.derivative[k] = lane.load(planes, (property * (B + 1) + 1 + k) * cells);
    return x;
  }

  template <class Spec, class Lane>
  FLUVIA_FN void prefetch(const Lane& lane) const {
    linalg::prefetch_planes(lane, planes, FlowLayout(Spec::features()).count * (Spec::block_size + 1), cells);
  }

  template <int B>
  FLUVIA_FN View<double> values(int property) const {
    return planes.slice(property * (B + 1) * cells, cells);
  }
};

/// Evaluates the properties, and starts each cell's equations with their accumulation.
struct Accumulate {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;
  FlowView flow;
  SystemView system;
  View<const double> old_amounts;
  View<double> amounts;
  View<float> pressure_weights;
  double inverse_step;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    constexpr Features features = Spec::features();
    constexpr FlowLayout layout(features);
    flow.prefetch<Spec>(lane);
    system.prefetch<B>(lane);
    const auto cell = differentiate_cell<Spec>(cells, OwnCells<Lane>{lane});
    flow.store(lane, 0, cell.unknowns[0]);
    FLUVIA_UNROLL
    for (int phase = 0; phase < phase_count; ++phase) {
      if (!features.has(phase)) continue;
      if (features.capillary(phase)) flow.store(lane, layout.pressure[phase], cell.pressure[phase]);
      flow.store(lane, layout.density[phase], cell.density[phase]);
      FLUVIA_UNROLL
      for (int c = 0; c < B; ++c) {
        if (features.carries(phase, c))
          flow.store(lane, layout.carried[phase][c], cell.mobility[phase] * cell.content[phase][c]);
      }
    }

    auto equations = cell.concentration;
    for (int c = 0; c < B; ++c) {
      const auto amount = cell.pore_volume * cell.concentration[c];
      lane.store(amounts, amount.value, c * cells.count);
      equations[c] = (amount - lane.load(old_amounts, c * cells.count)) * inverse_step;
    }
    system.store(lane, equations);
    linalg::store_vector(lane, true, pressure_weights, cells.count, volume_weights(cell.concentration));
  }

  /// True-IMPES weights: with them a cell's equations sum to a balance of volume, whose accumulation depends
  /// on the pressure alone.
  template <class Real, int B>
  FLUVIA_FN static Array<Real, B> volume_weights(const Array<Dual<Real, B>, B>& concentration) {
    Matrix<Real, B> conditions;
    for (int k = 0; k < B; ++k) {
      for (int c = 0; c < B; ++c)
        conditions[k][c] = k == 0 ? concentration[c].value : concentration[c].derivative[k];
    }
    const Matrix<Real, B> solved = inverse(conditions);
    Array<Real, B> weights;
    for (int c = 0; c < B; ++c) weights[c] = select(is_finite(solved[c][0]), solved[c][0], 1);
    return weights;
  }
};

/// For each place of the matrix, the face between its row and its column.
struct FacesView {
  View<const double> transmissibility;
  View<const double> half_head;
  View<const double> thresholds;  ///< Blocks of two: outwards and inwards.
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
    flow.prefetch<Spec>(lane);
    system.prefetch<B>(lane);
    auto equations = system.load<B>(lane);
    system.matrix.pattern.for_each_slot(lane, [&](const auto& slot) {
      const auto flux = outflow<Spec>(lane, slot);
      const auto mirror = linalg::block_index(slot.load(system.matrix.mirror), B * B, 0);
      for (int c = 0; c < B; ++c) {
        equations[c] += flux[c];
        for (int k = 0; k < B; ++k) {
          const int entry = (c * B + k) * linalg::slice_height;
          const View<double> entries =
              system.matrix.off_diagonal.slice(entry, system.matrix.off_diagonal.size - entry);
          lane.at(0).prefetch(entries, first_lane(mirror) + linalg::look_ahead(B * B));
          lane.scatter_if(slot.present, entries, mirror, -flux[c].derivative[k]);
        }
      }
    });
    system.store(lane, equations);
  }

  template <class Spec, class Lane>
  FLUVIA_FN auto outflow(const Lane& lane, const linalg::Slot<Lane>& slot) const {
    constexpr int B = Spec::block_size;
    constexpr Features features = Spec::features();
    constexpr FlowLayout layout(features);
    using Real = Dual<typename Lane::Real, B>;
    const auto own = [&](int property) { return flow.load<B>(lane, property); };
    const auto beyond = [&](int property) { return slot.gather(flow.values<B>(property)); };
    const auto transmissibility = slot.load(faces.transmissibility);
    const auto half_head = slot.load(faces.half_head);
    const bool sloping = lane.any(half_head != 0);
    const Real reference_drop = own(0) - beyond(0);

    Array<Real, B> flux;
    for (int c = 0; c < B; ++c) flux[c] = Real(0);
    FLUVIA_UNROLL
    for (int phase = 0; phase < phase_count; ++phase) {
      if (!features.has(phase)) continue;
      Real drop = features.capillary(phase) ? own(layout.pressure[phase]) - beyond(layout.pressure[phase])
                                            : reference_drop;
      if (sloping)
        drop = potential_drop(drop, own(layout.density[phase]) + beyond(layout.density[phase]), half_head);
      // On a tie both cells must name the same one as upstream.
      const auto upstream = drop > 0 || (drop.value == 0 && slot.column > lane.index());
      if constexpr (features.thresholds) {
        drop = beyond_threshold(drop, slot.load(faces.thresholds, 2, 0), slot.load(faces.thresholds, 2, 1));
      }
      const Real drive = transmissibility * drop;
      const bool receiving = lane.any(slot.present && !upstream);
      FLUVIA_UNROLL
      for (int c = 0; c < B; ++c) {
        if (!features.carries(phase, c)) continue;
        const int property = layout.carried[phase][c];
        flux[c] += drive * (receiving ? select(upstream, own(property), beyond(property)) : own(property));
      }
    }
    return flux;
  }
};

}  // namespace fluvia::reservoir
