#pragma once

#include "cfd/scheme/solver.hpp"

namespace fluvia::cfd {

/// Keeps the time and chooses the steps.
class Stepper {
 public:
  struct Attempt {
    double start;
    double length;
    std::optional<double> error;
    bool accepted;
  };

  Stepper(const Timing& timing, Solver& solver, run::StateSet& state);

  /// Takes one step, which ends no later than `limit`.
  void step(double limit);

  double time() const { return time_; }
  long long steps() const { return steps_; }
  long long rejections() const { return rejections_; }
  long long evaluations() const { return (steps_ + rejections_) * std::ssize(method_.stages); }
  /// What the last step took.
  const std::vector<Attempt>& attempts() const { return attempts_; }

 private:
  bool judge(Attempt& attempt);

  const Timing& timing_;
  RungeKutta method_;
  Solver& solver_;
  double time_;
  double next_length_;
  double last_error_ = 1;
  long long steps_ = 0;
  long long rejections_ = 0;
  std::vector<Attempt> attempts_;
};

}  // namespace fluvia::cfd
