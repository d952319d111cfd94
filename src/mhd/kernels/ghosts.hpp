#pragma once

#include "mhd/kernels/lattice.hpp"

namespace fluvia::mhd {

/// Which cell a ghost takes its value from.
enum class Source {
  none,
  opposite,
  nearest,
  mirrored,
  across  ///< Mirrored, and half a turn round a polar axis.
};

/// The ghosts at one end of an axis. Bit k of a mask stands for plane k.
struct GhostRule {
  Source source;
  unsigned planes;
  unsigned odd;  ///< The planes that change sign.
};

/// Fills the ghosts at both ends of one axis, for each line along it. Ghost lines are included, so that
/// filling the axes in turn fills the corners. A team takes a row of lines in one plane.
struct FillGhosts {
  using Launch = Teams<128, Work::light>;
  template <class Spec>
  struct Scratch {};
  RealView values;
  int plane_size;
  int first;  ///< The first cell of line 0.
  int cells;
  int stride;
  Array<int, 2> lines;  ///< In a row, and the rows.
  Array<int, 2> line_strides;
  Array<int, 2> turn;  ///< The cells of a whole turn, in the direction of the azimuth, and 0 in the other.
  GhostRule lower;
  GhostRule upper;

  /// The way from a line to the one across the pole. Lines count from the first ghost.
  FLUVIA_FN int half_turn(int direction, int line) const {
    const int half = turn[direction] / 2;
    return (line - ghost_layers < half ? half : -half) * line_strides[direction];
  }

  template <class Spec, class Team>
  FLUVIA_FN void fill(const Team& team, int plane, int start, int inward, const GhostRule& rule) const {
    using Scalar = typename Spec::Scalar;
    if (rule.source == Source::none || (rule.planes >> plane & 1) == 0) return;
    const View<Scalar> array = values.as<Scalar>();
    const Scalar sign = (rule.odd >> plane & 1) != 0 ? -1 : 1;
    Array<int, ghost_layers> from;
    for (int layer = 0; layer < ghost_layers; ++layer) {
      const int depth = layer < cells ? layer : layer - cells;
      from[layer] = inward * (rule.source == Source::opposite   ? cells - 1 - depth
                              : rule.source >= Source::mirrored ? min(layer, cells - 1)
                                                                : 0);
    }
    team.for_each(lines[0], [&](int line) {
      const int edge = start + line * line_strides[0];
      int image = edge;
      if constexpr (Spec::crosses(0) || Spec::crosses(1) || Spec::crosses(2)) {
        if (rule.source == Source::across)
          image += half_turn(0, line) + half_turn(1, team.index() % lines[1]);
      }
      for (int layer = 0; layer < ghost_layers; ++layer)
        array[edge - (layer + 1) * inward] = sign * array[image + from[layer]];
    });
  }

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    const int plane = team.index() / lines[1];
    const int start = first + plane * plane_size + team.index() % lines[1] * line_strides[1];
    fill<Spec>(team, plane, start, stride, lower);
    fill<Spec>(team, plane, start + (cells - 1) * stride, -stride, upper);
  }
};

}  // namespace fluvia::mhd
