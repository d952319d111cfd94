#pragma once

#include "linalg/kernels/slices.hpp"

namespace fluvia::linalg {

/// y = A z. It also keeps a copy of z, since the preconditioner will overwrite it.
struct MultiplyAndKeep {
  using Launch = Lanes<double>;
  BlockMatrixView matrix;
  View<const float> z;
  View<float> kept;
  View<double> y;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    const int rows = matrix.pattern.rows;
    const auto own = load_vector<B>(lane, z, rows);
    auto sum = multiply(load_block<B>(lane, matrix.diagonal), own);
    matrix.pattern.for_each_slot(lane, [&](const auto& slot) {
      sum = sum + multiply(slot.template load_block<B>(matrix.off_diagonal),
                           slot.template gather_vector<B>(z, rows));
    });
    store_vector(lane, true, y, rows, sum);
    store_vector(lane, true, kept, rows, own);
  }
};

inline constexpr int max_basis_size = 32;

/// Vectors of equal length, one after another.
template <class T>
struct Basis {
  View<T> values;
  int stride;
  int count;
};

/// The products of `w` with a few vectors, in one pass over `w`.
struct Project {
  static constexpr int batch = 8;
  using Launch = Reduction<batch, 0, double>;
  Basis<const double> basis;
  View<const double> w;
  View<double> products;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    const auto value = lane.load(w);
    FLUVIA_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (k < basis.count) totals.add(lane, k, value * lane.load(basis.values, k * basis.stride));
    }
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    for (int k = 0; k < basis.count; ++k) products[k] = totals.sum[k];
  }
};

/// result = w less its projections on the basis. Its squared norm goes after the products.
struct Orthogonalize {
  using Launch = Reduction<1, 0, double>;
  Basis<const double> basis;
  View<const double> w;
  View<double> result;
  View<double> products;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    auto value = lane.load(w);
    for (int k = 0; k < basis.count; ++k) value -= products[k] * lane.load(basis.values, k * basis.stride);
    lane.store(result, value);
    totals.add(lane, 0, value * value);
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    products[basis.count] = totals.sum[0];
  }
};

/// Scales a vector, and hands it to the preconditioner in single precision.
struct Normalize {
  using Launch = Lanes<double>;
  View<double> v;
  View<float> single;
  double scale;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto value = scale * lane.load(v);
    lane.store(v, value);
    lane.store(single, convert<float>(value));
  }
};

/// x = a combination of the basis, or x += that.
template <class T>
struct Combine {
  using Launch = Lanes<double>;
  Basis<const T> basis;
  Array<double, max_basis_size> coefficients;
  View<double> x;
  int add;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    typename Lane::Real sum = 0;
    if (add) sum = lane.load(x);
    for (int k = 0; k < basis.count; ++k) {
      sum += coefficients[k] * convert<double>(lane.load(basis.values, k * basis.stride));
    }
    lane.store(x, sum);
  }
};

}  // namespace fluvia::linalg
