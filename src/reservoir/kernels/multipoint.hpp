#pragma once

#include "reservoir/kernels/fluxes.hpp"

// A consistent flux is the two-point one, with the pressures of further cells added to its drop. The first
// kernel computes those corrections for `AddFluxes`, and the second adds their derivatives to its matrix.

namespace fluvia::reservoir {

struct MultipointTerm {
  int cell;
  int place;  ///< Of that cell in the row's part of the matrix; -1 for the diagonal.
  double weight;
};

/// A face as one of its cells sees it.
struct MultipointSide {
  int beyond;
  int place;
  int ghost_place;  ///< The same face in the row of the cell beyond, if another rank owns that; else -1.
  int first_term;
  int end_term;
};

struct MultipointView {
  View<const int> first_side;  ///< For each of the rank's own cells.
  View<const MultipointSide> sides;
  View<const MultipointTerm> terms;
};

struct CorrectDrops {
  using Launch = Items<Work::heavy>;
  MultipointView stencils;
  FlowView flow;
  View<double> corrections;

  template <class Spec>
  FLUVIA_FN void run(int row) const {
    constexpr FlowLayout layout(Spec::features());
    for (int s = stencils.first_side[row]; s < stencils.first_side[row + 1]; ++s) {
      const MultipointSide side = stencils.sides[s];
      FLUVIA_UNROLL
      for (int phase = 0; phase < phase_count; ++phase) {
        if (!Spec::features().has(phase)) continue;
        const auto pressure = [&](int term) {
          return flow.value(SingleLane<double>(stencils.terms[term].cell), layout.pressure[phase]);
        };
        double sum = 0;
        for (int t = side.first_term + 1; t < side.end_term; ++t)
          sum += stencils.terms[t].weight * (pressure(t) - pressure(side.first_term));
        corrections[linalg::block_index(side.place, phase_count, phase)] = sum;
        if (side.ghost_place >= 0)
          corrections[linalg::block_index(side.ghost_place, phase_count, phase)] = -sum;
      }
    }
  }
};

struct AddCorrectionSlopes {
  using Launch = Items<Work::heavy>;
  MultipointView stencils;
  FlowView flow;
  FacesView faces;
  SystemView system;

  template <class Spec>
  FLUVIA_FN void run(int row) const {
    for (int s = stencils.first_side[row]; s < stencils.first_side[row + 1]; ++s) {
      FLUVIA_UNROLL
      for (int phase = 0; phase < phase_count; ++phase) {
        if (Spec::features().has(phase)) add<Spec>(row, stencils.sides[s], phase);
      }
    }
  }

 private:
  template <class Spec>
  FLUVIA_FN void add(int row, const MultipointSide& side, int phase) const {
    constexpr int B = Spec::block_size;
    constexpr FlowLayout layout(Spec::features());
    const auto value = [&](int cell, int property) { return flow.value(SingleLane<double>(cell), property); };
    const double densities = density_sum<Spec>(
        phase, [&](int property) { return value(row, property); },
        [&](int property) { return value(side.beyond, property); });
    const double drop =
        potential_drop(value(row, layout.pressure[phase]) - value(side.beyond, layout.pressure[phase]) +
                           faces.corrections[linalg::block_index(side.place, phase_count, phase)],
                       densities, double{faces.half_head[side.place]});
    const int upstream = drop > 0 || (drop == 0 && side.beyond > row) ? row : side.beyond;
    for (int t = side.first_term; t < side.end_term; ++t) {
      const MultipointTerm term = stencils.terms[t];
      const auto pressure = flow.load<B>(SingleLane<double>(term.cell), layout.pressure[phase]);
      FLUVIA_UNROLL
      for (int c = 0; c < B; ++c) {
        if (!Spec::features().carries(phase, c)) continue;
        const double factor =
            faces.transmissibility[side.place] * term.weight * value(upstream, layout.carried[phase][c]);
        for (int k = 0; k < B; ++k) {
          const double slope = factor * pressure.derivative[k];
          if (term.place < 0) {
            system.matrix.diagonal[linalg::block_index(row, B * B, c * B + k)] += slope;
          } else {
            system.matrix.off_diagonal[linalg::block_index(term.place, B * B, c * B + k)] +=
                static_cast<float>(slope);
          }
        }
      }
    }
  }
};

}  // namespace fluvia::reservoir
