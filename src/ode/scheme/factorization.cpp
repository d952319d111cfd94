#include "ode/scheme/factorization.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>

#include "expr/derivative.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;

/// The columns of each row, the diagonal among them.
using Pattern = std::vector<std::set<int>>;

/// Multiplications in the factors, beyond which compiling them takes longer than most batches run.
constexpr double max_products = 3000;

/// A large model's factors are interpreted, and the limit is then the time that it takes to plan them.
double most_products(double states, bool with_complex) {
  if (states <= most_compiled_states) return max_products;
  return std::min(states * states / 3, with_complex ? 8e4 : 4e5);
}

struct Complex {
  Expr re;
  Expr im;

  Complex operator-(const Complex& b) const { return {re - b.re, im - b.im}; }
  Complex operator*(const Complex& b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
  Complex inverse() const {
    if (im.is(0)) return {1 / re, im};
    const Expr scale = 1 / (re * re + im * im);
    return {re * scale, -im * scale};
  }
};

Pattern pattern_of(const std::vector<Expr>& rates, const std::vector<Expr>& states) {
  std::unordered_map<int, int> columns;
  for (int j = 0; j < std::ssize(states); ++j) columns[states[j].id()] = j;
  Pattern pattern(rates.size());
  for (int i = 0; i < std::ssize(rates); ++i) {
    pattern[i].insert(i);
    for (const Expr node : expr::nodes_of({rates[i]})) {
      if (columns.contains(node.id())) pattern[i].insert(columns[node.id()]);
    }
  }
  return pattern;
}

/// One pivot, with the later rows that it changes and its own later columns.
struct Pivot {
  int index;
  std::set<int> rows;
  std::set<int> columns;
};

/// The pivots of an elimination, or none if it takes more than `budget` multiplications.
std::optional<std::vector<Pivot>> plan(const Pattern& pattern, bool fill, double budget,
                                       const std::vector<int>& first = {}) {
  std::map<int, Pivot> left;
  for (int i = 0; i < std::ssize(pattern); ++i) {
    left[i].index = i;
    for (const int j : pattern[i]) {
      if (j == i) continue;
      left[i].columns.insert(j);
      left[j].rows.insert(i);
    }
  }
  // With fill, the cheapest pivot comes next, and the first of those that cost the same.
  const auto cost = [&](int k) { return left[k].rows.size() * left[k].columns.size(); };
  std::vector<std::size_t> turns(pattern.size(), first.size());
  for (std::size_t turn = 0; turn < first.size(); ++turn) turns[first[turn]] = turn;
  const auto rank = [&](int k) { return std::tuple(turns[k], fill ? cost(k) : 0, k); };
  std::set<std::tuple<std::size_t, std::size_t, int>> queue;
  for (int k = 0; k < std::ssize(pattern); ++k) queue.insert(rank(k));
  std::vector<Pivot> pivots;
  while (!queue.empty()) {
    const int next = std::get<2>(queue.extract(queue.begin()).value());
    budget -= static_cast<double>(cost(next));
    if (budget < 0) return {};
    const Pivot& pivot = pivots.emplace_back(left.extract(next).mapped());
    std::set<int> touched = pivot.rows;
    touched.insert(pivot.columns.begin(), pivot.columns.end());
    for (const int k : touched) queue.erase(rank(k));
    for (const int j : pivot.columns) left[j].rows.erase(pivot.index);
    for (const int i : pivot.rows) {
      left[i].columns.erase(pivot.index);
      for (const int j : pivot.columns) {
        if (!fill || i == j) continue;
        left[i].columns.insert(j);
        left[j].rows.insert(i);
      }
    }
    for (const int k : touched) queue.insert(rank(k));
  }
  return pivots;
}

template <class T>
using Sparse = std::map<std::pair<int, int>, T>;

Sparse<Expr> jacobian_on(const Pattern& pattern, const std::vector<Expr>& rates,
                         const std::vector<Expr>& states) {
  std::vector<std::vector<int>> rows_of(states.size());
  for (int i = 0; i < std::ssize(rates); ++i) {
    for (const int j : pattern[i]) rows_of[j].push_back(i);
  }
  Sparse<Expr> jacobian;
  for (int j = 0; j < std::ssize(states); ++j) {
    const std::vector<int>& rows = rows_of[j];
    std::vector<Expr> formulas;
    for (const int i : rows) formulas.push_back(rates[i]);
    formulas = derivatives(formulas, states[j]);
    for (std::size_t k = 0; k < rows.size(); ++k) jacobian[{rows[k], j}] = formulas[k];
  }
  return jacobian;
}

/// Appends a formula that is no constant to `stored`, and returns the element of `array` that will hold it.
Expr store(Expr formula, std::vector<Expr>& stored, const char* array) {
  if (formula.value()) return formula;
  stored.push_back(formula);
  return formula.graph().variable(fmt::format("{}[{}]", array, stored.size() - 1));
}

Factorization::Solver solver_for(const Sparse<Expr>& jacobian, const std::vector<Pivot>& pivots, bool fill,
                                 bool complex, const std::set<int>& unshifted) {
  expr::Graph& graph = jacobian.begin()->second.graph();
  const Expr zero = graph.constant(0);
  const auto read = [&](const char* array, int index, int count) {
    const auto element = [&](int k) { return graph.variable(fmt::format("{}[{}]", array, k)); };
    return Complex{element(index), complex ? element(count + index) : zero};
  };
  Sparse<Complex> lu;
  for (const auto& [at, entry] : jacobian) {
    lu[at] =
        (at.first == at.second && !unshifted.contains(at.first) ? read("shift", 0, 1) : Complex{zero, zero}) -
        Complex{entry, zero};
  }
  for (const auto& [k, rows, columns] : pivots) {
    const Complex inverse = lu[{k, k}] = lu[{k, k}].inverse();
    for (const int i : rows) {
      const Complex factor = lu[{i, k}] = lu[{i, k}] * inverse;
      for (const int j : columns) {
        if (fill) lu.try_emplace({i, j}, Complex{zero, zero});
        if (lu.contains({i, j})) lu[{i, j}] = lu[{i, j}] - factor * lu[{k, j}];
      }
    }
  }
  Factorization::Solver solver;
  for (auto& [at, entry] : lu) {
    entry = {store(entry.re, solver.factors, "factors"), store(entry.im, solver.factors, "factors")};
  }

  const auto n = static_cast<int>(pivots.size());
  std::vector<Complex> x(n);
  for (int i = 0; i < n; ++i) x[i] = read("x", i, n);
  for (const auto& [k, rows, columns] : pivots) {
    for (const int i : rows) x[i] = x[i] - lu[{i, k}] * x[k];
  }
  for (auto pivot = pivots.rbegin(); pivot != pivots.rend(); ++pivot) {
    const int k = pivot->index;
    for (const int j : pivot->columns) x[k] = x[k] - lu[{k, j}] * x[j];
    x[k] = x[k] * lu[{k, k}];
  }
  for (const Complex& value : x) solver.solution.push_back(value.re);
  for (int i = 0; complex && i < n; ++i) solver.solution.push_back(x[i].im);
  return solver;
}

}  // namespace

Factorization factorize(const std::vector<Expr>& rates, const std::vector<Expr>& states, LinearSolver choice,
                        bool with_complex, const std::vector<int>& algebraic) {
  const double budget = most_products(static_cast<double>(states.size()), with_complex);
  const std::set<int> unshifted(algebraic.begin(), algebraic.end());
  Pattern pattern = pattern_of(rates, states);
  std::optional<std::vector<Pivot>> pivots;
  if (choice != LinearSolver::krylov)
    pivots = plan(pattern, true, choice == LinearSolver::direct ? 1e18 : budget, algebraic);
  Factorization result{.krylov = !pivots};
  if (!pivots) pivots = plan(pattern, false, budget);
  if (!pivots) {
    for (int i = 0; i < std::ssize(pattern); ++i) pattern[i] = {i};
    pivots = plan(pattern, false, budget);
  }
  Sparse<Expr> jacobian = jacobian_on(pattern, rates, states);
  for (auto& [at, entry] : jacobian) entry = store(entry, result.jacobian, "jacobian");
  result.real = solver_for(jacobian, pivots.value(), !result.krylov, false, unshifted);
  if (with_complex) result.complex = solver_for(jacobian, pivots.value(), !result.krylov, true, unshifted);
  return result;
}

}  // namespace fluvia::ode
