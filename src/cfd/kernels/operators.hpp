#pragma once

#include "cfd/kernels/block.hpp"

// An operator matrix reaches a kernel as a list of parts. A part is a small dense matrix that recurs on
// several sets of points, such as the lines of a hexahedron: that is sum factorisation. A small part is
// generated as code; a large one is read from a table. scheme/operator_code.hpp writes the parts.

namespace fluvia::cfd {

template <class... Part>
struct Parts {};

struct Tables {
  View<const int> indices;
  RealView numbers;

  /// The point that a column of a part reads. A part's copies lie side by side, as the threads that take them
  /// do.
  template <class Part>
  FLUVIA_FN int column_point(int copy, int column) const {
    return indices[Part::first_index + column * Part::copies + copy];
  }

  /// The point that a row writes.
  template <class Part>
  FLUVIA_FN int row_point(int copy, int row) const {
    return column_point<Part>(copy, Part::columns + row);
  }
};

/// How many rows of zeros follow a tabled part, so that a tile may reach past its last row.
inline constexpr int spare_rows = 2;

template <class Spec, int width, class Part, class Team, class Source, class Sink>
FLUVIA_FN void apply_coded(const Team& team, const Tables& tables, const Source& source, const Sink& sink) {
  for_each_in_block<Spec, Part::copies>(team, [&](int copy, const auto& lane) {
    using Real = decltype(source(lane, 0, 0, 0));
    const auto from = tabulate<Part::columns>([&](int c) { return tables.column_point<Part>(copy, c); });
    Array<Array<Real, width>, Part::rows> results;
    FLUVIA_UNROLL
    for (int v = 0; v < width; ++v) {
      const auto product = Part::multiply(
          tabulate<Part::columns>([&](int c) { return source(lane, Part::piece, from[c], v); }));
      FLUVIA_UNROLL
      for (int r = 0; r < Part::rows; ++r) results[r][v] = product[r];
    }
    FLUVIA_UNROLL
    for (int r = 0; r < Part::rows; ++r) sink(lane, Part::piece, tables.row_point<Part>(copy, r), results[r]);
  });
}

template <class Spec, int width, class Part, class Team, class Source, class Sink>
FLUVIA_FN void apply_tabled(const Team& team, const Tables& tables, const Source& source, const Sink& sink) {
  constexpr int tile = width > 6 ? 1 : width > 4 ? 2 : spare_rows + 1;  // The sums fill a CPU's registers.
  constexpr int tiles = (Part::rows + tile - 1) / tile;
  const auto numbers = tables.numbers.as<typename Spec::Scalar>();
  for_each_in_block<Spec, Part::copies * tiles>(team, [&](int item, const auto& lane) {
    using Real = decltype(source(lane, 0, 0, 0));
    const int copy = item / tiles;
    const int top = item % tiles * tile;
    auto sums = tabulate<tile * width>([](int) { return Real(0); });
    _Pragma("GCC unroll 1") for (int c = 0; c < Part::columns; ++c) {
      const int from = tables.column_point<Part>(copy, c);
      const auto factors = tabulate<tile>(
          [&](int r) { return Real(numbers[Part::first_number + (top + r) * Part::columns + c]); });
      FLUVIA_UNROLL
      for (int v = 0; v < width; ++v) {
        const Real value = source(lane, Part::piece, from, v);
        FLUVIA_UNROLL
        for (int r = 0; r < tile; ++r) sums[r * width + v] += factors[r] * value;
      }
    }
    FLUVIA_UNROLL
    for (int r = 0; r < tile; ++r) {
      if (top + r >= Part::rows) break;
      sink(lane, Part::piece, tables.row_point<Part>(copy, top + r),
           tabulate<width>([&](int v) { return sums[r * width + v]; }));
    }
  });
}

template <class Spec, int width, class Part, class... Arguments>
FLUVIA_FN void apply_part(const Arguments&... arguments) {
  if constexpr (Part::coded) {
    apply_coded<Spec, width, Part>(arguments...);
  } else {
    apply_tabled<Spec, width, Part>(arguments...);
  }
}

template <class Spec, int width, class Part, class Team, class Source, class Sink>
FLUVIA_FN void apply_part_on_demand(const Team& team, const Tables& tables, const Source& source,
                                    const Sink& sink) {
  if constexpr (Part::coded) {
    for_each_in_block<Spec, Part::copies>(team, [&](int copy, const auto& lane) {
      const auto from = tabulate<Part::columns>([&](int c) { return tables.column_point<Part>(copy, c); });
      FLUVIA_UNROLL
      for (int r = 0; r < Part::rows; ++r) {
        sink(lane, tables.row_point<Part>(copy, r), [&] {
          return tabulate<width>([&](int v) {
            return Part::multiply(
                tabulate<Part::columns>([&](int c) { return source(lane, Part::piece, from[c], v); }))[r];
          });
        });
      }
    });
  } else {
    apply_tabled<Spec, width, Part>(team, tables, source,
                                    [&](const auto& lane, int, int point, const auto& products) {
                                      sink(lane, point, [&] { return products; });
                                    });
  }
}

/// Multiplies `width` variables by an operator. `source(lane, piece, point, variable)` reads them, and
/// `sink(lane, piece, point, products)` takes each row. An operator with a matrix for each axis has that
/// many pieces, which come in turn.
template <class Spec, int width, class... Part, class Team, class Source, class Sink>
FLUVIA_FN void apply(Parts<Part...>, const Team& team, const Tables& tables, const Source& source,
                     const Sink& sink) {
  (apply_part<Spec, width, Part>(team, tables, source, sink), ...);
}

/// The same for one piece, but `sink(lane, point, products)` gets a function, which it need not call.
template <class Spec, int width, class... Part, class Team, class Source, class Sink>
FLUVIA_FN void apply_on_demand(Parts<Part...>, const Team& team, const Tables& tables, const Source& source,
                               const Sink& sink) {
  (apply_part_on_demand<Spec, width, Part>(team, tables, source, sink), ...);
}

/// A source that reads the same rows for every piece.
template <class Values>
FLUVIA_FN auto reading(const Values& values) {
  return [&values](const auto& lane, int, int point, int v) { return values.get(lane, point, v); };
}

/// A sink that sums the pieces.
template <class Values>
FLUVIA_FN auto summing(const Values& values) {
  return [&values](const auto& lane, int piece, int point, const auto& products) {
    if (piece == 0) {
      values.store(lane, point, products);
    } else {
      values.add(lane, point, products);
    }
  };
}

}  // namespace fluvia::cfd
