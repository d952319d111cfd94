#pragma once

#include "reservoir/kernels/fields.hpp"
#include "reservoir/kernels/fluxes.hpp"
#include "reservoir/physics/memory.hpp"

// A number's bar is the derivative of the objective by it. These kernels pull bars back from what cells give
// to what they are given, and add them to a plane for each of the `Seeds`.

namespace fluvia::reservoir {

template <class Lane, class Real, int B>
FLUVIA_FN void add_to_bars(const Lane& lane, View<double> bars, int cells, const Dual<Real, B>& sum) {
  for (int k = 0; k < B; ++k) lane.store(bars, lane.load(bars, k * cells) + sum.derivative[k], k * cells);
}

/// The multipliers of a time step's equations, and one over its length.
struct Multipliers {
  View<const double> planes;
  double inverse_step;
};

/// Through what a step leaves in the cells: their amounts, which count in its own equations and in the next
/// one's, and their memory.
struct PullBackStep {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;
  Seeds seeds;
  Multipliers own;
  Multipliers next;
  MemoryView memory_bars;
  View<double> bars;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto cell = differentiate_cell<Spec>(cells, OwnCells<Lane>{lane}, seeds);
    Dual<typename Lane::Real, Spec::block_size> sum(0);
    for (int c = 0; c < Spec::block_size; ++c) {
      sum += cell.concentration[c] * (next.inverse_step * lane.load(next.planes, c * cells.count) -
                                      own.inverse_step * lane.load(own.planes, c * cells.count));
    }
    sum *= cell.pore_volume;
    remember(cell, memory_bars, [&](View<double> planes, int plane, const auto& value) {
      sum += lane.load(planes, plane * cells.count) * value;
    });
    add_to_bars(lane, bars, cells.count, sum);
  }
};

/// A property that is looked at in some cells.
struct Probed {
  SampleProperty::Property property;
  int phase;
};

/// Through the sums over regions, and the probes.
struct PullBackReports {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;
  Seeds seeds;
  View<const int> regions;
  View<const double> sum_bars;
  View<const Probed> probed;
  View<const double> probe_bars;  ///< A plane for each.
  View<double> bars;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto cell = differentiate_cell<Spec>(cells, OwnCells<Lane>{lane}, seeds);
    Dual<typename Lane::Real, Spec::block_size> sum(0);
    const auto first = lane.load(regions) * static_cast<int>(region_sum_count);
    for_each_term(cell, [&](int k, const auto& term) { sum += lane.gather(sum_bars, first + k) * term; });
    for (int k = 0; k < probed.size; ++k) {
      const auto bar = lane.load(probe_bars, k * cells.count);
      if (lane.any(bar != 0)) sum += bar * SampleProperty::of(cell, probed[k].property, probed[k].phase);
    }
    add_to_bars(lane, bars, cells.count, sum);
  }
};

/// Through the fluxes, to each side of each face: a plane over the places for each `FaceNumber`.
/// The schedule may scale a transmissibility, so its bar is that of its logarithm.
struct PullBackFaces {
  using Launch = Lanes<double, Work::heavy>;
  FlowView flow;
  FacesView faces;
  linalg::Pattern pattern;
  View<const double> multipliers;
  View<double> bars;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto own = linalg::load_vector<Spec::block_size>(lane, multipliers, pattern.rows);
    const int places = faces.transmissibility.size;
    pattern.for_each_slot(lane, [&](const auto& slot) {
      const auto flux = FaceFlow<Spec, Lane, true>{flow, faces, lane, slot}.total();
      for (int k = 0; k < face_number_count(Spec::features()); ++k) {
        const View<double> plane = bars.slice(k * places, places);
        auto bar = slot.load(plane);
        const typename Lane::Real unit =
            k == face_transmissibility ? slot.load(faces.transmissibility) : typename Lane::Real(1);
        for (int c = 0; c < own.size; ++c) bar -= unit * own[c] * flux[c].derivative[k];
        slot.store_if(slot.present, plane, bar);
      }
    });
  }
};

}  // namespace fluvia::reservoir
