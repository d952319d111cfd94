#pragma once

#include <optional>
#include <span>
#include <vector>

#include "device/module.hpp"
#include "reservoir/discretise/array_store.hpp"
#include "reservoir/discretise/fluids/hydrocarbons.hpp"
#include "reservoir/discretise/initial_state.hpp"
#include "reservoir/kernels/fields.hpp"
#include "reservoir/kernels/flash.hpp"
#include "reservoir/kernels/newton.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/state/domain.hpp"
#include "reservoir/state/property_graph.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// The cells of a rank's domain on its device: their state, and all that their properties follow from.
class Cells {
 public:
  Cells(device::Device& device, const comm::Communicator& ranks, const Case& model,
        const PropertyGraph& graph, run::StateSet& state);

  device::Device& device() const { return device_; }
  const PropertyGraph& graph() const { return graph_; }
  const Features& features() const { return graph_.features(); }
  const Domain& domain() const { return domain_; }
  const comm::Communicator& ranks() const { return domain_.ranks(); }
  const linalg::Ordering& ordering() const { return domain_.ordering(); }
  /// Ghosts included.
  int count() const { return view_.count; }
  const CellsView& view() const { return view_; }
  /// That of the whole case, without what a few huge cells hold. Those stand for an aquifer or a boundary,
  /// and would hide the errors of all the others.
  double typical_pore_volume() const { return typical_pore_volume_; }
  device::Buffer<double>& unknowns() { return unknowns_; }
  /// The fluid of a PVT region, for use on the host.
  Fluid<int> fluid(int region, std::optional<double> temperature = {}) const {
    return {host_fluids_, features(), region, temperature.value_or(mean_temperature_)};
  }
  /// Null for black oil.
  const Hydrocarbons* hydrocarbons() const { return hydrocarbons_.get(); }

  /// Sets what the schedule allows in a step of this length. A length of 0 holds the cells as they are.
  void limit_transfer(const TransferRules& rules, double step);
  /// Subtracts the solution of Newton's linear system.
  void update(View<const double> solution, const UpdateLimits& limits);
  /// Starts a time step: moves the unknowns on by this share of their change over the last.
  void extrapolate(double share, const UpdateLimits& limits);
  /// Call whenever the unknowns have changed.
  void flash() {
    if (flash_) (*flash_)(count(), {view_, flash_history_});
  }
  /// Call at the start and after each step.
  void remember();
  /// Back to the memory of before the start.
  void forget();

  /// A property of the case's `cells`; all ranks call this together. Without cells, the root gets it for all.
  std::vector<double> sample(SampleProperty::Property property, int phase = 0,
                             std::span<const int> cells = {}) const;

  /// A property of the cells in these places of the device.
  std::vector<double> sample_places(SampleProperty::Property property, int phase,
                                    const std::vector<int>& places) const;

  /// Planes in the case's order, put in the device's.
  template <class T>
  std::vector<T> renumbered(const std::vector<T>& planes) const {
    std::vector<T> result;
    const std::size_t whole = ordering().renumbered.size();
    result.reserve(planes.size() / whole * ordering().original.size());
    for (std::size_t first = 0; first < planes.size(); first += whole) {
      for (const int cell : ordering().original) result.push_back(planes[first + cell]);
    }
    return result;
  }

 private:
  void place_constants(const Case& model, const InitialCells& initial);
  void place_processes(const Case& model);
  ModuleView place_module(const Module& module);
  void choose_scales(const Case& model, const InitialCells& initial);
  /// Lets the cells remember the greatest saturations from before a restart.
  void recall_peaks(const Case& model, const InitialCells& initial);
  void place_state(const Case& model, const InitialCells& initial, run::StateSet& state);

  device::Device& device_;
  const PropertyGraph& graph_;
  Domain domain_;
  ArrayStore host_;
  ArrayStore constants_;
  FluidTables host_fluids_;
  std::unique_ptr<Hydrocarbons> hydrocarbons_;
  double mean_temperature_ = 0;
  double typical_pore_volume_ = 0;
  std::vector<double> initial_ratios_;
  device::Buffer<double> unknowns_;
  device::Buffer<int> meanings_;
  device::Buffer<float> travelled_;
  device::Buffer<double> scans_;
  device::Buffer<double> ratios_;
  device::Buffer<double> peak_oil_;
  device::Buffer<double> compaction_;
  device::Buffer<double> regional_limits_;
  std::array<device::Buffer<double>, max_modules> module_memories_;
  device::Buffer<double> dispersion_;
  device::Buffer<double> flash_history_;
  device::Buffer<double> flashed_;
  CellsView view_{};

  device::Module module_{device_, "cells",
                         graph_.headers({"reservoir/kernels/newton.hpp", "reservoir/kernels/fields.hpp"}),
                         graph_.spec()};
  device::Kernel<UpdateUnknowns> update_{module_};
  device::Kernel<Remember> remember_{module_};
  device::Kernel<SampleProperty> sample_{module_};
  std::optional<device::Module> flash_module_;
  std::optional<device::Kernel<FlashCells>> flash_;
};

}  // namespace fluvia::reservoir
