#include "cfd/output/triggers.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <numeric>

namespace fluvia::cfd {
namespace {

/// How often SIGUSR1 and SIGUSR2 have come. A handler can reach nothing but a global.
std::array<std::atomic<int>, 2> user_signals;

std::atomic<int>& count_of(int signal) { return user_signals[signal == SIGUSR1 ? 0 : 1]; }

/// The chosen time of a file in seconds, or -1 if there is no such file.
double stamp_of(const Trigger& trigger) {
  struct stat status {};
  if (stat(trigger.file.c_str(), &status) != 0) return -1;
  timespec time = status.st_mtim;
  if (trigger.watch == Trigger::Watch::ctime) time = status.st_ctim;
  if (trigger.watch == Trigger::Watch::atime) time = status.st_atim;
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

bool has_settled(const Trigger& trigger, const std::vector<double>& window) {
  if (std::ssize(window) < trigger.window) return false;
  const auto count = static_cast<double>(window.size());
  const double mean = std::accumulate(window.begin(), window.end(), 0.0) / count;
  double squares = 0;
  double moment = 0;
  for (std::size_t k = 0; k < window.size(); ++k) {
    squares += square(window[k] - mean);
    moment += (static_cast<double>(k) - (count - 1) / 2) * (window[k] - mean);
  }
  const double slope = 12 * moment / (count * (count * count - 1));
  double unrest = std::ranges::max(window) - std::ranges::min(window);
  if (trigger.criterion == Trigger::Criterion::gradient) unrest = std::abs(slope) * count;
  if (trigger.criterion == Trigger::Criterion::deviation) unrest = std::sqrt(squares / count);
  return unrest <= trigger.threshold * std::abs(mean);
}

}  // namespace

Triggers::Triggers(const Scene& scene)
    : scene_(scene),
      triggers_(scene.model.requests.triggers),
      published_(scene.model.requests.published.size(), NAN) {
  // A checkpoint's names may hold no slash.
  const auto entry_name = [](std::string name) {
    std::ranges::replace(name, '/', '|');
    return name;
  };
  for (std::size_t k = 0; k < published_.size(); ++k)
    scene.state.add_later(entry_name("published_" + scene.model.requests.published[k]), published_[k],
                          double{NAN});
  for (const Trigger& trigger : triggers_) {
    State& state = states_.emplace_back();
    const std::string name = entry_name(trigger.name);
    scene.state.add_later(name + "_condition", state.condition, 0);
    scene.state.add_later(name + "_active", state.active, 0);
    scene.state.add_later(name + "_first_time", state.first_time, double{NAN});
    scene.state.add_later(name + "_first_step", state.first_step, 0LL);
    scene.state.add_later(name + "_stamp", state.stamp, double{NAN});
    scene.state.add(name + "_window", state.window);
    scene.state.mark_as_later();
    if (!trigger.inputs.empty()) state.formula.emplace(Formulas{trigger.condition}, trigger.inputs);
    if (trigger.kind == Trigger::Kind::field || trigger.kind == Trigger::Kind::point)
      state.quantity.emplace(scene.model, Formulas{trigger.quantity});
    if (trigger.kind != Trigger::Kind::signal) continue;
    state.signals = count_of(trigger.signal);
    if (former_actions_.contains(trigger.signal)) continue;
    struct sigaction action {};
    action.sa_handler = [](int signal) { ++count_of(signal); };
    action.sa_flags = SA_RESTART;
    sigaction(trigger.signal, &action, &former_actions_[trigger.signal]);
  }
}

Triggers::~Triggers() {
  for (const auto& [signal, action] : former_actions_) sigaction(signal, &action, nullptr);
}

void Triggers::update() {
  for (std::size_t k = 0; k < triggers_.size(); ++k) {
    const bool is_latched = triggers_[k].mode == Trigger::Mode::latch && states_[k].active != 0;
    if (!is_latched) set(k, holds(triggers_[k], states_[k]));
  }
}

void Triggers::fire(int trigger) {
  set(trigger, true);
  for (std::size_t k = trigger + 1; k < triggers_.size(); ++k) {
    if (triggers_[k].kind == Trigger::Kind::all || triggers_[k].kind == Trigger::Kind::any)
      set(k, holds(triggers_[k], states_[k]));
  }
}

void Triggers::set(std::size_t index, bool condition) {
  State& state = states_[index];
  const Trigger::Mode mode = triggers_[index].mode;
  const bool rises = condition && state.condition == 0;
  switch (mode) {
    case Trigger::Mode::latch: state.active = condition || state.active != 0; break;
    case Trigger::Mode::level: state.active = condition; break;
    case Trigger::Mode::edge: state.active = rises; break;
  }
  state.condition = condition;
  if (state.active == 0 || !std::isnan(state.first_time)) return;
  state.first_time = scene_.stepper.time();
  state.first_step = scene_.stepper.steps();
}

void Triggers::publish(const std::string& name, double value) {
  const std::vector<std::string>& names = scene_.model.requests.published;
  const auto source = std::ranges::find(names, name) - names.begin();
  if (source == std::ssize(names)) return;
  published_[source] = value;
  for (std::size_t k = 0; k < triggers_.size(); ++k) {
    if (triggers_[k].source != source) continue;
    std::vector<double>& window = states_[k].window;
    window.push_back(value);
    if (std::ssize(window) > triggers_[k].window)
      window.erase(window.begin(), window.end() - triggers_[k].window);
  }
}

bool Triggers::holds(const Trigger& trigger, State& state) {
  using enum Trigger::Kind;
  const Stepper& stepper = scene_.stepper;
  // The sum of the steps may fall short of a time by round-off.
  const double now = stepper.time() + 1e-5 * stepper.next_length();
  const auto is_active = [&](int other) { return states_[other].active != 0; };
  switch (trigger.kind) {
    case manual: return false;
    case time: return now >= trigger.threshold;
    case wallclock:
    case signal:
    case file: return scene_.share.ranks.any(scene_.share.ranks.root() && holds_outside(trigger, state));
    case expression: {
      std::vector<double> inputs = {stepper.time(), stepper.next_length(),
                                    static_cast<double>(stepper.steps())};
      std::copy_n(published_.begin(), trigger.inputs.size() - inputs.size(), std::back_inserter(inputs));
      return (*state.formula)(inputs)[0] > 0;
    }
    case field:
    case point:
      if (stepper.steps() % trigger.every != 0) return state.condition != 0;
      return (*state.formula)(std::array{reduce(trigger, state)})[0] > 0;
    case steady: return has_settled(trigger, state.window);
    case duration: {
      const State& earlier = states_[trigger.others[0]];
      const auto steps = static_cast<double>(stepper.steps() - earlier.first_step);
      return !std::isnan(earlier.first_time) &&
             (trigger.counts_steps ? steps : now - earlier.first_time) >= trigger.threshold;
    }
    case all: return std::ranges::all_of(trigger.others, is_active);
    case any: return std::ranges::any_of(trigger.others, is_active);
  }
  return false;
}

bool Triggers::holds_outside(const Trigger& trigger, State& state) {
  if (trigger.kind == Trigger::Kind::wallclock) return clock_.seconds() >= trigger.threshold;
  if (trigger.kind == Trigger::Kind::signal) {
    const int signals = count_of(trigger.signal);
    return std::exchange(state.signals, signals) != signals;
  }
  const double before = std::exchange(state.stamp, stamp_of(trigger));
  return state.stamp >= 0 &&
         (trigger.watch == Trigger::Watch::exists || (!std::isnan(before) && state.stamp != before));
}

double Triggers::reduce(const Trigger& trigger, State& state) {
  enum Total { weights, sum, squares, negated_least, most };
  std::array<double, 5> totals = {0, 0, 0, -HUGE_VAL, -HUGE_VAL};
  const auto include = [&](std::span<const double> values, double weight) {
    const double value = values[0];
    totals = {totals[weights] + weight, totals[sum] + weight * value,
              totals[squares] + weight * value * value, std::max(totals[negated_least], -value),
              std::max(totals[most], value)};
  };
  const double time = scene_.stepper.time();
  FieldFormulas& quantity = *state.quantity;
  if (trigger.kind == Trigger::Kind::field) {
    quantity.visit(scene_.solver, time, trigger.rules, trigger.region, include);
  } else {
    scene_.solver.prepare(quantity.field(), time);
    for (const Probe& probe : trigger.probes) {
      if (probe.element < 0) continue;
      include(quantity(sample(scene_.solver, quantity.field(), probe), {probe.position}, time).values, 1);
    }
  }
  scene_.share.ranks.combine(totals, negated_least);
  if (totals[weights] == 0) return NAN;
  switch (trigger.reduction) {
    case Trigger::Reduction::min: return -totals[negated_least];
    case Trigger::Reduction::max: return totals[most];
    case Trigger::Reduction::avg: return totals[sum] / totals[weights];
    case Trigger::Reduction::sum: return totals[sum];
    case Trigger::Reduction::l2norm: return std::sqrt(totals[squares]);
  }
  return NAN;
}

}  // namespace fluvia::cfd
