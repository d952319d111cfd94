#pragma once

#include "cfd/kernels/operators.hpp"

namespace fluvia::cfd {

/// The far side of a flux point.
template <class Lane>
struct Link {
  typename Lane::Int index;  ///< Of its first variable among the traces.
  typename Lane::Mask left;  ///< Whether the near side is the left one.
  typename Lane::Mask ghost;

  template <class Spec>
  FLUVIA_FN auto gather(const Lane& lane, const RealView& traces, int from = 0) const {
    const auto values = traces.as<typename Spec::Scalar>();
    const auto far =
        lane.template gather_near<Spec::variables>(true, values, index + from * Spec::block, Spec::block);
    return tabulate<Spec::variables>([&](int v) { return far[v]; });
  }

  /// The near side's share in the common viscous flux, which is the far side's in the common solution.
  /// It is 0 on a boundary, which supplies both.
  template <class Spec>
  FLUVIA_FN typename Lane::Real share() const {
    using Real = typename Lane::Real;
    constexpr typename Spec::Scalar even = 0.5;
    return select(ghost, 0, select(left, Real(even + Spec::ldg_beta), Real(even - Spec::ldg_beta)));
  }

  /// Whether the near side solves the Riemann problem for both, as the one with the larger share.
  template <class Spec>
  FLUVIA_FN typename Lane::Mask leads() const {
    return !ghost && (Spec::ldg_beta >= 0 ? left : !left);
  }
};

/// What never changes about the elements of one kind.
///
/// The values at flux points, or traces, of all kinds of element share one array. Copies of other ranks'
/// follow them there in the same layout, and then ghosts, one for each flux point on a boundary.
struct Elements {
  Tables tables;
  /// The cofactors, then 1 over the determinant, which is 0 in the elements that only fill a block. Affine
  /// elements have one point.
  RealView metric;
  RealView volume_metric;  ///< The same where the flux is evaluated.
  RealView normals;        ///< The unit normal and its area, by flux point, or by face if affine.
  View<const int> links;   ///< The far side's index, or on the right side -1 minus that.
  RealView overflow;
  int first_trace;
  int first_ghost;

  template <class Spec>
  FLUVIA_FN auto traces(const RealView& all, int block) const {
    return rows<Spec, Spec::trace_width>(all, block, Spec::flux_points, first_trace);
  }

  template <class Spec, class Lane>
  FLUVIA_FN Link<Lane> link(const Lane& lane, int block, int point) const {
    const auto code = lane.load(links, (block * Spec::flux_points + point) * Spec::block);
    return {max(code, -1 - code), code >= 0, code >= first_ghost};
  }

  /// Asks a CPU for both sides' values at a flux point of the next block. Neighbours mostly lie in two
  /// blocks, which the first and the last element reach.
  template <class Spec, bool of_fluxes, class Lane>
  FLUVIA_FN void prefetch_next(const Lane& lane, const RealView& all, int block, int point) const {
    if (Lane::width == 1 || (block + 1) * Spec::flux_points * Spec::block == links.size) return;
    lane.prefetch(links, ((block + 2) * Spec::flux_points + point) * Spec::block);
    const auto next = link<Spec>(lane, block + 1, point);
    const auto share = next.template share<Spec>();
    const bool sparse = Spec::viscous && of_fluxes;
    if (!sparse || lane.any(share != 0)) traces<Spec>(all, block + 1).prefetch(lane, point);
    if (Spec::viscous && !lane.any(share != (of_fluxes ? 1 : 0))) return;
    for (int element = 0; element < Spec::block; element += Spec::block - 1) {
      const int code = links[((block + 1) * Spec::flux_points + point) * Spec::block + element];
      rows<Spec, Spec::trace_width>(all, 0, 0, max(code, -1 - code)).prefetch(lane, 0);
    }
  }

  template <class Spec, class Lane>
  FLUVIA_FN auto normal(const Lane& lane, int block, int point) const {
    constexpr int count = Spec::affine ? Spec::faces : Spec::flux_points;
    const int row = Spec::affine ? tables.indices[Spec::face_of + point] : point;
    const auto all = rows<Spec, Spec::dimension + 1>(normals, block, count);
    const struct {
      Array<typename Lane::Real, Spec::dimension> unit;
      typename Lane::Real area;
    } result{all.template load<Spec::dimension>(lane, row), all.get(lane, row, Spec::dimension)};
    return result;
  }

  template <class Spec, bool for_flux = false, class Lane>
  FLUVIA_FN auto cofactors(const Lane& lane, int block, int point, int axis) const {
    constexpr int d = Spec::dimension;
    constexpr int count = Spec::affine ? 1 : for_flux ? Spec::volume_points : Spec::points;
    return rows<Spec, d * d + 1>(for_flux ? volume_metric : metric, block, count)
        .template load<d>(lane, Spec::affine ? 0 : point, axis * d);
  }

  template <class Spec, class Lane>
  FLUVIA_FN auto inverse_determinant(const Lane& lane, int block, int point) const {
    constexpr int last = Spec::dimension * Spec::dimension;
    return rows<Spec, last + 1>(metric, block, Spec::affine ? 1 : Spec::points)
        .get(lane, Spec::affine ? 0 : point, last);
  }
};

/// Calls `f(lane, point, values)` where the flux is evaluated, with `width` values that `source` gives at the
/// solution points.
template <class Spec, int width, class Team, class Source, class F>
FLUVIA_FN void for_each_volume_point(const Team& team, const Tables& tables, const Source& source,
                                     const F& f) {
  if constexpr (Spec::anti_aliased) {
    apply<Spec, width>(typename Spec::ToVolume{}, team, tables, source,
                       [&](const auto& lane, int, int point, const auto& values) { f(lane, point, values); });
  } else {
    for_each_in_block<Spec, Spec::points>(team, [&](int point, const auto& lane) {
      f(lane, point, tabulate<width>([&](int v) { return source(lane, 0, point, v); }));
    });
  }
}

/// A source that reads, for each axis, that axis's flux.
template <class Spec, class Values>
FLUVIA_FN auto reading_by_axis(const Values& fluxes) {
  return [&fluxes](const auto& lane, int axis, int point, int v) {
    return fluxes.get(lane, point, axis * Spec::variables + v);
  };
}

}  // namespace fluvia::cfd
