#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace fluvia::cfd {

/// A dense matrix for set-up and output, stored by rows. It keeps Eigen, which is slow to compile, in one
/// file.
struct Dense {
  int rows = 0;
  int columns = 0;
  std::vector<double> values;

  Dense() = default;
  Dense(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(static_cast<std::size_t>(rows) * columns) {}

  double& operator()(int row, int column) { return values[static_cast<std::size_t>(row) * columns + column]; }
  double operator()(int row, int column) const {
    return values[static_cast<std::size_t>(row) * columns + column];
  }
  std::span<const double> row(int index) const {
    return std::span(values).subspan(static_cast<std::size_t>(index) * columns, columns);
  }
};

Dense operator*(const Dense& a, const Dense& b);
Dense operator-(Dense a, const Dense& b);
Dense transpose(const Dense& a);
Dense inverse(const Dense& a);
/// `a` with each column times its factor.
Dense scale_columns(Dense a, std::span<const double> factors);
/// The columns of `a`, then those of `b`. `a` may be empty.
Dense beside(const Dense& a, const Dense& b);

}  // namespace fluvia::cfd
