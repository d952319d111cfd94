#include "ode/scheme/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "expr/derivative.hpp"
#include "expr/emit.hpp"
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

/// A function that fills `out`, which may be one of its arguments too.
std::string function(const char* name, const Names& arguments, const Formulas& formulas,
                     bool conditions = false) {
  // A method calls the rates once for each stage, and copies of a long body only cost compile time.
  constexpr std::size_t longest_inlined = 120;
  std::string types;
  std::string parameters;
  for (const std::string& argument : arguments) {
    types += fmt::format("class Type_{}, ", argument);
    parameters += fmt::format("const Type_{0}& {0}, ", argument);
  }
  std::vector<expr::Assignment> assignments;
  for (const Expr formula : formulas) {
    assignments.push_back({fmt::format("out[{}]", assignments.size()), formula, conditions});
  }
  return fmt::format("template <{}class Out>\n{} static void {}({}Out& out) {{\n{}}}\n", types,
                     nodes_of(formulas).size() > longest_inlined ? "FLUVIA_NOINLINE" : "FLUVIA_FN", name,
                     parameters, emit(assignments));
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

std::string linear_algebra(const Case& problem, const Method& method, const Formulas& rates) {
  const Dynamics& model = problem.model;
  Formulas states;
  std::vector<std::pair<Expr, Expr>> direction;
  for (const State& state : model.states) {
    direction.emplace_back(state.variable, model.graph->variable(fmt::format("x[{}]", states.size())));
    states.push_back(state.variable);
  }
  const Factorization lu =
      factorize(rates, states, problem.stepping.linear_solver, method.family == Family::radau);
  const Formulas drift = derivatives(rates, model.time());
  return flag("krylov", lu.krylov) +
         flag("autonomous", std::ranges::all_of(drift, [](Expr e) { return e.is(0); })) +
         constant("jacobian_entries", lu.jacobian.size()) + constant("real_factors", lu.real.factors.size()) +
         constant("complex_factors", lu.complex.factors.size()) + function("time_derivative", point, drift) +
         function("jacobian", point, lu.jacobian) +
         function("factor", {"jacobian", "shift"}, lu.real.factors) +
         function("substitute", {"factors", "x"}, lu.real.solution) +
         function("factor_complex", {"jacobian", "shift"}, lu.complex.factors) +
         function("substitute_complex", {"factors", "x"}, lu.complex.solution) +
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
                    driver.period});
    first += count;
  }
  return constant("drivers", rows.size()) + table("Drivers", rows);
}

std::string events(const Dynamics& model) {
  Formulas conditions;
  Row stops;
  Formulas after;
  for (const State& state : model.states) after.push_back(state.variable);
  // Composed from the last, so that each event sees what those before it have set.
  for (int e = static_cast<int>(model.events.size()) - 1; e >= 0; --e) {
    auto resets = model.events[e].resets;
    const Expr fires = model.graph->variable(fmt::format("fires[{}]", e));
    for (auto& [state, value] : resets) value = where(0 < fires, value, state);
    after = substitute(after, resets);
  }
  for (const Event& event : model.events) {
    conditions.push_back(event.condition);
    stops.push_back(event.stops ? 1 : 0);
  }
  return constant("events", stops.size()) + table("Stops", {stops}) +
         function("conditions", point, conditions, true) +
         function("reset", {"t", "y", "p", "fires"}, stops.empty() ? Formulas() : after);
}

std::string watched(const Case& problem, const SmoothModel& smooth) {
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

std::string tolerances(const Case& problem, const SmoothModel& smooth) {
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
std::string channels(const Case& problem, const SmoothModel& smooth) {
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

std::string outputs(const Case& problem) {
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
  return constant("saved", saved.size()) + function("save", point, saved) +
         constant("summarised", summarised.size()) + function("summarise", point, summarised) +
         function("summary_noise", {"t", "y", "p", "tolerance"}, noises) +
         constant("summary_columns", column) + constant("max_peaks", wanted.summaries.max_peaks) +
         table("Columns", columns);
}

}  // namespace

std::string write_spec(const Case& problem, const Method& method, bool hands_over) {
  const Dynamics& model = problem.model;
  const bool is_explicit = method.family == Family::explicit_;
  const Controller controller =
      problem.stepping.controller.value_or(is_explicit ? Controller::pi : Controller::gustafsson);
  const SmoothModel smooth = hold_switches(problem);
  Formulas initial;
  for (const State& state : model.states) initial.push_back(state.initial);
  return fmt::format(
             "struct Spec {{\nusing Scalar = {};\nstatic constexpr auto controller = ode::Controller({});\n",
             scalar_name(problem.precision), static_cast<int>(controller)) +
         method_tables(method) + flag("hands_over", hands_over) + constant("states", model.states.size()) +
         constant("swept", model.sweep.width()) + constant("held", smooth.held.size()) +
         constant("inputs", model.inputs() + 2 * smooth.state_switches.size() + smooth.held.size()) +
         function("initial", {"t", "p"}, initial) + function("rates", point, smooth.rates) +
         function("hold", {"t", "p"}, smooth.held) + flag("switches", !smooth.may_switch.is(0)) +
         function("may_switch", {"t", "until", "p"}, {smooth.may_switch}, true) +
         (is_explicit ? "" : linear_algebra(problem, method, smooth.rates)) + drivers(problem) +
         events(model) + watched(problem, smooth) + tolerances(problem, smooth) + channels(problem, smooth) +
         outputs(problem) + "};";
}

}  // namespace fluvia::ode
