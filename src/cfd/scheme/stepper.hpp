#pragma once

#include "cfd/scheme/retreat.hpp"
#include "cfd/scheme/solver.hpp"

namespace fluvia::cfd {

class ImplicitMethod;

/// Keeps the time and chooses the steps.
class Stepper {
 public:
  struct Attempt {
    double start;
    double length;
    std::optional<double> error;
    bool accepted;
  };

  Stepper(Solver& solver, run::StateSet& state);
  ~Stepper();

  /// Call once the plugins are in the state set, since release 0.1 named their entries by place. A retry
  /// takes back all entries from `first_entry` on.
  void complete(run::StateSet& state, std::size_t first_entry);
  /// No retry goes back beyond the present.
  void commit();
  /// Takes one step, which ends no later than `limit`. After a NaN it may go back to an earlier time instead,
  /// and then returns false.
  bool step(double limit);

  double time() const { return time_; }
  double next_length() const { return next_length_; }
  long long steps() const { return steps_; }
  /// With those that were rejected, or were parts of a step.
  long long attempt_count() const { return steps_ + rejections_ + parts_; }
  /// What the last step took.
  const std::vector<Attempt>& attempts() const { return attempts_; }
  /// The residual over the largest so far. It is 1 unless the case has a tolerance for it.
  double residual_fall() const { return residual_ < largest_residual_ ? residual_ / largest_residual_ : 1; }
  bool is_steady() const;
  /// For run.json.
  std::map<std::string, long long> counts() const;

 private:
  /// What the search for the cheapest step remembers.
  struct Search {
    double start = 0;
    long long iterations = 0;
    double last_cost = INFINITY;
    int direction = 1;
  };

  void choose_length();
  double stable_length();
  /// Returns the time that it reaches.
  double take_controlled(double limit);
  /// Takes an implicit step in halves, and so on, where Newton's method fails.
  void take_in_parts(double start, double length, int depth);
  bool run(const Attempt& attempt);
  bool judge(Attempt& attempt, bool has_result);
  void search();
  bool survives();
  void measure_residual();

  const Timing& timing_;
  RungeKutta explicit_;
  std::unique_ptr<ImplicitMethod> implicit_;
  Solver& solver_;
  std::optional<Retreat> retreat_;
  std::optional<Solver::Pace> pace_;  ///< Of the present solution, if it has been measured.
  double time_;
  double next_length_;
  double last_error_ = 1;
  double residual_ = INFINITY;
  double largest_residual_ = 0;
  int rests_on_rounding_ = 0;  ///< 1 once rounding keeps the residual from falling.
  Search search_;
  long long steps_ = 0;
  long long rejections_ = 0;
  long long parts_ = 0;
  int retries_ = 0;
  std::vector<Attempt> attempts_;
};

}  // namespace fluvia::cfd
