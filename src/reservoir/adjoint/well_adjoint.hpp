#pragma once

#include <functional>
#include "reservoir/adjoint/kernels/well_pull_back.hpp"
#include "reservoir/wells/well_operator.hpp"

namespace fluvia::reservoir {

/// The bars of what a solution of the wells gives, for all wells and slots.
struct WellOutputs {
  std::vector<WellOutputBars> wells;
  std::vector<ConnectionOutputBars> connections;  ///< Empty for zeros.

  void add(const WellOutputs& more);
};

/// The bars of what it is given.
struct WellInputs {
  std::vector<WellInputBars> wells;
  std::vector<ConnectionInputBars> connections;

  std::vector<double> limits() const;
};

/// The wells' part of the adjoint, on the device, and their border of the transposed system. It works on the
/// linearisation that the well system holds.
class WellAdjoint final : public linalg::Border {
 public:
  WellAdjoint(const Cells& cells, WellOperator& wells);

  /// These two add to `cell_bars` by whatever the sandfaces carry, so each can be repeated for other seeds.
  /// `multipliers` and `cell_bars` may be empty.
  void pull_back_solution(const WellOutputs& outputs, View<const double> multipliers, View<double> cell_bars);
  /// Of the `inputs`, it takes the bars of the heads and of the top densities.
  void pull_back_heads(const WellInputs& inputs, View<double> cell_bars);

  /// What the last of those has given. The outputs are those of the solution that the heads came from.
  WellInputs inputs() const;
  WellOutputs outputs() const;
  /// For each of this rank's slots, the bars of its cell.
  std::vector<double> by_cell() const { return by_cell_.download(); }
  /// `by_cell` may be empty, for zeros.
  void add_to_cells(const std::vector<double>& by_cell, View<double> bars, double sign);

  /// From the bars of the wells' limits, what they add to `by_cell` where those limits follow the wells'
  /// rates.
  using Reaction = std::function<std::vector<double>(const std::vector<double>& limit_bars)>;
  /// It may be empty.
  void set_feedback(Reaction feedback) { feedback_ = std::move(feedback); }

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
  device::Buffer<double> limit_bars_;
  Reaction feedback_;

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
