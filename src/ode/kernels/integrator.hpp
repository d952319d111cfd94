#pragma once

#include "ode/kernels/consistency.hpp"
#include "ode/kernels/cycles.hpp"
#include "ode/kernels/dense_summaries.hpp"
#include "ode/kernels/diagonally_implicit.hpp"
#include "ode/kernels/distance.hpp"
#include "ode/kernels/events.hpp"
#include "ode/kernels/explicit.hpp"
#include "ode/kernels/jumps.hpp"
#include "ode/kernels/noise.hpp"
#include "ode/kernels/radau.hpp"
#include "ode/kernels/rosenbrock.hpp"
#include "ode/kernels/samplers.hpp"
#include "ode/kernels/segment.hpp"
#include "ode/kernels/step_size.hpp"
#include "ode/kernels/tolerances.hpp"

namespace fluvia::ode {

template <class Spec, class Lane, Family family = Spec::Method::family>
using StepOf = Conditional<family == Family::explicit_, ExplicitStep<Spec, Lane>,
                           Conditional<family == Family::rosenbrock, RosenbrockStep<Spec, Lane>,
                                       Conditional<family == Family::radau, RadauStep<Spec, Lane>,
                                                   DiagonallyImplicitStep<Spec, Lane>>>>;

/// Carries one run in each lane from its start to its end. Every change is masked lane by lane, so a
/// run's result does not depend on what the other lanes hold.
template <class Spec, class Lane>
class Integrator {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  static constexpr bool fixed = Spec::controller == Controller::fixed;

 public:
  FLUVIA_FN Integrator(const Batch& batch, const Lane& lane)
      : batch_(batch), lane_(lane), system_{batch.atol.as<const Scalar>(), batch.rtol.as<Scalar>()} {
    if constexpr (Spec::has_tape) {
      system_.p.tape = batch.tape;
      system_.p.numbers = batch.tape_numbers.as<const Scalar>();
    }
  }

  FLUVIA_FN Mask running() const { return running_; }

  /// Gives the `wanted` lanes a run. Those that are not to `go` only hold it, to compute on sound numbers.
  FLUVIA_FN void load(const Int& run, Mask wanted, Mask go) {
    set_if(wanted, run_, run);
    for (int k = 0; k < Spec::swept; ++k) {
      set_if(wanted, system_.p[k], gather(batch_.swept.as<const Scalar>(), run_ + k * batch_.chunk_runs));
    }
    set_if(wanted, steps_, 0);
    set_if(wanted, attempts_, 0);
    if constexpr (Spec::hands_over) set_if(wanted, stiffness_, 0);
    set_if(wanted, status_, code(Status::ok));
    rewind_time(wanted);
    Vector y;
    Spec::initial(system_.t, system_.p, y);
    copy_if(wanted, system_.y, y);
    if constexpr (Spec::scales_atol) tolerances_.start(batch_, system_, wanted);
    begin(wanted, go);
  }

  /// Attempts one step in each running lane.
  FLUVIA_FN void advance() {
    const Real target = next_landing();
    const Real remaining = (target - system_.t) - system_.t_rest;
    const Mask lands = running_ && remaining <= Scalar(1.001F) * step_size_.proposal();
    const Real h = select(lands, remaining, step_size_.proposal());
    if constexpr (Spec::noises > 0) {
      draw_noise(batch_, steps_, h, system_);
      system_.rates(system_.t, system_.y, system_.f);
    }

    StepOf<Spec, Lane> step;
    Trial<Spec, Lane> trial;
    step.attempt(system_, h, running_, trial);
    Mask finite = trial.finite();
    const Mask sound = finite && trial.solved;
    const Mask accurate = running_ && sound && (fixed ? Mask(true) : trial.error <= 1);
    const Real t = select(lands, target, system_.t + (h + system_.t_rest));
    Stretch<Spec, Lane> stretch{accurate, lands && target >= batch_.end.as<Scalar>(), t, h};
    Cut cut;
    if constexpr (is_observed<Spec> || Spec::pulses) cut = observe(step, trial, stretch);
    const Mask accepted = stretch.accepted;
    step_size_.update(batch_, h, trial.error, (sound && accepted == accurate) || !running_, accepted, lands);

    set_if(accepted, system_.t_rest,
           select(lands || cut.happened, 0, (h + system_.t_rest) - (t - system_.t)));
    set_if(accepted, system_.t, stretch.end);
    copy_if(accepted, system_.y, trial.y);
    copy_if(accepted, system_.f, trial.f);
    steps_ += select(accepted, Scalar(1), Scalar(0));
    attempts_ += select(running_, Scalar(1), Scalar(0));

    if constexpr (Spec::scales_atol) {
      tolerances_.follow(system_);
      tolerances_.relax(system_, h, running_ && !accurate);
    }
    if constexpr (Spec::state_switches > 0) {
      finite = switches_.retry(system_, running_ && !accepted, !finite) || finite;
      switches_.pass(system_, accepted, cut.happened, stretch.reach);
    }

    const Mask landed = accepted && (lands || cut.happened) && stretch.end >= target;
    const Mask ended = accepted && stretch.last;
    running_ = running_ && !ended;
    if constexpr (Spec::compares && !Spec::paces) running_ = running_ && !series_.is_hopeless(batch_);
    if constexpr (fixed) set_if(landed && grid_time() <= target + grid_slack(), grid_point_, grid_point_ + 1);
    if constexpr (Spec::switches || Spec::drivers > 0 || has_crossings<Spec>) {
      go_on_after(running_ && landed && target >= segment_.end(), running_ && cut.happened,
                  running_ && cut.by_event, h);
    }
    if constexpr (Spec::hands_over) watch_stiffness(accepted, trial.near_stability_limit, h);
    check_for_failure(finite);
    if constexpr (Spec::paces) repeat_cycle(ended);
  }

  FLUVIA_FN void store(Mask wanted) {
    auto& windows = summaries_.windows();
    if constexpr (Spec::summarised > 0)
      windows.close(batch_, lane_, run_, wanted && status_ == code(Status::ok) && windows.weight() > 0);
    constexpr int first_state = FinalColumn::events + 2 * Spec::events;
    const auto put = [&](int column, const Real& value) {
      lane_.scatter_if(wanted, batch_.finals.as<Scalar>(), run_ + column * batch_.chunk_runs, value);
    };
    put(FinalColumn::status, status_);
    put(FinalColumn::time, system_.t);
    put(FinalColumn::steps, steps_);
    put(FinalColumn::rejected_steps, attempts_ - steps_);
    put(FinalColumn::samples, series_.written());
    put(FinalColumn::windows, windows.written());
    for (int e = 0; e < Spec::events; ++e) {
      put(FinalColumn::events + 2 * e, events_.count(e));
      put(FinalColumn::events + 2 * e + 1,
          select(events_.count(e) > 0, events_.last_time(e), infinity<Scalar>()));
    }
    for (int i = 0; i < Spec::states; ++i) put(first_state + i, system_.y[i]);
  }

 private:
  /// Where a step has ended early, at an event or a switch.
  struct Cut {
    Mask happened = false;
    Mask by_event = false;
  };

  FLUVIA_FN static Scalar code(Status status) { return static_cast<Scalar>(static_cast<int>(status)); }

  FLUVIA_FN void fail(Mask wanted, Status status) {
    set_if(wanted && running_, status_, code(status));
    running_ = running_ && !wanted;
  }

  FLUVIA_FN void rewind_time(Mask wanted) {
    set_if(wanted, system_.t, batch_.start.as<Scalar>());
    set_if(wanted, system_.t_rest, 0);
    if constexpr (fixed) set_if(wanted, grid_point_, 1);
    segment_.rewind(batch_, system_.p, wanted);
    segment_.enter(batch_, system_, wanted);
  }

  /// Starts a run, or its next cycle, from the system's state.
  FLUVIA_FN void begin(Mask wanted, Mask go) {
    running_ = running_ || go;
    if constexpr (Spec::state_switches > 0) switches_.rewind(system_, wanted);
    meet_constraints(wanted);
    events_.rewind(wanted);
    if constexpr (Spec::overlooks_start) events_.overlook_start(system_, wanted);
    if constexpr (Spec::shifts) jumps_.rewind(system_, wanted);
    if constexpr (Spec::paces) cycles_.begin(system_, wanted);
    if constexpr (Spec::saved > 0) series_.rewind(batch_, wanted);
    if constexpr (Spec::summarised > 0) summaries_.rewind(batch_, wanted);
    fail(go && !refresh_slope(wanted), Status::not_finite);
    step_size_.restart(batch_, system_, wanted, infinity<Scalar>());
  }

  FLUVIA_FN void repeat_cycle(Mask ended) {
    if (!any(ended)) return;
    const Mask unsteady = ended && !cycles_.is_steady(batch_, system_);
    const Mask spent = cycles_.are_spent(batch_, system_);
    set_if(unsteady && spent, status_, code(Status::not_steady));
    const Mask again = unsteady && !spent;
    copy_if(again, system_.y, cycles_.next_start(system_));
    rewind_time(again);
    begin(again, again);
  }

  FLUVIA_FN void meet_constraints(Mask wanted) {
    if constexpr (System<Spec, Lane>::has_constraints)
      fail(wanted && !solve_constraints(system_, wanted), Status::inconsistent);
  }

  /// Tells where the state and its slope are finite.
  FLUVIA_FN Mask refresh_slope(Mask wanted) {
    Trial<Spec, Lane> here{system_.y};
    system_.rates(system_.t, system_.y, here.f);
    copy_if(wanted, system_.f, here.f);
    return here.finite();
  }

  FLUVIA_FN Real grid_time() const {
    return batch_.start.as<Scalar>() + grid_point_ * batch_.first_step.as<Scalar>();
  }
  FLUVIA_FN Scalar grid_slack() const { return Scalar(1e-4F) * batch_.first_step.as<Scalar>(); }

  /// The next time that a step must end at.
  FLUVIA_FN Real next_landing() const {
    if constexpr (fixed)
      return select(grid_time() + grid_slack() < segment_.end(), grid_time(), segment_.end());
    return segment_.end();
  }

  /// Reads a step's dense output. It turns the step down if that may hide a pulse, cuts it at the first
  /// crossing, and takes the samples that it holds.
  FLUVIA_FN Cut observe(StepOf<Spec, Lane>& step, Trial<Spec, Lane>& trial, Stretch<Spec, Lane>& stretch) {
    constexpr bool watches = has_crossings<Spec> || Spec::pulses;
    if (!any(watches ? stretch.accepted : stretch.holds(min(series_.next_time(), summaries_.next_time()))))
      return {};
    const Interpolant<Spec, Real> solution(system_.y, trial.y, step.dense_stages(system_, stretch.h));

    typename Events<Spec, Lane>::Crossing crossing;
    if constexpr (watches) {
      const Signals<Spec, Lane> signals(system_, stretch.h, solution);
      if constexpr (Spec::pulses)
        stretch.accepted = stretch.accepted && !(stretch.h > shortest_pulse() && signals.may_hide_pulse());
      if constexpr (has_crossings<Spec>) {
        crossing = events_.find(system_, stretch.h, stretch.end, solution, signals, stretch.accepted);
        set_if(crossing.found, stretch.end, crossing.time);
        stretch.reach = crossing.share;
        stretch.last = crossing.stops || (stretch.last && stretch.end >= batch_.end.as<Scalar>());
      }
    }
    if constexpr (Spec::saved > 0) series_.sample(batch_, lane_, run_, system_, stretch, solution);
    if constexpr (Spec::summarised > 0) summaries_.sample(batch_, lane_, run_, system_, stretch, solution);
    if constexpr (has_crossings<Spec>) {
      if constexpr (Spec::shifts)
        jumps_.arrive(system_, crossing.time, stretch.h, crossing.y, crossing.found);
      copy_if(crossing.found, trial.y, crossing.y);
    }
    if constexpr (Spec::events > 0) {
      if (any(crossing.any_fires)) copy_if(crossing.any_fires, trial.y, events_.fire(crossing, system_));
    }
    return {crossing.found, crossing.any_fires};
  }

  /// No step is turned down for a pulse below this length, which the time hardly resolves.
  FLUVIA_FN Real shortest_pulse() const {
    const Scalar span = batch_.end.as<Scalar>() - batch_.start.as<Scalar>();
    return max(8 * epsilon<Scalar>() * max(abs(system_.t), span / 1024), 8 * batch_.min_step.as<Scalar>());
  }

  FLUVIA_FN void go_on_after(Mask jump, Mask cut, Mask reset, const Real& h) {
    if (!any(jump || cut)) return;
    if constexpr (Spec::shifts) jumps_.arrive(system_, system_.t, h, system_.y, jump && !cut);
    segment_.enter(batch_, system_, jump);
    if constexpr (Spec::state_switches > 0) switches_.take(system_, jump);
    if constexpr (Spec::events > 0) events_.disturb(jump || cut);
    meet_constraints(jump || cut);
    if constexpr (Spec::shifts) {
      refresh_slope(jump || cut);
      jumps_.leave(system_, jump || cut);
      meet_constraints(jump || cut);
    }
    const Mask finite = refresh_slope(jump || cut);
    fail((jump || cut) && !finite, Status::not_finite);
    if constexpr (Spec::events > 0) {
      if (!any(reset)) return;
      constexpr Scalar shortest_gap = is_same<Scalar, float> ? 4 * epsilon<float>() : 1e-11F;
      fail(reset && events_.gap() <= shortest_gap * abs(system_.t), Status::events_accumulate);
      // A first step that is short against the last gap will not pass over the next firing.
      step_size_.restart(batch_, system_, reset, events_.gap() / 8);
    }
  }

  /// Gives a run up once stability has long been setting its steps, if starting anew with a stiff
  /// method is then the cheaper way to its end.
  FLUVIA_FN void watch_stiffness(Mask accepted, Mask near_limit, const Real& h) {
    constexpr Scalar patience = 12;
    set_if(accepted, stiffness_,
           clamp(stiffness_ + select(near_limit, Scalar(1), Scalar(-0.5F)), 0, 2 * patience));
    const Mask suspect = accepted && stiffness_ >= patience;
    if (any(suspect))
      fail(suspect && batch_.end.as<Scalar>() - system_.t > h * (4 * attempts_ + 300), Status::stiff);
  }

  FLUVIA_FN void check_for_failure(Mask finite) {
    constexpr bool can_retry = !fixed || Spec::Method::family != Family::explicit_;
    const Mask stuck =
        can_retry ? !(step_size_.proposal() >= step_size_.smallest(batch_, system_.t)) : !finite;
    const Mask spent = attempts_ >= batch_.max_steps.as<Scalar>();
    if (!any(running_ && (stuck || spent))) return;
    fail(stuck && !finite, Status::not_finite);
    fail(stuck, Status::step_too_small);
    fail(spent, Status::too_many_steps);
  }

  const Batch& batch_;
  const Lane& lane_;
  System<Spec, Lane> system_;
  StepSize<Spec, Lane> step_size_;
  Tolerances<Spec, Lane> tolerances_;
  Segment<Spec, Lane> segment_;
  Events<Spec, Lane> events_;
  StateSwitches<Spec, Lane> switches_;
  Jumps<Spec, Lane> jumps_;
  Cycles<Spec, Lane> cycles_;
  Conditional<Spec::compares, DistanceSampler<Spec, Lane>, SeriesSampler<Spec, Lane>> series_;
  Conditional<(Spec::channels > 0), DenseSummaries<Spec, Lane>, SummarySampler<Spec, Lane>> summaries_;
  Int run_ = 0;
  Mask running_ = false;
  // Counts are reals, since a pack of integers has another width and would cost conversions.
  Real status_ = 0;
  Real steps_ = 0;
  Real attempts_ = 0;
  Real grid_point_ = 0;
  Real stiffness_ = 0;
};

}  // namespace fluvia::ode
