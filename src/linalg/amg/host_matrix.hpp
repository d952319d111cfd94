#pragma once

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

/// The transpose of a rectangular matrix. Its columns ascend.
HostMatrix transpose(const HostMatrix& matrix, int columns);

/// The product, with `columns` columns, which each row lists in the order in which they first arise.
HostMatrix multiply(const HostMatrix& left, const HostMatrix& right, int columns);

/// Makes a square matrix with a symmetric pattern into one with its diagonal apart.
void split_diagonal(HostMatrix& matrix);

/// A square matrix with a symmetric pattern, its rows and columns renumbered. Its columns ascend.
HostMatrix renumber(const HostMatrix& matrix, const Ordering& ordering);

}  // namespace fluvia::linalg
