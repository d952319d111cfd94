#include "cfd/scheme/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cfd/scheme/implicit.hpp"

namespace fluvia::cfd {
namespace {

/// The share of the estimated limit of stability that a step takes.
constexpr double stability_margin = 0.85;
/// Each retry shortens all later steps by this factor.
constexpr double retry_factor = 2.0 / 3;
constexpr int steps_between_marks = 100;
constexpr int most_halvings = 20;

/// Round-off in the sum of the steps must not leave a sliver of a step.
bool arrives(double remaining, double length) { return remaining <= length * (1 + 1e-5); }

}  // namespace

Stepper::Stepper(Solver& solver, run::StateSet& state)
    : timing_(solver.model().timing),
      explicit_(timing_),
      solver_(solver),
      time_(timing_.start),
      next_length_(timing_.step.value_or(0)),
      search_{.start = time_} {
  state.add("time", time_);
  state.add("next_step", next_length_);
  state.add("last_error", last_error_);
  state.add("accepted_steps", steps_);
  state.add("rejected_steps", rejections_);
}

Stepper::~Stepper() = default;

void Stepper::complete(run::StateSet& state, std::size_t first_entry) {
  if (timing_.formulation == Formulation::implicit) implicit_ = implicit_runge_kutta(solver_, state);
  if (timing_.formulation == Formulation::steady) implicit_ = continuation(solver_, state);
  state.add_later("parts_of_steps", parts_, 0LL);
  state.add_later("retries", retries_, 0);
  state.add_later("residual", residual_, double{INFINITY});
  state.add_later("largest_residual", largest_residual_, 0.0);
  state.add_later("rests_on_rounding", rests_on_rounding_, 0);
  state.add_later("search_start", search_.start, timing_.start);
  state.add_later("search_iterations", search_.iterations, 0LL);
  state.add_later("search_cost", search_.last_cost, double{INFINITY});
  state.add_later("search_direction", search_.direction, 1);
  if (timing_.retries > 0)
    retreat_.emplace(solver_.device(), std::span(state.entries()).subspan(first_entry));
}

void Stepper::commit() {
  if (retreat_) retreat_->forget();
}

bool Stepper::step(double limit) {
  if (timing_.steady_tolerance && largest_residual_ == 0) measure_residual();
  if (retreat_ && (!retreat_->is_marked() || steps_ % steps_between_marks == 0)) retreat_->mark();
  attempts_.clear();
  choose_length();
  if (timing_.control) {
    time_ = take_controlled(limit);
  } else {
    const bool is_last = arrives(limit - time_, next_length_);
    take_in_parts(time_, is_last ? limit - time_ : next_length_, 0);
    time_ = is_last ? limit : time_ + next_length_;
  }
  ++steps_;
  pace_.reset();
  if (retreat_ && !survives()) return false;
  if (timing_.controller == Controller::throughput) search();
  // Gas that starts at rest seems steady until a boundary or a source has had time to move it.
  const bool is_due = implicit_ || is_steady() || steps_ % solver_.model().requests.check_every == 0;
  if (timing_.steady_tolerance && is_due) measure_residual();
  return true;
}

void Stepper::choose_length() {
  // A resumed run may have other settings than its checkpoint.
  if (timing_.controller == Controller::none) {
    next_length_ = *timing_.step * std::pow(retry_factor, retreat_ ? retries_ : 0);
  } else if (next_length_ == 0 ||
             (timing_.controller == Controller::cfl && steps_ % timing_.cfl_every == 0)) {
    next_length_ = stable_length() * std::pow(retry_factor, retries_);
    if (!(next_length_ >= timing_.shortest_step)) {
      throw Error(fmt::format("at t = {:.6g} no step of dt-min = {} or more is stable; try shock-capturing",
                              time_, timing_.shortest_step));
    }
  }
  next_length_ = std::min(next_length_, timing_.longest_step);
}

double Stepper::stable_length() {
  if (!pace_) pace_ = solver_.measure_pace(Register::solution);
  if (timing_.cfl) return *timing_.cfl / (pace_->crossing * (2 * solver_.model().order + 1));
  return stability_margin * explicit_.reach / pace_->stiffness;
}

bool Stepper::run(const Attempt& attempt) {
  if (implicit_) return implicit_->attempt(attempt.start, attempt.length);
  for (const Stage& stage : explicit_.stages)
    solver_.run_stage(stage, &stage == explicit_.stages.data(), attempt.start, attempt.length);
  return true;
}

void Stepper::take_in_parts(double start, double length, int depth) {
  if (run(attempts_.emplace_back(Attempt{start, length, {}, true}))) {
    solver_.accept();
    if (implicit_) solver_.refresh();
    return;
  }
  attempts_.back().accepted = false;
  ++rejections_;
  if (timing_.formulation == Formulation::steady || depth == most_halvings ||
      length / 2 < timing_.shortest_step) {
    throw Error(
        fmt::format("at t = {:.6g} Newton's method fails even on the shortest step; try a lower "
                    "start-order, or shock-capturing = artificial-viscosity",
                    start));
  }
  ++parts_;
  for (const double half : {start, start + length / 2}) take_in_parts(half, length / 2, depth + 1);
}

double Stepper::take_controlled(double limit) {
  while (true) {
    const bool is_last = arrives(limit - time_, next_length_);
    Attempt& attempt =
        attempts_.emplace_back(Attempt{time_, is_last ? limit - time_ : next_length_, {}, true});
    if (judge(attempt, run(attempt))) {
      solver_.accept();
      if (implicit_) solver_.refresh();
      return is_last ? limit : time_ + attempt.length;
    }
    if (attempt.length <= timing_.shortest_step * (1 + 1e-4)) {
      throw Error(fmt::format("at t = {:.6g} even a step of dt-min = {} misses atol and rtol", time_,
                              timing_.shortest_step));
    }
    solver_.refresh();
    ++rejections_;
  }
}

// The PI controller of Gustafsson, ACM Trans. Math. Softw. 17 (1991) 533.
bool Stepper::judge(Attempt& attempt, bool has_result) {
  const StepControl& control = *timing_.control;
  constexpr int kvaerno_order = 3;
  const int order = implicit_ ? kvaerno_order : explicit_.order;
  const double error = has_result ? std::max(solver_.error_norm(), 1e-30) : INFINITY;
  const double factor =
      control.safety * std::pow(error, -control.alpha / order) * std::pow(last_error_, control.beta / order);
  attempt.error = error;
  attempt.accepted = error < 1;
  if (attempt.accepted) last_error_ = error;
  const double most = attempt.accepted ? control.most_factor : 0.99;
  next_length_ = std::max(timing_.shortest_step,
                          std::min(timing_.longest_step,
                                   attempt.length * std::min(most, std::max(control.least_factor, factor))));
  return attempt.accepted;
}

// It counts iterations of FGMRES and not seconds, so that a run can be repeated.
void Stepper::search() {
  if (attempts_.size() > 1) next_length_ = attempts_.back().length;
  if (steps_ % timing_.search.window != 0) return;
  const long long iterations = implicit_->newton().krylov_iterations();
  const double cost = static_cast<double>(iterations - search_.iterations) / (time_ - search_.start);
  search_ = {.start = time_,
             .iterations = iterations,
             .last_cost = cost,
             .direction = cost > search_.last_cost ? -search_.direction : search_.direction};
  next_length_ =
      std::max(timing_.shortest_step, next_length_ * std::pow(timing_.search.growth, search_.direction));
}

bool Stepper::survives() {
  pace_ = solver_.measure_pace(Register::solution);
  if (std::isfinite(pace_->stiffness)) return true;
  if (retries_ >= timing_.retries) {
    solver_.require_finite(time_);
    throw Error(
        fmt::format("at t = {:.6g} a density or a pressure is negative, after {} retries with shorter "
                    "steps; try shock-capturing",
                    time_, retries_));
  }
  const int retries = retries_ + 1;
  retreat_->go_back();
  retries_ = retries;
  next_length_ = 0;
  pace_.reset();
  solver_.refresh();
  return false;
}

void Stepper::measure_residual() {
  solver_.prepare(Solver::Field::rate, time_);
  const double before = std::exchange(residual_, solver_.measure_pace(Register::solution, true).residual);
  // Newton's method still mends the smooth part of the error for a step or two below the level of rounding.
  rests_on_rounding_ = residual_ <= 2 * solver_.rounding() && residual_ >= before / 2 ? 1 : 0;
  largest_residual_ = std::max(largest_residual_, residual_);
}

bool Stepper::is_steady() const {
  if (!timing_.steady_tolerance) return false;
  return rests_on_rounding_ != 0 || residual_ <= *timing_.steady_tolerance * largest_residual_;
}

std::map<std::string, long long> Stepper::counts() const {
  std::map<std::string, long long> counts = {
      {"right_hand_sides", attempt_count() * std::ssize(explicit_.stages)}, {"rejected_steps", rejections_}};
  if (retreat_) counts["retries"] = retries_;
  if (!implicit_) return counts;
  counts["right_hand_sides"] = implicit_->newton().evaluations();
  counts["newton_iterations"] = implicit_->newton().newton_iterations();
  counts["krylov_iterations"] = implicit_->newton().krylov_iterations();
  return counts;
}

}  // namespace fluvia::cfd
