#include "cfd/element/matrix.hpp"

#include <Eigen/LU>

namespace fluvia::cfd {
namespace {

using ByRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const ByRows> mapped(const Dense& a) { return {a.values.data(), a.rows, a.columns}; }
Eigen::Map<ByRows> mapped(Dense& a) { return {a.values.data(), a.rows, a.columns}; }

}  // namespace

Dense operator*(const Dense& a, const Dense& b) {
  Dense product(a.rows, b.columns);
  mapped(product).noalias() = mapped(a) * mapped(b);
  return product;
}

Dense operator-(Dense a, const Dense& b) {
  for (std::size_t i = 0; i < a.values.size(); ++i) a.values[i] -= b.values[i];
  return a;
}

Dense transpose(const Dense& a) {
  Dense result(a.columns, a.rows);
  for (int i = 0; i < a.rows; ++i) {
    for (int j = 0; j < a.columns; ++j) result(j, i) = a(i, j);
  }
  return result;
}

Dense inverse(const Dense& a) {
  Dense result(a.rows, a.columns);
  mapped(result) = Eigen::PartialPivLU<ByRows>(mapped(a)).inverse();
  return result;
}

Dense scale_columns(Dense a, std::span<const double> factors) {
  for (int i = 0; i < a.rows; ++i) {
    for (int j = 0; j < a.columns; ++j) a(i, j) *= factors[j];
  }
  return a;
}

Dense beside(const Dense& a, const Dense& b) {
  Dense result(b.rows, a.columns + b.columns);
  for (int i = 0; i < b.rows; ++i) {
    for (int j = 0; j < result.columns; ++j) result(i, j) = j < a.columns ? a(i, j) : b(i, j - a.columns);
  }
  return result;
}

}  // namespace fluvia::cfd
