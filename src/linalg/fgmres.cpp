#include "linalg/fgmres.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::linalg {

/// The small least-squares problem of one cycle, kept triangular by Givens rotations.
class Fgmres::LeastSquares {
 public:
  explicit LeastSquares(double norm) { right_side_[0] = norm; }

  int size() const { return size_; }
  double residual_norm() const { return std::abs(right_side_[size_]); }

  void add(Column column) {
    const int k = size_++;
    for (int i = 0; i < k; ++i) rotate(column, i, sines_[i]);
    const double length = std::hypot(column[k], column[k + 1]);
    cosines_[k] = column[k] / length;
    sines_[k] = column[k + 1] / length;
    rotate(column, k, sines_[k]);
    rotate(right_side_, k, sines_[k]);
    columns_[k] = column;
  }

  Column solution() const {
    Column y = right_side_;
    for (int k = size_ - 1; k >= 0; --k) {
      y[k] /= columns_[k][k];
      for (int i = 0; i < k; ++i) y[i] -= columns_[k][i] * y[k];
    }
    return y;
  }

  /// The residual as a combination of the directions.
  Column residual() const {
    Column r{};
    r[size_] = right_side_[size_];
    for (int i = size_ - 1; i >= 0; --i) rotate(r, i, -sines_[i]);
    return r;
  }

 private:
  void rotate(Column& v, int i, double sine) const {
    const double first = cosines_[i] * v[i] + sine * v[i + 1];
    v[i + 1] = cosines_[i] * v[i + 1] - sine * v[i];
    v[i] = first;
  }

  int size_ = 0;
  Array<Column, max_basis_size> columns_;
  Column cosines_{};
  Column sines_{};
  Column right_side_{};
};

Fgmres::Fgmres(device::Module& module, const comm::Communicator& ranks, int size, int restart)
    : module_(module),
      ranks_(ranks),
      restart_(std::min(restart, max_basis_size - 1)),
      size_(size),
      stride_((size_ + slice_height - 1) / slice_height * slice_height),
      products_(module.device(), max_basis_size) {
  allocate_basis();
}

void Fgmres::allocate_basis() {
  directions_ = {module_.device(), static_cast<std::size_t>(stride_) * (restart_ + 1)};
  preconditioned_ = {module_.device(), static_cast<std::size_t>(stride_) * restart_};
}

void Fgmres::release_basis() {
  directions_ = {};
  preconditioned_ = {};
}

Basis<const double> Fgmres::directions(int first, int count) const {
  return {directions_.view().slice(first * stride_, count * stride_), stride_, count};
}

Fgmres::Column Fgmres::orthogonalize(View<const double> w, int count) {
  for (int first = 0; first < count; first += Project::batch) {
    const int batch = std::min(Project::batch, count - first);
    project_(size_, {directions(first, batch), w, products_.view().slice(first, batch)});
  }
  Column column{};
  const std::span<double> products(column.data, static_cast<std::size_t>(count) + 1);
  if (!ranks_.alone() && count > 0) {
    products_.download(products.first(count));
    ranks_.sum(products.first(count));
    products_.upload(products.first(count));
  }
  orthogonalize_(size_, {directions(0, count), w, direction(count), products_});
  products_.download(products);
  ranks_.sum(products.last(1));
  column[count] = std::sqrt(column[count]);
  return column;
}

Fgmres::Column Fgmres::extend_basis(System& system, int k, double norm) {
  normalize_(size_, {direction(k), system.input(), 1 / norm});
  const View<double> w = direction(k + 1);
  system.apply(preconditioned_.view().slice(k * stride_, size_), w);
  return orthogonalize(w, k + 1);
}

SolveResult Fgmres::solve(System& system, View<const double> right_side, View<double> x, const Goal& goal) {
  if (directions_.empty()) allocate_basis();
  if (system.has_ghosts()) {
    combine_directions_(size_, {{right_side, 0, 1}, {{1}}, direction(0), false});
    system.reset_ghosts(direction(0));
    right_side = direction(0);
  }
  const double initial_norm = orthogonalize(right_side, 0)[0];
  SolveResult result{
      0, initial_norm == 0 ? 0 : initial_norm / initial_norm};  // NOLINT(misc-redundant-expression)
  const auto finished = [&] {
    return !(result.reduction > goal.reduction) || result.iterations >= goal.max_iterations;
  };
  double norm = initial_norm;
  for (bool first_cycle = true;; first_cycle = false) {
    LeastSquares problem(norm);
    while (!finished() && problem.size() < restart_) {
      const Column column = extend_basis(system, problem.size(), norm);
      norm = column[problem.size() + 1];
      problem.add(column);
      ++result.iterations;
      result.reduction = problem.residual_norm() / initial_norm;
    }
    combine_preconditioned_(
        size_, {{preconditioned_, stride_, problem.size()}, problem.solution(), x, !first_cycle});
    if (finished()) return result;
    Column residual = problem.residual();
    residual[restart_] /= norm;  // The last direction has not been normalised.
    combine_directions_(size_, {directions(0, restart_ + 1), residual, direction(0), false});
    norm = problem.residual_norm();
  }
}

}  // namespace fluvia::linalg
