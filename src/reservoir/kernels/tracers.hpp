#pragma once

#include "reservoir/kernels/fluxes.hpp"

namespace fluvia::reservoir {

/// The implicit upwind step of a tracer that rides on one component, with the flows of a converged step.
struct AssembleTracer {
  using Launch = Lanes<double, Work::heavy>;
  FlowView flow;
  FacesView faces;
  SystemView system;            ///< With blocks of one, in the pattern of the faces.
  View<const double> residual;  ///< These three are the carrier's planes.
  View<const double> old_amounts;
  View<const double> amounts;
  View<const double> concentration;
  int carrier;
  double inverse_step;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Real = typename Lane::Real;
    const Real held = lane.load(amounts) * inverse_step;
    const Real was_held = lane.load(old_amounts) * inverse_step;
    Real leaving = 0;
    Real net = held - was_held;
    system.matrix.pattern.for_each_slot(lane, [&](const auto& slot) {
      Real entering = 0;
      Real outflow = 0;
      FLUVIA_UNROLL
      for (int phase = 0; phase < phase_count; ++phase) {
        if (!Spec::features().has(phase)) continue;
        FaceFlow<Spec, Lane>{flow, faces, lane, slot}.advect(phase, [&](int c, const auto& flux) {
          if (c != carrier) return;
          outflow += max(flux.value, 0);
          entering += max(-flux.value, 0);
        });
      }
      net += outflow - entering;
      // Both cells round the flow alike, so that no tracer is lost.
      leaving += convert<double>(convert<float>(outflow));
      slot.store_if(slot.present, system.matrix.off_diagonal, convert<float>(-entering));
    });
    // What the residual holds beyond storage and faces goes to wells, aquifers and boundaries.
    const Real withdrawn = max(lane.load(residual) - net, 0);
    const Real trace = 1e-12 * inverse_step;
    lane.store(system.matrix.diagonal, held + leaving + withdrawn + trace);
    lane.store(system.residual, (was_held + trace) * lane.load(concentration));
  }
};

/// Adds `values` to listed cells, or reads them there. Another rank's cell is listed as -1, and reads 0.
struct ExchangeTracer {
  using Launch = Items<>;
  View<const int> cells;
  View<double> values;
  View<double> field;
  int add;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    if (cells[item] < 0) {
      values[item] = 0;
    } else if (add) {
      field[cells[item]] += values[item];
    } else {
      values[item] = field[cells[item]];
    }
  }
};

}  // namespace fluvia::reservoir
