#pragma once

#include "flood/kernels/transport.hpp"

// Dispersion that grows with the depth times the friction velocity, and is stronger along the flow than
// across it (Elder, J. Fluid Mech. 5, 1959). It takes the place of `DisperseSolute`.

namespace fluvia::flood {

/// How many times its distance from the end of its neighbours' range a cell may exchange along a face. Three
/// neighbours span less of a plane than four, and with less the limit would turn the plume.
FLUVIA_FN constexpr int slack_ranges(bool raster) { return raster ? 1 : 3; }

/// Stores for each face the coefficient across it, in `leaving`, and what the gradient along it drives
/// through it, in `sideways`. `slack` bounds the latter by how far the cell lies within its neighbours'
/// range.
template <class Cells>
struct MeasureStirring {
  using Launch = Teams<Cells::team, Work::uneven>;
  template <class Spec>
  using Scratch = ColumnTallies<typename Spec::Scalar, 1, Cells::columns>;
  Transport<Cells> with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& largest) const {
    using Scalar = typename Spec::Scalar;
    const int tile = with.step.tiles.launched[team.index()];
    if (with.step.tiles.asleep(tile)) return;
    largest.clear(team);
    with.template for_each_cell<Scalar>(
        team, [&](const auto& cell, const auto& column) { largest.maximize(column, 0, measure(cell)); });
    largest.write(team, 1, with.stirring.template as<Scalar>(), tile, with.step.tiles.awake.size);
  }

 private:
  /// Returns the larger of the two coefficients.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real measure(const Lane& cell) const {
    using Scalar = typename Lane::Scalar;
    const Cells& cells = with.cells;
    const Step& step = with.step;
    const Real depth = max(cell.load(step.to.depth.as<Scalar>()), 0);
    if (!cell.any(depth > dry_depth<Real>())) return 0;
    const Real u = cell.load(step.to.u.as<Scalar>());
    const Real v = cell.load(step.to.v.as<Scalar>());
    const Real speed = sqrt(square(u) + square(v));
    const Real stirring = eddy_viscosity(depth, speed, step.resistance(cell, depth), 1);
    const Scalar most = with.most_dispersion.template as<Scalar>();
    const Real along = min(with.along.template as<Scalar>() * stirring, most);
    const Real across = min(with.across.template as<Scalar>() * stirring, most);
    Range<Real> bounds;
    const Array<Real, 2> slope =
        cells.gradient(cell, with.differences(cell, with.advected, step.to.depth, bounds));
    FLUVIA_UNROLL
    for (int face = 0; face < Cells::faces; ++face) {
      const Array<Real, 2> normal = cells.normal(cell, face);
      const Array<Real, 2> offset = cells.to_face(cell, face);
      const auto outward = [&](const Real& x, const Real& y) { return normal[0] * x + normal[1] * y; };
      const auto sideways = [&](const Real& x, const Real& y) { return normal[0] * y - normal[1] * x; };
      const Real cosine = outward(u, v) / nonzero(speed);
      const Real sine = sideways(u, v) / nonzero(speed);
      const Real direct = across + (along - across) * square(cosine);
      const Real skew = direct * sideways(offset[0], offset[1]);
      const Real crosswise = (along - across) * cosine * sine * outward(offset[0], offset[1]);
      cell.store(with.leaving.template as<Scalar>(), direct, face * cells.stored);
      cell.store(with.sideways.template as<Scalar>(), (skew - crosswise) * sideways(slope[0], slope[1]),
                 face * cells.stored);
    }
    cell.store(with.slack.template as<Scalar>(),
               slack_ranges(Cells::orthogonal) * max(along, across) * min(bounds.high, -bounds.low));
    return max(with.along.template as<Scalar>(), with.across.template as<Scalar>()) * stirring;
  }
};

template <class Cells>
struct StirSolute {
  using Launch = Teams<Cells::team, Work::uneven>;
  template <class Spec>
  struct Scratch {};
  Transport<Cells> with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    with.template for_each_cell<typename Spec::Scalar>(team,
                                                       [&](const auto& cell, const auto&) { stir(cell); });
  }

 private:
  template <class Lane>
  FLUVIA_FN void stir(const Lane& cell) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Cells& cells = with.cells;
    with.spread(cell, with.step.seconds.template as<Scalar>(), [&](int face, const Real& difference) -> Real {
      const auto here = [&](const RealView& values) {
        return cell.load(values.as<Scalar>(), face * cells.stored);
      };
      const Real coefficient = (here(with.leaving) + cells.across(cell, face, with.leaving)) / 2;
      const Real direct = coefficient * difference;
      const Real crosswise = cells.across(cell, face, with.sideways) - here(with.sideways);
      return direct + with.bounded(cell, face, crosswise, direct);
    });
  }
};

}  // namespace fluvia::flood
