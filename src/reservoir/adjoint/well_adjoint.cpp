#include "reservoir/adjoint/well_adjoint.hpp"

namespace fluvia::reservoir {

void WellOutputs::add(const WellOutputs& more) {
  wells.resize(std::max(wells.size(), more.wells.size()));
  for (std::size_t w = 0; w < more.wells.size(); ++w) {
    wells[w].pressure += more.wells[w].pressure;
    wells[w].top_density += more.wells[w].top_density;
    wells[w].rate = wells[w].rate + more.wells[w].rate;
  }
  connections.resize(std::max(connections.size(), more.connections.size()));
  for (std::size_t k = 0; k < more.connections.size(); ++k) {
    connections[k].pressure += more.connections[k].pressure;
    connections[k].rate = connections[k].rate + more.connections[k].rate;
  }
}

std::vector<double> WellInputs::limits() const {
  std::vector<double> bars;
  for (const WellInputBars& well : wells) bars.push_back(well.limit);
  return bars;
}

WellAdjoint::WellAdjoint(const Cells& cells, WellOperator& wells) : cells_(cells), system_(wells.system()) {
  device::Device& device = cells.device();
  const std::size_t count = wells.layout().well_count();
  const std::size_t slots = system_.share().layout().slot_count();
  well_outputs_ = {device, count};
  connection_outputs_ = {device, slots};
  well_inputs_ = {device, count};
  connection_inputs_ = {device, slots};
  by_cell_ = device::Buffer<double>::zeros(device, slots * cells.features().components());
  limit_bars_ = {device, count};
}

void WellAdjoint::pull_back_solution(const WellOutputs& outputs, View<const double> multipliers,
                                     View<double> cell_bars) {
  well_outputs_.zero();
  connection_outputs_.zero();
  connection_inputs_.zero();
  if (!outputs.wells.empty()) well_outputs_.upload(outputs.wells);
  if (!outputs.connections.empty())
    connection_outputs_.upload(system_.share().for_own_slots(outputs.connections));
  pull_back_wells_(group_count(), {cells_.view(), system_.view(), system_.lift(), view(), multipliers});
  if (cell_bars.size > 0) add_to_cells(cell_bars, 1);
}

void WellAdjoint::pull_back_heads(const WellInputs& inputs, View<double> cell_bars) {
  connection_outputs_.zero();
  well_inputs_.upload(inputs.wells);
  connection_inputs_.upload(system_.share().for_own_slots(inputs.connections));
  pull_back_heads_(group_count(), {system_.head_computation(), view()});
  add_to_cells(cell_bars, 1);
}

WellInputs WellAdjoint::inputs() const {
  WellInputs inputs{well_inputs_.download(), system_.share().for_all_slots(connection_inputs_.download())};
  system_.share().complete(inputs.wells);
  return inputs;
}

WellOutputs WellAdjoint::outputs() const {
  WellOutputs outputs{well_outputs_.download(),
                      system_.share().for_all_slots(connection_outputs_.download())};
  system_.share().complete(outputs.wells);
  return outputs;
}

void WellAdjoint::add_to_cells(const std::vector<double>& by_cell, View<double> bars, double sign) {
  if (by_cell.empty()) return;
  by_cell_.upload(by_cell);
  add_to_cells(bars, sign);
}

void WellAdjoint::add_to_cells(View<double> bars, double sign) {
  add_to_cells_(system_.perforated().cells.size, {system_.view(), system_.perforated(), by_cell_, bars,
                                                  cells_.count(), cells_.features().components(), sign});
}

void WellAdjoint::subtract_product(View<const float> x, View<double> y) {
  respond_(group_count(), {system_.view(), view(), x, cells_.count(), limit_bars_});
  add_to_cells(y, -1);
  if (!feedback_) return;
  std::vector<double> limit_bars = limit_bars_.download();
  system_.share().complete(limit_bars);
  add_to_cells(feedback_(limit_bars), y, -1);
}

void WellAdjoint::add_pressure_product(View<const float> x, View<float> residual) {
  respond_(group_count(), {system_.view(), view(), x, cells_.count(), limit_bars_});
  add_to_pressures_(system_.perforated().cells.size,
                    {system_.view(), system_.perforated(), by_cell_, residual, cells_.count(), 1, 1});
}

}  // namespace fluvia::reservoir
