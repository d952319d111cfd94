#pragma once

#include "cfd/kernels/newton.hpp"
#include "cfd/scheme/solver.hpp"

namespace fluvia::cfd {

using Vector = device::Buffer<double>;

/// The space of Newton's method, which kernels/newton.hpp describes, and the ways to and from the solver.
class Vectors {
 public:
  /// The scales are those of the solver's present state.
  explicit Vectors(Solver& solver);

  Solver& solver() { return solver_; }
  device::Module& module() { return module_; }
  int size() const { return firsts_.back(); }
  int groups() const { return static_cast<int>(firsts_.size()) - 1; }
  /// Of an element of that group.
  int unknowns(int group) const;
  int most_unknowns() const;
  View<const double> scales() const { return scales_; }
  std::vector<double> host_scales() const { return scales_.download(); }

  template <class T>
  View<T> part(View<T> whole, int group) const {
    return whole.slice(firsts_[group], firsts_[group + 1] - firsts_[group]);
  }

  Vector zeros() const { return Vector::zeros(solver_.device(), size()); }
  /// The volume that each density stands for, and 0 for the other variables.
  Vector volumes() const;
  void load(Register from, Vector& x);
  /// Stores `x + nudge z`.
  void store(const Vector& x, Register to, View<const float> z = {}, double nudge = 0);
  /// result = a x + b y.
  void add(double a, const Vector& x, double b, const Vector& y, Vector& result) const {
    add_(size(), {a, x, b, y, result});
  }

 private:
  Solver& solver_;
  std::vector<int> firsts_ = {0};  ///< Where each group starts, and then the size.
  Vector scales_;
  device::Module module_;
  device::Kernel<Scale> scale_{module_};
  device::Kernel<Unscale> unscale_{module_};
  device::Kernel<AddVectors> add_{module_};
};

}  // namespace fluvia::cfd
