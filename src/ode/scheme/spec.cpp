#include "ode/scheme/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "expr/derivative.hpp"
#include "ode/scheme/factorization.hpp"
#include "ode/scheme/watch.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using Formulas = std::vector<Expr>;
using Names = std::vector<std::string>;

const Names point = {"t", "y", "p"};

std::string constant(const char* name, std::size_t value) {
  return fmt::format("static constexpr int {} = {};\n", name, value);
}

std::string flag(const char* name, bool value) {
  return fmt::format("static constexpr bool {} = {};\n", name, value);
}

std::string table(const char* name, Rows rows, std::size_t columns = 1) {
  if (rows.empty()) rows.emplace_back();
  std::string values;
  for (const Row& row : rows) {
    columns = std::max(columns, row.size());
    values += fmt::format("{{{:.17e}}},\n", fmt::join(row, ", "));
  }
  return fmt::format("struct {} {{\n{}static constexpr double at[rows][{}] = {{\n{}}};\n}};\n", name,
                     constant("rows", rows.size()), columns, values);
}

std::string method_tables(const Method& method) {
  const std::size_t stages = std::max<std::size_t>(method.stages, method.a.size());
  Rows errors = {method.error};
  if (!method.coarse_error.empty()) errors.push_back(method.coarse_error);
  return fmt::format(
             "struct Method {{\nstatic constexpr auto family = ode::Family({});\n"
             "static constexpr double stability_limit = {};\n",
             static_cast<int>(method.family), method.stability_limit) +
         constant("stages", method.stages) + constant("error_order", method.error_order) +
         table("A", method.a, stages) + table("B", {method.b}, stages) + table("C", {method.c}, stages) +
         table("Error", errors, stages) + table("Dense", method.dense, stages) +
         table("Coupling", method.coupling, stages) + table("TimeWeights", {method.time_weights}, stages) +
         table("Eigenvalues", {method.eigenvalues}) + table("Transform", method.transform, 3) +
         table("InverseTransform", method.inverse_transform, 3) + "};\n";
}

std::string linear_algebra(const FunctionWriter& function, const Case& problem, const Method& method,
                           const Formulas& rates) {
  const Dynamics& model = problem.model;
  Formulas states;
  std::vector<std::pair<Expr, Expr>> direction;
  for (const State& state : model.states) {
    direction.emplace_back(state.variable, model.graph->variable(fmt::format("x[{}]", states.size())));
    states.push_back(state.variable);
  }
  const int own = model.own_states();
  const Factorization lu =
      factorize({rates.begin(), rates.begin() + own}, {states.begin(), states.begin() + own},
                problem.stepping.linear_solver, method.family == Family::radau, model.pivot_order);
  const Formulas coupling = expr::derivatives_along({rates.begin() + own, rates.end()},
                                                    {direction.begin(), direction.begin() + own});
  const Formulas drift = derivatives(rates, model.time());
  return flag("krylov", lu.krylov) +
         flag("autonomous", std::ranges::all_of(drift, [](Expr e) { return e.is(0); })) +
         constant("jacobian_entries", lu.jacobian.size()) + constant("real_factors", lu.real.factors.size()) +
         constant("complex_factors", lu.complex.factors.size()) + function("time_derivative", point, drift) +
         function("jacobian", point, lu.jacobian) +
         function("factor", {"jacobian", "shift", "p"}, lu.real.factors) +
         function("substitute", {"factors", "x", "p"}, lu.real.solution) +
         function("factor_complex", {"jacobian", "shift", "p"}, lu.complex.factors) +
         function("substitute_complex", {"factors", "x", "p"}, lu.complex.solution) +
         function("coupling", {"t", "y", "p", "x"}, coupling) +
         function("jacobian_times", {"t", "y", "p", "x"},
                  lu.krylov ? derivatives_along(rates, direction) : Formulas());
}

std::string drivers(const Case& problem) {
  Rows rows;
  double first = 0;
  for (const Driver& driver : problem.model.drivers) {
    const auto count = static_cast<double>(driver.pieces.size());
    const double cycle =
        driver.period > 0 ? std::floor((problem.start - driver.first_time) / driver.period) : 0;
    const auto passed = std::ranges::count_if(driver.pieces, [&](const Piece& piece) {
      return piece[PieceColumn::end] + cycle * driver.period <= problem.start;
    });
    rows.push_back({first, first + count - 1, first + std::min(static_cast<double>(passed), count - 1), cycle,
                    driver.period, static_cast<double>(driver.selector.value_or(0)),
                    static_cast<double>(driver.variants.size())});
    first += count + static_cast<double>(driver.variants.size());
  }
  return constant("drivers", rows.size()) + table("Drivers", rows);
}

/// Each event sees what those before it have set, unless it says otherwise.
Formulas state_after_events(const Dynamics& model) {
  std::map<int, Expr> set;  // The values so far, by the id of the state's variable.
  for (int e = 0; e < std::ssize(model.events); ++e) {
    const Event& event = model.events[e];
    const auto as_left = [&](Expr formula) {
      return expr::rewrite({formula}, [&](Expr node, Expr rebuilt) {
        return set.contains(node.id()) ? set.at(node.id()) : rebuilt;
      })[0];
    };
    Expr fires = 0 < model.graph->variable(fmt::format("fires[{}]", e));
    if (!event.persists) fires = fires && (as_left(event.condition) || !event.condition);
    auto resets = event.resets;
    for (auto& [state, value] : resets)
      value = where(fires, event.reads_state_at_trigger ? value : as_left(value), as_left(state));
    for (const auto& [state, value] : resets) set[state.id()] = value;
  }
  Formulas after;
  for (const State& state : model.states)
    after.push_back(set.try_emplace(state.variable.id(), state.variable).first->second);
  return after;
}

/// Where each kind of state and of input lies.
std::string places(const Case& problem) {
  const Dynamics& model = problem.model;
  const auto own = std::span(model.states).first(model.own_states());
  const std::size_t differential = std::ranges::count(own, State::Kind::differential, &State::kind);
  return constant("states", model.states.size()) + constant("own_states", own.size()) +
         constant("first_algebraic", differential) +
         constant("first_counter", differential + model.pivot_order.size()) +
         constant("swept", model.sweep.width()) + constant("noises", model.noise.count) +
         constant("first_noise", model.noise_input(0)) +
         constant("path_input", std::max(model.sweep.width() - 1, 0)) +
         flag("paces", problem.stepping.max_cycles > 0);
}

std::string sensitivities(const FunctionWriter& function, const Dynamics& model) {
  return constant("sensitivities", model.nudges.size()) + constant("first_shift", model.shift_input(0)) +
         flag("shifts", !std::ranges::all_of(model.jump_shifts, [](Expr shift) { return shift.is(0); })) +
         function("jump_shifts", {"t", "y", "f", "window", "p"}, model.jump_shifts);
}

std::string events(const FunctionWriter& function, const Dynamics& model) {
  Formulas conditions;
  Row stops;
  Row overlook;
  for (const Event& event : model.events) {
    conditions.push_back(event.condition);
    stops.push_back(event.stops ? 1 : 0);
    overlook.push_back(event.fires_at_start ? 0 : 1);
  }
  return constant("events", stops.size()) + table("Stops", {stops}) +
         function("conditions", point, conditions, true) +
         flag("overlooks_start", std::ranges::count(overlook, 1.0) > 0) + table("OverlookStart", {overlook}) +
         function("reset", {"t", "y", "p", "fires"}, stops.empty() ? Formulas() : state_after_events(model));
}

std::string watched(const FunctionWriter& function, const Case& problem, const SmoothModel& smooth) {
  const Dynamics& model = problem.model;
  const Watch watch = plan_watch(problem, smooth);
  // A signal is linear, so the same function of a change gives its change, but for the constant term.
  std::vector<std::pair<Expr, Expr>> change = {{model.time(), model.time()}};
  for (const State& state : model.states) change.emplace_back(state.variable, state.variable);
  const Names part = {"first", "last", "low", "high", "least", "most", "p"};
  return constant("state_switches", smooth.state_switches.size()) + constant("first_switch", model.inputs()) +
         function("switch_values", point, smooth.state_switches) + constant("signals", watch.signals.size()) +
         function("signal_values", point, watch.signals) +
         function("signal_changes", point, derivatives_along(watch.signals, change)) +
         function("may_change_twice", part, {watch.may_change_twice}, true) +
         flag("pulses", !watch.may_hide_pulse.is(0)) +
         function("may_hide_pulse", part, {watch.may_hide_pulse}, true);
}

std::string tolerances(const FunctionWriter& function, const Case& problem, const SmoothModel& smooth) {
  const Stepping& stepping = problem.stepping;
  Formulas scales = rounding_scales(smooth.rates);
  bool rounds = false;
  for (std::size_t i = 0; i < scales.size(); ++i) {
    // Only a state that may start from nothing can be made of rounding errors alone.
    const bool sized = stepping.least_atol[i] == stepping.atol[i] ||
                       problem.model.states[i].initial.value().value_or(0) != 0;
    if (sized) scales[i] = problem.model.graph->constant(0);
    rounds = rounds || !sized;
  }
  return flag("scales_atol", stepping.least_atol != stepping.atol) + flag("rounds", rounds) +
         function("rounding_scales", point, scales);
}

bool asks_for(const Summary& summary, Statistic one, Statistic other) {
  return std::ranges::count(summary.statistics, one) + std::ranges::count(summary.statistics, other) > 0;
}

/// Formulas of the dense output: each variable, and then those of their derivatives that are asked for.
std::string channels(const FunctionWriter& function, const Case& problem, const SmoothModel& smooth) {
  const Dynamics& model = problem.model;
  std::vector<std::pair<Expr, Expr>> flow = {{model.time(), model.graph->constant(1)}};
  for (int i = 0; i < std::ssize(model.states); ++i) {
    const Expr velocity = model.graph->variable(fmt::format("dy[{}]", i));
    flow.emplace_back(model.states[i].variable, velocity);
    flow.emplace_back(velocity, model.graph->variable(fmt::format("ddy[{}]", i)));
  }
  Formulas formulas = smooth.summarised;
  const Formulas slopes = derivatives_along(formulas, flow);
  const std::array by_order = {slopes, derivatives_along(slopes, flow)};
  Rows rows;
  for (int v = 0; v < std::ssize(formulas); ++v) rows.push_back({1.0 * v, 0});
  int highest = 0;
  for (int v = 0; v < std::ssize(smooth.summarised); ++v) {
    const Summary& summary = problem.outputs.summaries.variables[v];
    const std::array wanted = {asks_for(summary, Statistic::dxdt_min, Statistic::dxdt_max),
                               asks_for(summary, Statistic::d2xdt2_min, Statistic::d2xdt2_max)};
    for (int order = 1; order <= 2; ++order) {
      if (!wanted[order - 1]) continue;
      formulas.push_back(by_order[order - 1][v]);
      rows.push_back({1.0 * v, 1.0 * order});
      highest = std::max(highest, order);
    }
  }
  return constant("channels", formulas.size()) + table("Channels", rows, 2) +
         constant("highest_order", highest) +
         function("channel_values", {"t", "y", "dy", "ddy", "p"}, formulas) +
         function("accelerations", {"t", "y", "dy", "p"},
                  highest == 2 ? derivatives_along(smooth.rates, flow) : Formulas());
}

/// How far the states' tolerances leave a formula open.
Expr noise_of(Expr formula, const Dynamics& model) {
  Expr noise = model.graph->constant(0);
  for (const Expr node : expr::nodes_of({formula})) {
    // The states' variables were made in order.
    const auto state = std::ranges::lower_bound(model.states, node.id(), {},
                                                [](const State& other) { return other.variable.id(); });
    if (state == model.states.end() || !(state->variable == node)) continue;
    noise = noise + abs(derivative(formula, node)) *
                        model.graph->variable(fmt::format("tolerance[{}]", state - model.states.begin()));
  }
  return noise;
}

std::string outputs(const FunctionWriter& function, const Case& problem) {
  const Outputs& wanted = problem.outputs;
  Formulas saved;
  for (const Quantity& quantity : wanted.saved) saved.push_back(quantity.formula);
  Formulas summarised;
  Formulas noises;
  Rows columns;
  int column = 0;
  for (const auto& [quantity, statistics] : wanted.summaries.variables) {
    summarised.push_back(quantity.formula);
    noises.push_back(noise_of(quantity.formula, problem.model));
    Row& row = columns.emplace_back(static_cast<int>(Statistic::count), -1);
    for (const Statistic statistic : statistics) {
      row[static_cast<int>(statistic)] = column;
      column += wanted.summaries.width(statistic);
    }
  }
  const auto has_apd = [](const Summary& summary) {
    return asks_for(summary, Statistic::apd50, Statistic::apd90);
  };
  return flag("compares", problem.inference.kind == Inference::Kind::abc) +
         flag("measures_potentials", std::ranges::any_of(wanted.summaries.variables, has_apd)) +
         constant("saved", saved.size()) + function("save", point, saved) +
         constant("summarised", summarised.size()) + function("summarise", point, summarised) +
         function("summary_noise", {"t", "y", "p", "tolerance"}, noises) +
         constant("summary_columns", column) + constant("max_peaks", wanted.summaries.max_peaks) +
         table("Columns", columns);
}

}  // namespace

std::string write_spec(const Case& problem, const Method& method, bool hands_over, Tape& tape) {
  const Dynamics& model = problem.model;
  const FunctionWriter function(model.is_large() ? &tape : nullptr);
  const bool is_explicit = method.family == Family::explicit_;
  const Controller controller =
      problem.stepping.controller.value_or(is_explicit ? Controller::pi : Controller::gustafsson);
  const SmoothModel smooth = hold_switches(problem);
  Formulas initial;
  for (const State& state : model.states) initial.push_back(state.initial);
  return fmt::format(
             "struct Spec {{\nusing Scalar = {};\nstatic constexpr auto controller = ode::Controller({});\n",
             scalar_name(problem.precision), static_cast<int>(controller)) +
         method_tables(method) + flag("hands_over", hands_over) + flag("has_tape", model.is_large()) +
         places(problem) + sensitivities(function, model) + constant("held", smooth.held.size()) +
         constant("inputs", model.inputs() + 2 * smooth.state_switches.size() + smooth.held.size()) +
         function("initial", {"t", "p"}, initial) + function("rates", point, smooth.rates) +
         function("hold", {"t", "p"}, smooth.held) + flag("switches", !smooth.may_switch.is(0)) +
         function("may_switch", {"t", "until", "p"}, {smooth.may_switch}, true) +
         (is_explicit ? "" : linear_algebra(function, problem, method, smooth.rates)) + drivers(problem) +
         events(function, model) + watched(function, problem, smooth) +
         tolerances(function, problem, smooth) + channels(function, problem, smooth) +
         outputs(function, problem) + "};";
}

}  // namespace fluvia::ode
