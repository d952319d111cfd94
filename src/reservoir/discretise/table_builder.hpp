#pragma once

#include <vector>

#include "kernel/table.hpp"
#include "reservoir/discretise/array_store.hpp"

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

  /// Rows at the very ends of a saturation's range are common, and a cell there must keep the slope of the
  /// table's inside, so the flat ends begin a hair further out.
  void add_with_flat_ends(Column x, std::vector<Column> values) {
    if (x.size() > 1) {
      const double span = x.back() - x.front();
      x.back() += 1e-12 * span;
      x.insert(x.begin(), x.front() - span);
      x.push_back(x.back() + span);
      for (Column& y : values) {
        y.insert(y.begin(), double{y.front()});
        y.push_back(double{y.back()});
      }
    }
    add(x, values);
  }

  Tables<double> keep_in(ArrayStore& store) const {
    return {store.keep(starts), store.keep(knots), store.keep(lines), columns};
  }
};

}  // namespace fluvia::reservoir
