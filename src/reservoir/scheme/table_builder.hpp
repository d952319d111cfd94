#pragma once

#include <vector>

#include "kernel/table.hpp"
#include "reservoir/scheme/array_store.hpp"

namespace fluvia::reservoir {

/// Collects a family of `Tables`.
struct TableBuilder {
  using Column = std::vector<double>;

  int columns;
  std::vector<int> starts = {0};
  std::vector<double> knots;
  std::vector<double> lines;

  /// A table of one row is constant, and one of none is zero.
  void add(Column x, std::vector<Column> values) {
    if (x.size() < 2) {
      x = {0, 1};
      for (Column& column : values) column.assign(2, column.empty() ? 0 : double{column.front()});
    }
    for (std::size_t row = 0; row < x.size(); ++row) {
      const std::size_t left = row + 1 < x.size() ? row : row - 1;
      knots.push_back(x[row]);
      for (const Column& y : values) {
        lines.push_back(y[row]);
        lines.push_back((y[left + 1] - y[left]) / (x[left + 1] - x[left]));
      }
    }
    starts.push_back(static_cast<int>(knots.size()));
  }

  Tables<double> keep_in(ArrayStore& store) const {
    return {store.keep(starts), store.keep(knots), store.keep(lines), columns};
  }
};

}  // namespace fluvia::reservoir
