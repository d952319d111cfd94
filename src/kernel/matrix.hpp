#pragma once

#include "kernel/math.hpp"
#include "kernel/view.hpp"

namespace fluvia {

/// A small dense matrix, by rows, meant to live in registers. `T` is a number or a pack.
template <class T, int rows, int columns = rows>
using Matrix = Array<Array<T, columns>, rows>;

/// The largest array to keep in a GPU thread's registers, of which it has 1,020 bytes.
inline constexpr int most_register_bytes = 512;

/// Whether square matrices of a size are too large for the registers of a GPU thread.
template <int N>
inline constexpr bool is_large_block = N > 6;

/// The same for the matrices of one item. Those of a pack are a CPU's, whose compiler does well enough.
template <class T, int N>
inline constexpr bool is_in_memory = is_large_block<N>&& is_same<T, ScalarOf<T>>;

template <class T, int N>
FLUVIA_FN Array<T, N> operator+(Array<T, N> a, const Array<T, N>& b) {
  FLUVIA_ROLLED_IF(sizeof(a) > most_register_bytes)
  for (int i = 0; i < N; ++i) a[i] = a[i] + b[i];
  return a;
}

template <class T, int N>
FLUVIA_FN Array<T, N> operator-(Array<T, N> a, const Array<T, N>& b) {
  FLUVIA_ROLLED_IF(sizeof(a) > most_register_bytes)
  for (int i = 0; i < N; ++i) a[i] = a[i] - b[i];
  return a;
}

template <class T, int N>
FLUVIA_FN T dot(const Array<T, N>& a, const Array<T, N>& b) {
  T sum = a[0] * b[0];
  FLUVIA_ROLLED_IF(sizeof(a) > most_register_bytes)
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
  FLUVIA_ROLLED_IF(is_large_block<rows>)
  for (int i = 0; i < rows; ++i) {
    FLUVIA_ROLLED_IF(is_large_block<rows>)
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

/// Gauss-Jordan elimination in place, which looks its pivots up and so needs a matrix in memory.
template <class T, int N>
FLUVIA_FN void invert_in_memory(Matrix<T, N>& a) {
  Array<int, N> taken;
  FLUVIA_ROLLED_IF(true)
  for (int k = 0; k < N; ++k) {
    taken[k] = k;
    for (int i = k + 1; i < N; ++i) taken[k] = abs(a[i][k]) > abs(a[taken[k]][k]) ? i : taken[k];
    Array<T, N> pivot_row = a[taken[k]];
    const T scale = 1 / a[taken[k]][k];
    for (int j = 0; j < N; ++j) pivot_row[j] = j == k ? scale : pivot_row[j] * scale;
    a[taken[k]] = a[k];
    a[k] = pivot_row;
    FLUVIA_ROLLED_IF(true)
    for (int i = 0; i < N; ++i) {
      if (i == k) continue;
      const T factor = a[i][k];
      a[i][k] = 0;
      for (int j = 0; j < N; ++j) a[i][j] -= factor * pivot_row[j];
    }
  }
  // To exchange rows of a matrix exchanges columns of its inverse.
  FLUVIA_ROLLED_IF(true)
  for (int k = N - 1; k >= 0; --k) {
    for (int i = 0; i < N; ++i) {
      const T kept = a[i][k];
      a[i][k] = a[i][taken[k]];
      a[i][taken[k]] = kept;
    }
  }
}

/// The same without branches or look-ups, for registers and for packs.
template <class T, int N>
FLUVIA_FN Matrix<T, N> inverse_in_registers(Matrix<T, N> a) {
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

/// By Gauss-Jordan elimination with partial pivoting. A singular matrix gives values that are not finite.
template <class T, int N>
FLUVIA_FN Matrix<T, N> inverse(Matrix<T, N> a) {
  if constexpr (is_in_memory<T, N>) {
    invert_in_memory(a);
    return a;
  } else {
    return inverse_in_registers(a);
  }
}

}  // namespace fluvia
