#include "ode/scheme/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expr/derivative.hpp"
#include "expr/emit.hpp"
#include "ode/scheme/factorization.hpp"
#include "ode/scheme/switches.hpp"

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
  const Model& model = problem.model;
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

std::string events(const Model& model) {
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

std::string outputs(const Outputs& wanted) {
  Formulas saved;
  for (const Quantity& quantity : wanted.saved) saved.push_back(quantity.formula);
  Formulas summarised;
  Rows columns;
  int column = 0;
  for (const auto& [quantity, statistics] : wanted.summaries.variables) {
    summarised.push_back(quantity.formula);
    Row& row = columns.emplace_back(static_cast<int>(Statistic::count), -1);
    for (const Statistic statistic : statistics) {
      row[static_cast<int>(statistic)] = column;
      column += wanted.summaries.width(statistic);
    }
  }
  return constant("saved", saved.size()) + function("save", point, saved) +
         constant("summarised", summarised.size()) + function("summarise", point, summarised) +
         constant("summary_columns", column) + constant("max_peaks", wanted.summaries.max_peaks) +
         table("Columns", columns);
}

}  // namespace

std::string write_spec(const Case& problem, const Method& method, bool hands_over) {
  const Model& model = problem.model;
  const bool is_explicit = method.family == Family::explicit_;
  const Controller controller =
      problem.stepping.controller.value_or(is_explicit ? Controller::pi : Controller::gustafsson);
  const SmoothModel smooth = hold_switches(model, problem.start);
  Formulas initial;
  for (const State& state : model.states) initial.push_back(state.initial);
  return fmt::format(
             "struct Spec {{\nusing Scalar = {};\nstatic constexpr auto controller = ode::Controller({});\n",
             scalar_name(problem.precision), static_cast<int>(controller)) +
         method_tables(method) + flag("hands_over", hands_over) + constant("states", model.states.size()) +
         constant("swept", model.sweep.width()) + constant("held", smooth.held.size()) +
         constant("inputs", model.inputs() + smooth.held.size()) + function("initial", {"t", "p"}, initial) +
         function("rates", point, smooth.rates) + function("hold", {"t", "p"}, smooth.held) +
         flag("switches", !smooth.may_switch.is(0)) +
         function("may_switch", {"t", "until", "p"}, {smooth.may_switch}, true) +
         (is_explicit ? "" : linear_algebra(problem, method, smooth.rates)) + drivers(problem) +
         events(model) + outputs(problem.outputs) + "};";
}

}  // namespace fluvia::ode
