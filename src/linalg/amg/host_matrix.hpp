#pragma once

#include <functional>
#include <vector>

#include "linalg/graph.hpp"

namespace fluvia::linalg {

/// A sparse matrix by rows, for the AMG setup on the host.
struct HostMatrix : Graph {
  std::vector<float> values;
  std::vector<float> diagonal;  ///< Of a square matrix, whose rows leave it out. Empty otherwise.

  void add(int column, float value) {
    columns.push_back(column);
    values.push_back(value);
  }

  /// Calls `f(column, value)` for each entry of a row, the diagonal first.
  template <class F>
  void for_each_entry(int row, F&& f) const {
    if (!diagonal.empty()) f(row, diagonal[row]);
    for (int e = starts[row]; e < starts[row + 1]; ++e) f(columns[e], values[e]);
  }
};

/// Appends the rows from `begin` to `end` to an empty matrix.
using RowWriter = std::function<void(int begin, int end, HostMatrix& part)>;

/// A matrix whose rows are written side by side, in parts.
HostMatrix build_rows(const Workers& workers, int rows, const RowWriter& write);

/// The transpose of a rectangular matrix. Its columns ascend.
HostMatrix transpose(const Workers& workers, const HostMatrix& matrix, int columns);

/// The product, with `columns` columns, which each row lists in the order in which they first arise.
HostMatrix multiply(const Workers& workers, const HostMatrix& left, const HostMatrix& right, int columns);

/// The same for a product that is square, with its diagonal apart.
HostMatrix multiply_to_square(const Workers& workers, const HostMatrix& left, const HostMatrix& right);

/// A square matrix with a symmetric pattern, its rows and columns renumbered. Its columns ascend.
HostMatrix renumber(const Workers& workers, const HostMatrix& matrix, const Ordering& ordering);

}  // namespace fluvia::linalg
