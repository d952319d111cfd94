#pragma once

#include <optional>

#include "reservoir/solve/aquifers.hpp"
#include "reservoir/solve/openings.hpp"
#include "reservoir/solve/surroundings.hpp"
#include "reservoir/state/faces.hpp"
#include "reservoir/wells/well_operator.hpp"
#include "run/phase_times.hpp"

namespace fluvia::reservoir {

/// The discrete equations of one time step, with their Jacobian.
class Equations {
 public:
  Equations(const Case& model, Cells& cells, WellOperator& wells, run::StateSet& state,
            run::PhaseTimes& phases);

  /// Takes what the cells hold now as the amounts before the first step.
  void start();
  void scale_faces(const FieldState& field) { faces_.scale(field); }
  void begin_step(const std::shared_ptr<const FieldState>& field, double time, double step);
  /// Assembles the residual and the matrix. False if a well has no solution.
  bool linearize(int iteration);
  /// The part of that without the wells.
  void linearize_cells();
  /// The part of that which follows from `flow()`, added to `system()`.
  void add_transport();
  Imbalance imbalance(double tolerance);
  /// Each cell's greatest residual over its pore volume, infinite if it is no number; in the case's order, on
  /// the root.
  std::vector<double> cell_errors() const;
  void end_step(Balance& balance);

  linalg::BlockMatrix& matrix() { return faces_.matrix(); }
  const device::Buffer<double>& residual() const { return residual_; }
  View<const float> pressure_weights() const { return weights_; }
  std::vector<AquiferResult> aquifer_results() const {
    return aquifers_ ? aquifers_->results() : std::vector<AquiferResult>();
  }

  /// Null if there are none.
  Aquifers* aquifers() { return aquifers_ ? &*aquifers_ : nullptr; }
  /// Those of the last linearisation.
  FlowView flow() { return {flow_planes_, flow_derivatives_, FlowLayout(cells_.features()).count}; }
  SystemView system() { return {matrix().view(), residual_}; }
  const FacesView& faces() const { return faces_.view(); }
  View<const double> amounts() const { return amounts_; }
  View<const double> old_amounts() const { return old_amounts_; }

 private:
  void accumulate();

  Cells& cells_;
  WellOperator& wells_;
  run::PhaseTimes& phases_;
  device::Module cell_module_{
      cells_.device(), "properties",
      cells_.graph().headers({"reservoir/kernels/fluxes.hpp", "reservoir/kernels/newton.hpp"}),
      cells_.graph().spec()};
  device::Kernel<Accumulate> accumulate_{cell_module_};
  device::Kernel<AddFluxes> add_fluxes_{cell_module_};
  device::Kernel<MeasureImbalance> measure_{cell_module_};
  device::Kernel<MeasureDispersion> measure_dispersion_{cell_module_};

  Faces faces_;
  std::optional<Aquifers> aquifers_;
  std::optional<Openings> openings_;
  std::optional<Surroundings> surroundings_;
  device::Buffer<double> dispersivity_;
  device::Buffer<double> flow_planes_;
  device::Buffer<float> flow_derivatives_;
  device::Buffer<double> residual_;
  device::Buffer<double> amounts_;
  device::Buffer<double> old_amounts_;
  device::Buffer<float> weights_;
  device::Buffer<Imbalance> imbalance_;
  double step_ = 1;
};

}  // namespace fluvia::reservoir
