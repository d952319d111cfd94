#pragma once

#include "reservoir/adjoint/kernels/well_pull_back.hpp"
#include "reservoir/wells/well_operator.hpp"

namespace fluvia::reservoir {

/// The wells' part of the adjoint, on the device, and their border of the transposed system. It works on the
/// linearisation that the well system holds.
class WellAdjoint final : public linalg::Border {
 public:
  WellAdjoint(const Cells& cells, WellOperator& wells);

  /// Adds to the bars of the outputs of the solution that is pulled back through next.
  void add_output_bars(const std::vector<WellOutputBars>& wells,
                       const std::vector<ConnectionOutputBars>& connections);

  /// These two add to `cell_bars` by whatever the sandfaces carry, and overwrite the other bars that they
  /// give, so each can be repeated for other seeds. `multipliers` may be empty.
  void pull_back_solution(View<const double> multipliers, View<double> cell_bars);
  void pull_back_heads(View<double> cell_bars);

  std::vector<WellInputBars> well_inputs() const { return well_inputs_.download(); }
  std::vector<ConnectionInputBars> connection_inputs() const { return connection_inputs_.download(); }

  int group_count() const override { return system_.group_count(); }
  std::vector<Link> links() const override { return system_.links(); }
  void subtract_product(View<const float> x, View<double> y) override;
  void add_pressure_product(View<const float> x, View<float> residual) override;
  void form_pressure_entries(const linalg::ScalarMatrixView& pressure, const linalg::BorderPlaces& places,
                             View<const float> weights) override {
    system_.form_pressure_entries(pressure, places, weights);
  }

 private:
  WellBarsView view() {
    return {well_outputs_, connection_outputs_, well_inputs_, connection_inputs_, by_cell_};
  }
  void add_to_cells(View<double> bars, double sign);

  const Cells& cells_;
  WellSystem& system_;
  device::Buffer<WellOutputBars> well_outputs_;
  device::Buffer<ConnectionOutputBars> connection_outputs_;
  device::Buffer<WellInputBars> well_inputs_;
  device::Buffer<ConnectionInputBars> connection_inputs_;
  device::Buffer<double> by_cell_;

  device::Module module_{cells_.device(), "adjoint_wells",
                         cells_.graph().headers({"reservoir/adjoint/kernels/well_pull_back.hpp"}),
                         cells_.graph().spec()};
  device::Kernel<PullBackWells> pull_back_wells_{module_};
  device::Kernel<PullBackHeads> pull_back_heads_{module_};
  device::Kernel<RespondToEquations> respond_{module_};
  device::Kernel<AddToCells<double>> add_to_cells_{module_};
  device::Kernel<AddToCells<float>> add_to_pressures_{module_};
};

}  // namespace fluvia::reservoir
