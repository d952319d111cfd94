#pragma once

#include <map>
#include <vector>

#include "linalg/linear_solver.hpp"
#include "reservoir/kernels/tracers.hpp"
#include "reservoir/modules/tracers/wellbore_mixing.hpp"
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
  WellboreMixing wellbore(int tracer, const WellResult& well) const;
  /// A tracer is counted per surface volume of its carrier, where a mixture's flows are in moles.
  double volume_of_amount(const Tracer& tracer) const;
  View<double> plane_of(int tracer);
  void assemble(int tracer, double step);
  std::vector<double> solve_with_wells(int tracer, const std::vector<WellResult>& wells,
                                       const std::vector<WellboreMixing>& bores);
  /// `sources` are by perforated cell.
  void add_sources_and_solve(int tracer, const std::vector<double>& sources);
  void read_perforated_cells(int tracer);

  const Case& model_;
  const Cells& cells_;
  Equations& equations_;
  linalg::BlockMatrix matrix_;
  linalg::LinearSolver solver_;
  device::Buffer<double> concentrations_;
  device::Buffer<double> right_side_;
  std::map<int, int> places_;     ///< Of the case's perforated cells, in the next three.
  std::vector<double> in_cells_;  ///< The concentrations of the tracer at hand.
  device::Buffer<int> perforated_;
  device::Buffer<double> values_;

  device::Module module_{cells_.device(), "tracers",
                         cells_.graph().headers({"reservoir/kernels/tracers.hpp"}), cells_.graph().spec()};
  device::Kernel<AssembleTracer> assemble_{module_};
  device::Kernel<ExchangeTracer> exchange_{module_};
};

}  // namespace fluvia::reservoir
