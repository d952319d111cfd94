#pragma once

#include <csignal>
#include <deque>

#include "base/stopwatch.hpp"
#include "cfd/output/fields.hpp"
#include "cfd/output/plugin.hpp"

namespace fluvia::cfd {

/// Keeps the state of a case's triggers. All ranks make the same calls, and agree.
class Triggers {
 public:
  explicit Triggers(const Scene& scene);
  Triggers(const Triggers&) = delete;
  Triggers& operator=(const Triggers&) = delete;
  ~Triggers();

  /// Call at the start and after each step, before the plugins.
  void update();
  /// Sets a trigger from outside, with those that combine it.
  void fire(int trigger);
  /// Takes a plugin's value. Triggers see it after the next step.
  void publish(const std::string& name, double value);

  bool lets_act(const Gating& gating) const { return gating.acts < 0 || states_[gating.acts].active != 0; }
  bool asks_to_write(const Gating& gating) const {
    return gating.writes >= 0 && states_[gating.writes].active != 0;
  }

 private:
  struct State {
    int condition = 0;
    int active = 0;
    double first_time = NAN;  ///< When it first became active.
    long long first_step = 0;
    double stamp = NAN;          ///< Of a file.
    std::vector<double> window;  ///< The last values of its source.
    int signals = 0;             ///< How many had come at the last look.
    std::optional<expr::Evaluator> formula;
    std::optional<FieldFormulas> quantity;
  };

  bool holds(const Trigger& trigger, State& state);
  /// Of a trigger that only the root can see: the clock, a signal or a file.
  bool holds_outside(const Trigger& trigger, State& state);
  double reduce(const Trigger& trigger, State& state);
  void set(std::size_t index, bool condition);

  const Scene& scene_;
  const std::vector<Trigger>& triggers_;
  std::deque<State> states_;
  std::vector<double> published_;
  std::map<int, struct sigaction> former_actions_;
  Stopwatch clock_;
};

}  // namespace fluvia::cfd
