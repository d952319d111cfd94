#pragma once

#include "flood/kernels/raster_cells.hpp"
#include "flood/kernels/step.hpp"
#include "flood/kernels/triangle_cells.hpp"

// One step of one solute, after the water's step and with its very fluxes. Each new concentration is a
// mean, with positive weights, of values that lie within the old ones around it.

namespace fluvia::flood {

struct SoluteStep {
  RealView concentration;
  RealView leaving;   ///< The concentration of the water that leaves through each face.
  RealView sideways;  ///< By face: the correction for dispersion between skewed cells; or empty.
  RealView slack;     ///< What bounds that correction; or empty.
  RealView advected;  ///< The concentration before dispersion; without any, the concentration itself.
  RealView boundary_concentrations;  ///< By slot.
  Number rain_concentration;
  Number decayed_share;
  Number dispersion;
  RealView tallies;
  /// Dispersion along the flow and across it, over the depth times the friction velocity.
  Number along;
  Number across;
  Number most_dispersion;  ///< What the step can bear, in m²/s.
  RealView stirring;       ///< Each tile's largest dispersion along the flow; empty without any.
};

template <class Cells>
struct Transport : SoluteStep {
  Cells cells;
  Step step;

  /// The differences to the wet neighbours, which are also entered in `bounds`.
  template <class Lane, class Real>
  FLUVIA_FN Array<Real, Cells::faces> differences(const Lane& cell, const RealView& values,
                                                  const RealView& depth, Range<Real>& bounds) const {
    const Real own = cell.load(values.as<typename Lane::Scalar>());
    Array<Real, Cells::faces> all;
    FLUVIA_UNROLL
    for (int face = 0; face < Cells::faces; ++face) {
      all[face] = select(cells.depth_beyond(cell, face, depth) > dry_depth<Real>(),
                         cells.neighbour(cell, face, values) - own, 0);
      bounds.include(all[face]);
    }
    return all;
  }

  /// The depth through which a cell and its neighbour mix after the step.
  template <class Lane, class Real>
  FLUVIA_FN Real shared_depth(const Lane& cell, int face, const Real& depth) const {
    const Real other = cells.depth_beyond(cell, face, step.to.depth);
    const Real shared = min(depth, other);
    if constexpr (Cells::orthogonal) {
      if (cells.openings.size != 0) return min(shared, cells.shared(cell, face, cells.openings));
    }
    if (cells.crests.size == 0) return shared;
    const Real lower_level = min(depth + cell.load(step.bed.as<typename Lane::Scalar>()),
                                 other + cells.neighbour(cell, face, step.bed));
    return min(shared, lower_level - cells.crest(cell, face));
  }

  /// The most that a correction may add to the `direct` exchange through a face. It at most doubles that, or
  /// else takes up the lesser `slack` of the two cells, so that the step stays bounded.
  template <class Lane, class Real>
  FLUVIA_FN Real bounded(const Lane& cell, int face, const Real& correction, const Real& direct) const {
    const Real room = min(cell.load(slack.as<typename Lane::Scalar>()), cells.neighbour(cell, face, slack));
    const Real most = max(abs(direct), room);
    return clamp(correction, -most, most);
  }

  /// Fick's law between wet cells, through the lesser of their depths. `exchange(face, difference)` gives
  /// what a neighbour's excess of concentration drives, and `scale` multiplies the sum.
  template <class Lane, class Exchange>
  FLUVIA_FN void spread(const Lane& cell, typename Lane::Scalar scale, const Exchange& exchange) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Real depth = cell.load(step.to.depth.as<Scalar>());
    const auto wet = depth > dry_depth<Real>();
    if (!cell.any(wet)) return;
    const Real own = cell.load(advected.as<Scalar>());
    Real gain = 0;
    FLUVIA_UNROLL
    for (int face = 0; face < Cells::faces; ++face) {
      const Real shared = shared_depth(cell, face, depth);
      const Real driven = exchange(face, Real(cells.neighbour(cell, face, advected) - own));
      gain += select(shared > dry_depth<Real>(), shared * cells.conductance(cell, face) * driven, 0);
    }
    cell.store_if(wet, concentration.as<Scalar>(), own + scale * gain / nonzero(depth));
  }

  /// Calls `f(cell, column)` for the cells of a tile, unless it sleeps.
  template <class Scalar, class Team, class F>
  FLUVIA_FN void for_each_cell(const Team& team, F&& f) const {
    const int tile = step.tiles.launched[team.index()];
    if (step.tiles.asleep(tile)) return;
    const int first = cells.first_cell(tile);
    for (int row = 0; row < Cells::rows; ++row) {
      for_each_lane_in_stages<Scalar, Cells::columns>(team, [&](const auto& column) {
        f(column.at(first + row * cells.row_stride() + column.first()), column);
      });
    }
  }
};

/// Reconstructs what leaves each cell at the middle of the step. It is limited so that both
/// the water that leaves and the water that stays keep within the concentrations of the wet neighbours.
template <class Cells>
struct ReconstructSolute {
  static constexpr int faces = Cells::faces;
  using Launch = Teams<Cells::team, Work::uneven>;
  template <class Spec>
  struct Scratch {};
  Transport<Cells> with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    with.template for_each_cell<typename Spec::Scalar>(
        team, [&](const auto& cell, const auto&) { reconstruct<Spec>(cell); });
  }

 private:
  template <class Spec, class Lane>
  FLUVIA_FN void reconstruct(const Lane& cell) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Cells& cells = with.cells;
    const Water<Real> water = with.step.load(cell);
    const auto wet = water.depth > dry_depth<Real>();
    if (!cell.any(wet)) return;
    const Real own = cell.load(with.concentration.template as<Scalar>());
    Range<Real> bounds;
    Array<Real, faces> changes = with.differences(cell, with.concentration, with.step.from.depth, bounds);
    const Array<Real, 2> slope = cells.gradient(cell, changes);
    const Scalar seconds = with.step.seconds.template as<Scalar>();
    const Real drift = seconds / 2 * (water.u * slope[0] + water.v * slope[1]);
    Real staying = water.depth;
    Real surplus = 0;
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) {
      const Real out = seconds * max(cells.outflow(cell, face), 0);
      changes[face] =
          select(out > 0, clamp(cells.towards(cell, face, slope) - drift, bounds.low, bounds.high), 0);
      staying -= out;
      surplus += out * changes[face];
    }
    Range<Real> reached;
    reached.include(-surplus / nonzero(staying));
    const Real factor = Spec::second_order ? reached.factor_to_fit(bounds) : Real(0);
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) {
      cell.store(with.leaving.template as<Scalar>(), own + factor * changes[face], face * cells.stored);
    }
  }
};

/// Mixes what stays in a cell with what enters it, then takes off what infiltrates and what decays.
template <class Cells>
struct AdvectSolute {
  using Launch = Teams<Cells::team, Work::uneven>;
  template <class Spec>
  using Scratch = ColumnTallies<typename Spec::Scalar, SoluteTally::count, Cells::columns>;
  Transport<Cells> with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& tallies) const {
    using Scalar = typename Spec::Scalar;
    const int tile = with.step.tiles.launched[team.index()];
    if (with.step.tiles.asleep(tile)) return;
    tallies.clear(team);
    with.template for_each_cell<Scalar>(
        team, [&](const auto& cell, const auto& column) { advect(cell, column, tallies); });
    tallies.write(team, 0, with.tallies.template as<Scalar>(), tile, with.step.tiles.awake.size);
  }

 private:
  template <class Lane, class Tallies>
  FLUVIA_FN void advect(const Lane& cell, const Lane& column, Tallies& tallies) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Cells& cells = with.cells;
    const Step& step = with.step;
    const Real before = cell.load(step.from.depth.as<Scalar>());
    const Real after = cell.load(step.to.depth.as<Scalar>());
    const auto inside = before >= 0;
    const Real own = cell.load(with.concentration.template as<Scalar>());
    const Real area = select(inside, cells.area(cell), 0);
    const Real fallen = step.rain_on(cell);
    Array<Real, Cells::faces> outflows;
    Real moved = fallen;
    FLUVIA_UNROLL
    for (int face = 0; face < Cells::faces; ++face) {
      outflows[face] = step.seconds.as<Scalar>() * cells.outflow(cell, face);
      moved += abs(outflows[face]);
    }
    if (!cell.any(before > dry_depth<Real>() || moved > 0)) return;
    Real depth = before + fallen;
    Real surplus = fallen * (with.rain_concentration.template as<Scalar>() - own);
    FLUVIA_UNROLL
    for (int face = 0; face < Cells::faces; ++face) {
      const Real out = outflows[face];
      Real carried = select(out > 0, cell.load(with.leaving.template as<Scalar>(), face * cells.stored),
                            cells.across(cell, face, with.leaving));
      const Real beyond = cells.depth_beyond(cell, face, step.from.depth);
      if (cell.any(beyond < 0)) {
        const Real given = cell.gather(with.boundary_concentrations.template as<Scalar>(), slot_of(beyond));
        carried = select(beyond < 0 && out < 0, given, carried);
        const Real lost = select(beyond < 0, area * out * carried, 0);
        tallies.add(column, SoluteTally::inflow, select(out < 0, -lost, 0));
        tallies.add(column, SoluteTally::outflow, select(out > 0, lost, 0));
      }
      depth -= out;
      surplus -= out * (carried - own);
    }
    Real mixed = select(inside, own + surplus / nonzero(depth), 0);
    mixed = select(mixed < Scalar(1e-30), 0, mixed);  // Subnormal numbers are slow.
    if (step.law != InfiltrationLaw::none) {
      tallies.add(column, SoluteTally::infiltrated, area * mixed * (depth - after));
    }
    const Real decayed =
        select(after > dry_depth<Real>(), with.decayed_share.template as<Scalar>() * mixed, 0);
    tallies.add(column, SoluteTally::decayed, area * decayed * after);
    cell.store(with.advected.template as<Scalar>(), mixed - decayed);
    if (with.advected.data != with.concentration.data) {
      cell.store(with.concentration.template as<Scalar>(), mixed - decayed);
    }
  }
};

/// Prepares the dispersion between triangles, whose centres do not lie on the normal of their face. It stores
/// what the gradient adds along each face, and then how far the cell lies within its neighbours' range.
struct MeasureSkew {
  using Launch = Teams<TriangleCells::team, Work::uneven>;
  template <class Spec>
  struct Scratch {};
  Transport<TriangleCells> with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    with.for_each_cell<typename Spec::Scalar>(team, [&](const auto& cell, const auto&) { measure(cell); });
  }

 private:
  template <class Lane>
  FLUVIA_FN void measure(const Lane& cell) const {
    const TriangleCells& cells = with.cells;
    const auto sideways = with.sideways.as<typename Lane::Scalar>();
    Range<typename Lane::Real> bounds;
    const auto slope =
        cells.gradient(cell, with.differences(cell, with.advected, with.step.to.depth, bounds));
    FLUVIA_UNROLL
    for (int face = 0; face < TriangleCells::faces; ++face) {
      cell.store(sideways, cells.towards_bisector(cell, face, slope), face * cells.stored);
    }
    cell.store(with.slack.as<typename Lane::Scalar>(), min(bounds.high, -bounds.low));
  }
};

/// Dispersion by one coefficient, with a correction for the skew of triangles.
template <class Cells>
struct DisperseSolute {
  using Launch = Teams<Cells::team, Work::uneven>;
  template <class Spec>
  struct Scratch {};
  Transport<Cells> with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    with.template for_each_cell<typename Spec::Scalar>(
        team, [&](const auto& cell, const auto&) { disperse(cell); });
  }

 private:
  template <class Lane>
  FLUVIA_FN void disperse(const Lane& cell) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Scalar scale = with.dispersion.template as<Scalar>() * with.step.seconds.template as<Scalar>();
    with.spread(cell, scale, [&](int face, const Real& difference) -> Real {
      if constexpr (Cells::orthogonal) {
        return difference;
      } else {
        const Real skew =
            with.cells.across(cell, face, with.sideways) - with.cells.of_face(cell, face, with.sideways);
        return difference + with.bounded(cell, face, skew, difference);
      }
    });
  }
};

}  // namespace fluvia::flood
