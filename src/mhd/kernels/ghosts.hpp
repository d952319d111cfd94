#pragma once

#include "mhd/kernels/lattice.hpp"

namespace fluvia::mhd {

/// Which cell a ghost takes its value from.
enum class Source { none, opposite, nearest, mirrored };

/// The ghosts at one end of an axis. Bit k of a mask stands for plane k.
struct GhostRule {
  Source source;
  unsigned planes;
  unsigned odd;  ///< The planes that change sign.
};

/// Fills the ghosts at both ends of one axis. An item is a line along that axis, ghost lines included, so
/// that filling the axes in turn fills the corners.
struct FillGhosts {
  using Launch = Items<>;
  RealView values;
  int plane_size;
  int first;  ///< The first cell of line 0.
  int cells;
  int stride;
  int lines_in_row;
  Array<int, 2> line_strides;
  GhostRule lower;
  GhostRule upper;

  template <class Scalar>
  FLUVIA_FN void fill(int edge, int inward, const GhostRule& rule) const {
    if (rule.source == Source::none) return;
    const View<Scalar> array = values.as<Scalar>();
    Array<int, ghost_layers> from;
    for (int layer = 0; layer < ghost_layers; ++layer) {
      const int depth = layer < cells ? layer : layer - cells;
      from[layer] = inward * (rule.source == Source::opposite   ? cells - 1 - depth
                              : rule.source == Source::mirrored ? min(layer, cells - 1)
                                                                : 0);
    }
    for (int plane = 0; (rule.planes >> plane) != 0; ++plane, edge += plane_size) {
      if ((rule.planes >> plane & 1) == 0) continue;
      const Scalar sign = (rule.odd >> plane & 1) != 0 ? -1 : 1;
      for (int layer = 0; layer < ghost_layers; ++layer) {
        array[edge - (layer + 1) * inward] = sign * array[edge + from[layer]];
      }
    }
  }

  template <class Spec>
  FLUVIA_FN void run(int line) const {
    const int start = first + line % lines_in_row * line_strides[0] + line / lines_in_row * line_strides[1];
    fill<typename Spec::Scalar>(start, stride, lower);
    fill<typename Spec::Scalar>(start + (cells - 1) * stride, -stride, upper);
  }
};

}  // namespace fluvia::mhd
