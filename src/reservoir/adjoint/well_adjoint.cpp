#include "reservoir/adjoint/well_adjoint.hpp"

namespace fluvia::reservoir {

WellAdjoint::WellAdjoint(const Cells& cells, WellOperator& wells) : cells_(cells), system_(wells.system()) {
  device::Device& device = cells.device();
  const std::size_t count = wells.layout().well_count();
  const std::size_t slots = wells.layout().slot_count();
  well_outputs_ = device::Buffer<WellOutputBars>::zeros(device, count);
  connection_outputs_ = device::Buffer<ConnectionOutputBars>::zeros(device, slots);
  well_inputs_ = device::Buffer<WellInputBars>::zeros(device, count);
  connection_inputs_ = device::Buffer<ConnectionInputBars>::zeros(device, slots);
  by_cell_ = {device, slots * cells.features().components()};
}

void WellAdjoint::add_output_bars(const std::vector<WellOutputBars>& wells,
                                  const std::vector<ConnectionOutputBars>& connections) {
  std::vector<WellOutputBars> of_wells = well_outputs_.download();
  for (std::size_t w = 0; w < wells.size(); ++w) {
    const WellOutputBars& old = of_wells[w];
    of_wells[w] = {old.pressure + wells[w].pressure, old.top_density + wells[w].top_density,
                   old.rate + wells[w].rate};
  }
  well_outputs_.upload(of_wells);
  if (connections.empty()) return;
  std::vector<ConnectionOutputBars> of_slots = connection_outputs_.download();
  for (std::size_t k = 0; k < connections.size(); ++k)
    of_slots[k] = {of_slots[k].pressure + connections[k].pressure, of_slots[k].rate + connections[k].rate};
  connection_outputs_.upload(of_slots);
}

void WellAdjoint::pull_back_solution(View<const double> multipliers, View<double> cell_bars) {
  pull_back_wells_(group_count(), {cells_.view(), system_.view(), system_.lift(), view(), multipliers});
  add_to_cells(cell_bars, 1);
}

void WellAdjoint::pull_back_heads(View<double> cell_bars) {
  connection_outputs_.zero();  // A slot that is shut now may have been open in the last solution.
  pull_back_heads_(group_count(), {system_.head_computation(), view()});
  add_to_cells(cell_bars, 1);
}

void WellAdjoint::add_to_cells(View<double> bars, double sign) {
  add_to_cells_(system_.perforated().cells.size, {system_.view(), system_.perforated(), by_cell_, bars,
                                                  cells_.count(), cells_.features().components(), sign});
}

void WellAdjoint::subtract_product(View<const float> x, View<double> y) {
  respond_(group_count(), {system_.view(), view(), x, cells_.count()});
  add_to_cells(y, -1);
}

void WellAdjoint::add_pressure_product(View<const float> x, View<float> residual) {
  respond_(group_count(), {system_.view(), view(), x, cells_.count()});
  add_to_pressures_(system_.perforated().cells.size,
                    {system_.view(), system_.perforated(), by_cell_, residual, cells_.count(), 1, 1});
}

}  // namespace fluvia::reservoir
