#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "expr/evaluator.hpp"
#include "ode/input/read_case.hpp"
#include "ode/scheme/batch_solver.hpp"
#include "support/support.hpp"

namespace fluvia::ode {

using Overrides = std::map<std::string, std::string>;

/// The case in `case.toml`, from the texts of its files by their names.
inline Case case_in(const std::map<std::string, std::string>& files, const Overrides& overrides = {}) {
  const TemporaryFolder folder;
  for (const auto& [name, text] : files) write_file(folder.path() / name, text);
  return read_case(folder.path() / "case.toml", overrides);
}

/// `rest` is the case file without its `[model]`.
inline Case case_of(const std::string& equations, const std::string& rest, const Overrides& overrides = {}) {
  return case_in({{"model.txt", equations}, {"case.toml", "model.equations = 'model.txt'\n" + rest}},
                 overrides);
}

/// The rates at the initial state, of a case that sweeps nothing.
inline std::vector<double> first_rates(const Case& problem) {
  std::vector<expr::Expr> rates;
  std::vector<expr::Expr> variables;
  std::vector<double> values;
  for (const State& state : problem.model.states) {
    rates.push_back(state.rate);
    variables.push_back(state.variable);
    values.push_back(state.initial.value().value());
  }
  return expr::Evaluator(rates, variables)(values);
}

/// All runs of a case, in one chunk.
struct Solved : Chunk {
  Sweep sweep;
  int first_state;

  Solved(device::Device& device, const Case& problem)
      : sweep(problem.model.sweep), first_state(FinalColumn::events + 2 * problem.model.events.size()) {
    BatchSolver(device, problem, sweep.runs()).solve(0, sweep.runs(), *this);
  }

  double swept(int run, int name) const { return sweep.column(name, run, 1)[0]; }
  double state(int run, int index) const { return final(run, first_state + index); }
};

}  // namespace fluvia::ode
