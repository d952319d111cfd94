#pragma once

#include "kernel/math.hpp"
#include "kernel/view.hpp"

namespace fluvia {

/// A small dense matrix, by rows, meant to live in registers. `T` is a number or a pack.
template <class T, int rows, int columns = rows>
using Matrix = Array<Array<T, columns>, rows>;

template <class T, int N>
FLUVIA_FN Array<T, N> operator+(Array<T, N> a, const Array<T, N>& b) {
  for (int i = 0; i < N; ++i) a[i] = a[i] + b[i];
  return a;
}

template <class T, int N>
FLUVIA_FN Array<T, N> operator-(Array<T, N> a, const Array<T, N>& b) {
  for (int i = 0; i < N; ++i) a[i] = a[i] - b[i];
  return a;
}

template <class T, int N>
FLUVIA_FN T dot(const Array<T, N>& a, const Array<T, N>& b) {
  T sum = a[0] * b[0];
  for (int i = 1; i < N; ++i) sum += a[i] * b[i];
  return sum;
}

template <class T, int rows, int columns>
FLUVIA_FN Array<T, rows> multiply(const Matrix<T, rows, columns>& a, const Array<T, columns>& x) {
  Array<T, rows> y;
  for (int i = 0; i < rows; ++i) y[i] = dot(a[i], x);
  return y;
}

template <class T, int rows, int inner, int columns>
FLUVIA_FN Matrix<T, rows, columns> multiply(const Matrix<T, rows, inner>& a,
                                            const Matrix<T, inner, columns>& b) {
  Matrix<T, rows, columns> c;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      c[i][j] = a[i][0] * b[0][j];
      for (int k = 1; k < inner; ++k) c[i][j] += a[i][k] * b[k][j];
    }
  }
  return c;
}

template <class T, int N>
FLUVIA_FN Matrix<T, N> identity_matrix() {
  Matrix<T, N> result;
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j < N; ++j) result[i][j] = T(i == j ? 1 : 0);
  }
  return result;
}

template <class Condition, class T, int N>
FLUVIA_FN void swap_if(const Condition& condition, Array<T, N>& a, Array<T, N>& b) {
  for (int j = 0; j < N; ++j) {
    const T kept = a[j];
    a[j] = select(condition, b[j], kept);
    b[j] = select(condition, kept, b[j]);
  }
}

/// Gauss-Jordan elimination with partial pivoting and no branches. A singular matrix gives values
/// that are not finite.
template <class T, int N>
FLUVIA_FN Matrix<T, N> inverse(Matrix<T, N> a) {
  Matrix<T, N> result = identity_matrix<T, N>();
  FLUVIA_UNROLL
  for (int k = 0; k < N; ++k) {
    FLUVIA_UNROLL
    for (int i = k + 1; i < N; ++i) {
      const auto larger = abs(a[i][k]) > abs(a[k][k]);
      swap_if(larger, a[k], a[i]);
      swap_if(larger, result[k], result[i]);
    }
    const T scale = 1 / a[k][k];
    for (int j = 0; j < N; ++j) {
      a[k][j] *= scale;
      result[k][j] *= scale;
    }
    FLUVIA_UNROLL
    for (int i = 0; i < N; ++i) {
      if (i == k) continue;
      const T factor = a[i][k];
      for (int j = 0; j < N; ++j) {
        a[i][j] -= factor * a[k][j];
        result[i][j] -= factor * result[k][j];
      }
    }
  }
  return result;
}

}  // namespace fluvia
