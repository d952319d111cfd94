#pragma once

#include <map>
#include <vector>

#include "linalg/linear_solver.hpp"
#include "reservoir/kernels/tracers.hpp"
#include "reservoir/solve/equations.hpp"

namespace fluvia::reservoir {

/// Passive tracers. Each follows one component, in whichever phases carry that, and takes one linear solve
/// after each step.
class Tracers {
 public:
  Tracers(const Case& model, const Cells& cells, Equations& equations, run::StateSet& state);

  /// Call before the equations end the step. Fills in what the wells produce and inject.
  void advance(double step, std::vector<WellResult>& wells);
  /// In the case's order, on the root.
  std::vector<double> concentrations(int tracer) const;

 private:
  void solve(int tracer, double step);

  const Case& model_;
  const Cells& cells_;
  Equations& equations_;
  linalg::BlockMatrix matrix_;
  linalg::LinearSolver solver_;
  device::Buffer<double> concentrations_;
  device::Buffer<double> right_side_;
  std::map<int, int> places_;  ///< Of the case's perforated cells, in the next three.
  std::vector<double> host_values_;
  device::Buffer<int> perforated_;
  device::Buffer<double> values_;

  device::Module module_{cells_.device(), "tracers",
                         cells_.graph().headers({"reservoir/kernels/tracers.hpp"}), cells_.graph().spec()};
  device::Kernel<AssembleTracer> assemble_{module_};
  device::Kernel<ExchangeTracer> exchange_{module_};
};

}  // namespace fluvia::reservoir
