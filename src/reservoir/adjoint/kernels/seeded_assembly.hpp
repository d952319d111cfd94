#pragma once

#include "reservoir/kernels/assembly.hpp"
#include "reservoir/kernels/well_conditions.hpp"

// With these in front, the usual assembly gives the derivatives of the equations by any planes of the cells,
// where it otherwise gives those by the unknowns.

namespace fluvia::reservoir {

/// In place of `Accumulate`.
struct SeedFlow {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;
  Seeds seeds;
  FlowView flow;
  SystemView system;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    store_flow(flow, lane, differentiate_cell<Spec>(cells, OwnCells<Lane>{lane}, seeds));
    system.store(lane, Array<Dual<typename Lane::Real, Spec::block_size>, Spec::block_size>{});
  }
};

/// In place of `EvaluateSandfaces`.
struct SeedSandfaces {
  using Launch = Lanes<double, Work::heavy>;
  EvaluateSandfaces plain;
  Seeds seeds;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    plain.keep(lane, differentiate_cell<Spec>(plain.cells, plain.listed(lane), seeds));
  }
};

/// `bars` -= the transposed matrix times the multipliers.
struct PullBackMatrix {
  using Launch = Lanes<double, Work::light>;
  linalg::BlockMatrixView matrix;
  View<const double> multipliers;
  View<double> bars;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    const int rows = matrix.pattern.rows;
    auto sum = linalg::load_vector<B>(lane, bars, rows);
    for (int e = 0; e < B * B; ++e)
      sum[e % B] -= linalg::Tile(lane, B * B).load(matrix.diagonal, e) * lane.load(multipliers, e / B * rows);
    matrix.pattern.for_each_slot(lane, [&](const auto& slot) {
      const auto mirror = linalg::block_index(slot.load(matrix.mirror), B * B, 0);
      const auto beyond = slot.template gather_vector<B>(multipliers, rows);
      for (int e = 0; e < B * B; ++e)
        sum[e % B] -= convert<double>(lane.gather_if(slot.present, matrix.off_diagonal,
                                                     mirror + e * linalg::slice_height)) *
                      beyond[e / B];
    });
    linalg::store_vector(lane, true, bars, rows, sum);
  }
};

}  // namespace fluvia::reservoir
