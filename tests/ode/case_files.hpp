#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "ode/input/read_case.hpp"
#include "ode/scheme/batch_solver.hpp"
#include "support/support.hpp"

namespace fluvia::ode {

using Overrides = std::map<std::string, std::string>;

/// `rest` is the case file without its `[model]`.
inline Case case_of(const std::string& equations, const std::string& rest, const Overrides& overrides = {}) {
  const TemporaryFolder folder;
  write_file(folder.path() / "model.txt", equations);
  write_file(folder.path() / "case.toml", "model.equations = 'model.txt'\n" + rest);
  return read_case(folder.path() / "case.toml", overrides);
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
