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

/// A property of one cell that the objective looks at.
struct Probe {
  int cell;
  SampleProperty::Property property;
  int phase;
  double bar;
};

/// Through the sums over regions, and the probes.
struct PullBackReports {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;
  Seeds seeds;
  View<const int> regions;
  View<const double> sum_bars;
  View<const Probe> probes;
  View<double> bars;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto cell = differentiate_cell<Spec>(cells, OwnCells<Lane>{lane}, seeds);
    Dual<typename Lane::Real, Spec::block_size> sum(0);
    const auto first = lane.load(regions) * static_cast<int>(region_sum_count);
    for_each_term(cell, [&](int k, const auto& term) { sum += lane.gather(sum_bars, first + k) * term; });
    for (int k = 0; k < probes.size; ++k) {
      const Probe probe = probes[k];
      const auto here = lane.index() == probe.cell;
      if (lane.any(here))
        sum += select(here, probe.bar, 0.0) * SampleProperty::of(cell, probe.property, probe.phase);
    }
    add_to_bars(lane, bars, cells.count, sum);
  }
};

/// Through the fluxes, to each side of each face: a plane over the places for each `FaceNumber`.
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
        for (int c = 0; c < own.size; ++c) bar -= own[c] * flux[c].derivative[k];
        slot.store_if(slot.present, plane, bar);
      }
    });
  }
};

}  // namespace fluvia::reservoir
