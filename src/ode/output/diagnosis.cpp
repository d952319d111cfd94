#include "ode/output/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "base/text.hpp"
#include "expr/bounds.hpp"
#include "ode/output/columns.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using expr::Op;
using Term = expr::Scope::Meaning;

/// Without the folder, which means nothing in a report that is read elsewhere.
std::string place_of(const expr::Scope::Meaning& term) {
  Location where = term.where;
  where.file = std::filesystem::path(where.file).filename();
  return where.text();
}

/// Evaluates every term of one run's model on the host.
class Examiner {
 public:
  Examiner(const Case& problem, std::span<const double> swept)
      : problem_(problem), model_(problem.model), terms_(model_.terms) {
    // A rate that merely repeats another name gives way to it.
    std::set<std::string> rates;
    for (const State& state : model_.states) rates.insert(state.rate_name);
    std::stable_partition(terms_.begin(), terms_.end(),
                          [&](const Term& term) { return !rates.contains(term.name); });
    terms_.push_back({"", model_.graph->constant(0), {}});  // The rate of a counter.
    std::vector<Expr> formulas;
    for (const Term& term : terms_) formulas.push_back(term.formula);
    formulas = with_limits(formulas, model_.constants, model_.epsilon);
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      terms_[k].formula = formulas[k];
      places_[terms_[k].name] = k;
    }
    nodes_ = nodes_of(formulas);
    for (const auto& [variable, value] : model_.constants) values_[variable.id()] = *value.value();
    for (int k = model_.noise_input(0); k < model_.inputs(); ++k) values_[model_.input(k).id()] = 0;
    for (int k = 0; k < model_.sweep.width(); ++k) values_[model_.input(k).id()] = swept[k];
  }

  void evaluate(double time, std::span<const double> state) {
    values_[model_.time().id()] = time;
    for (std::size_t i = 0; i < state.size(); ++i) values_[model_.states[i].variable.id()] = state[i];
    for (int d = 0; d < std::ssize(model_.drivers); ++d) load_driver(d, time);
    const bool single = problem_.precision == device::Precision::single;
    for (const Expr node : nodes_) {
      if (node.op() == Op::variable) continue;
      std::array<double, 3> operands{};
      for (int i = 0; i < node.arity(); ++i) operands[i] = value(node.operand(i));
      double found =
          node.value() ? *node.value() : operation(node.op()).apply(operands[0], operands[1], operands[2]);
      if (single && std::abs(found) > std::numeric_limits<float>::max()) found *= INFINITY;
      values_[node.id()] = std::isnan(found) ? NAN : found;  // The sign of a NaN would be printed.
    }
  }

  double value(Expr node) const { return values_.at(node.id()); }
  const Term& rate_of(const State& state) const { return terms_[places_.at(state.rate_name)]; }

  std::vector<double> rates() const {
    std::vector<double> all;
    for (const State& state : model_.states) all.push_back(value(rate_of(state).formula));
    return all;
  }

  std::vector<Expr> comparisons() const {
    std::vector<Expr> found;
    std::ranges::copy_if(nodes_, std::back_inserter(found),
                         [](Expr node) { return expr::jumps(node.op()) && gives_truth(node.op()); });
    return found;
  }

  /// The term that was completed first among those that use a node.
  const Term& term_with(Expr node) const {
    std::set<int> users = {node.id()};
    for (const Expr other : nodes_) {
      for (int i = 0; i < other.arity(); ++i) {
        if (users.contains(other.operand(i).id())) users.insert(other.id());
      }
    }
    return *std::ranges::min_element(terms_, {}, [&](const Term& term) {
      return users.contains(term.formula.id()) ? term.formula.id() : std::numeric_limits<int>::max();
    });
  }

  /// Follows a rate that is not finite down to the operation at which that begins.
  std::string trace(const State& state) const {
    Expr node = rate_of(state).formula;
    const Term* term = node.value() ? &rate_of(state) : term_of(node);
    while (const std::optional<Expr> operand = spoilt_operand(node)) {
      node = *operand;
      if (const Term* inner = term_of(node)) term = inner;
    }
    std::string text = fmt::format("{} ({}) is {}", term->name, place_of(*term), value(term->formula));
    if (node.arity() > 0) text += fmt::format(", since {} is {}", spelt_out(node), value(node));
    if (const std::string inputs = inputs_of(*term); !inputs.empty()) text += " at " + inputs;
    return fmt::format("the rate of {} is not finite: {}", state.name, text);
  }

 private:
  void load_driver(int index, double time) {
    const Driver& driver = model_.drivers[index];
    const double shift =
        driver.period > 0 ? driver.period * std::floor((time - driver.first_time) / driver.period) : 0;
    const auto variant =
        driver.selector ? driver.variants.find(value(model_.input(*driver.selector))) : driver.variants.end();
    const int first = variant != driver.variants.end() ? variant->second : 0;
    Piece piece =
        *std::find_if(driver.pieces.begin() + first, driver.pieces.end() - 1,
                      [&](const Piece& candidate) { return time < candidate[PieceColumn::end] + shift; });
    piece[PieceColumn::origin] += shift;
    for (int k = PieceColumn::origin; k < PieceColumn::count; ++k)
      values_[model_.input(model_.driver_input(index) + k - PieceColumn::origin).id()] = piece[k];
  }

  const Term* term_of(Expr node) const {
    const auto found = std::ranges::find(terms_, node, &Term::formula);
    return found != terms_.end() && !node.value() ? &*found : nullptr;
  }

  std::optional<Expr> spoilt_operand(Expr node) const {
    if (chooses(node.op())) return node.operand(value(node.operand(0)) != 0 ? 1 : 2);
    for (int i = 0; i < node.arity(); ++i) {
      if (!std::isfinite(value(node.operand(i)))) return node.operand(i);
    }
    return {};
  }

  std::string spelt_out(Expr node) const {
    std::array<std::string, 3> operands;
    for (int i = 0; i < node.arity(); ++i) operands[i] = fmt::format("{:.6g}", value(node.operand(i)));
    return fmt::format(fmt::runtime(operation(node.op()).code), operands[0], operands[1], operands[2]);
  }

  /// The names that a term is made of, with their values.
  std::string inputs_of(const Term& term) const {
    constexpr std::size_t most_inputs = 8;
    std::vector<std::string> inputs;
    std::set<int> seen;
    for (std::vector<Expr> pending = {term.formula}; !pending.empty() && inputs.size() < most_inputs;) {
      const Expr node = pending.back();
      pending.pop_back();
      if (!seen.insert(node.id()).second) continue;
      if (const Term* input = term_of(node); input != nullptr && node != term.formula) {
        inputs.push_back(fmt::format("{} = {:.6g}", input->name, value(node)));
        continue;
      }
      for (int i = node.arity() - 1; i >= 0; --i) pending.push_back(node.operand(i));
    }
    return join(inputs, ", ");
  }

  const Case& problem_;
  const Dynamics& model_;
  std::vector<Term> terms_;
  std::map<std::string, std::size_t> places_;  ///< Of the terms, by name.
  std::vector<Expr> nodes_;
  std::map<int, double> values_;
};

/// A run stops at its last sound point, so the fault may lie a little further along its slope.
std::string find_spoilt_rate(Examiner& examiner, const Case& problem, double time,
                             std::span<const double> state, const std::vector<double>& rates) {
  const double span = problem.end - problem.start;
  std::vector<double> ahead(state.begin(), state.end());
  for (double step = 0; step < span; step = std::max(2 * step, 1e-20 * span)) {
    for (std::size_t i = 0; step > 0 && i < ahead.size(); ++i) ahead[i] = state[i] + step * rates[i];
    examiner.evaluate(time + step, ahead);
    for (const State& each : problem.model.states) {
      if (!std::isfinite(examiner.value(examiner.rate_of(each).formula))) return examiner.trace(each);
    }
  }
  return {};
}

/// Whether a run slides along a switch: it is about to cross, and the rates beyond drive it straight back.
std::string find_sliding(Examiner& examiner, const Case& problem, double time,
                         std::span<const double> state) {
  constexpr std::size_t most_tried = 8;
  const double span = problem.end - problem.start;
  const double soon = 1e-5 * span;
  const double instant = 1e-9 * span;
  const std::vector<Expr> switches = examiner.comparisons();
  const auto margin = [&](Expr node) {
    return examiner.value(node.operand(0)) - examiner.value(node.operand(1));
  };
  // This takes a step of Euler's method, and leaves the examiner at its end.
  const auto advance = [&](double from, std::vector<double> point, double step) {
    examiner.evaluate(from, point);
    const std::vector<double> rates = examiner.rates();
    for (std::size_t i = 0; i < point.size(); ++i) point[i] += step * rates[i];
    examiner.evaluate(from + step, point);
    return point;
  };
  const std::vector<double> here(state.begin(), state.end());
  advance(time, here, 0);
  std::vector<double> margins;
  std::ranges::transform(switches, std::back_inserter(margins), margin);
  advance(time, here, instant);
  std::vector<std::pair<std::size_t, double>> near;  // A switch, and the rate of its margin.
  for (std::size_t k = 0; k < switches.size() && near.size() < most_tried; ++k) {
    const double rate = (margin(switches[k]) - margins[k]) / instant;
    if (rate * margins[k] <= 0 && std::abs(margins[k]) < soon * std::abs(rate)) near.emplace_back(k, rate);
  }
  for (const auto& [k, rate] : near) {
    const double step = 2 * std::abs(margins[k] / rate) + instant;
    const std::vector<double> beyond = advance(time, here, step);
    const double before = margin(switches[k]);
    advance(time + step, beyond, instant);
    if (!((margin(switches[k]) - before) * rate < 0)) continue;
    const Term& term = examiner.term_with(switches[k]);
    return fmt::format(
        "the solution sticks to a switch in {} ({}), which flips without end, as dry friction does at rest. "
        "Smooth it, as with tanh(v / 1e-4) for sign(v), or let events switch between sticking and slipping",
        term.name, place_of(term));
  }
  return {};
}

/// Names the variable and the term that made a run fail. The text is empty if there is nothing to tell.
std::string diagnose(const Case& problem, std::span<const double> swept, Status status, double time,
                     std::span<const double> state) {
  const std::vector<State>& states = problem.model.states;
  if (state.size() != states.size() || status >= Status::events_accumulate) return {};
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (std::isfinite(state[i])) continue;
    return fmt::format("the state {} is {}, from {}", states[i].name, state[i],
                       time == problem.start ? "its initial value" : "an event");
  }
  Examiner examiner(problem, swept);
  examiner.evaluate(time, state);
  const std::vector<double> rates = examiner.rates();
  if (status == Status::not_finite) {
    if (std::string text = find_spoilt_rate(examiner, problem, time, state, rates); !text.empty())
      return text;
  } else if (std::string text = find_sliding(examiner, problem, time, state); !text.empty()) {
    return text;
  }
  const auto pace = [&](std::size_t i) {
    return std::abs(rates[i]) / (std::abs(state[i]) + problem.stepping.atol[i]);
  };
  std::size_t fastest = 0;
  for (std::size_t i = 1; i < state.size(); ++i) {
    if (pace(i) > pace(fastest)) fastest = i;
  }
  return fmt::format("{} changes fastest: it is {:.6g}, and its rate ({}) is {:.6g}", states[fastest].name,
                     state[fastest], place_of(examiner.rate_of(states[fastest])), rates[fastest]);
}

}  // namespace

std::string describe_failure(const Case& problem, std::span<const double> swept, Status status, double time,
                             std::span<const double> finals) {
  constexpr std::array causes = {
      "",
      "a state or its rate is not a finite number",
      "the solution may blow up there, or the tolerance is too fine",
      "raise solver.max_steps, unless the model is stiff for its method or a condition keeps flipping",
      "an event fires ever more often; add one that stops the run before that",
      "the constraints have no solution near the algebraic unknowns; give better guesses in [initial]",
      "the cycles do not repeat; raise pacing.max_cycles or pacing.tolerance, or take two beats for a cycle "
      "if they alternate"};
  const std::string finding = diagnose(problem, swept, status, time,
                                       finals.last(std::min(finals.size(), problem.model.states.size())));
  // A finding about a value that is not finite takes the place of the general cause.
  std::string cause = causes.at(static_cast<int>(status));
  if (!finding.empty()) cause = status == Status::not_finite ? finding : cause + "; " + finding;
  return fmt::format("{} at t = {}: {}", status_name(status), time, cause);
}

}  // namespace fluvia::ode
