#pragma once

#include <vector>

#include "reservoir/kernels/aquifers.hpp"
#include "reservoir/state/balance.hpp"
#include "reservoir/state/cells.hpp"
#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// The analytic aquifers of Carter and Tracy (1960) and of Fetkovich (1971).
class Aquifers {
 public:
  /// The cells must be in their initial state.
  Aquifers(const Case& model, const Cells& cells, run::StateSet& state);

  void begin_step(double time, double step);
  void add_influx(const FlowView& flow, const SystemView& system);
  void end_step(double step, Balance& balance);

  std::vector<AquiferResult> results() const;

 private:
  struct Water {
    double pressure;  ///< At the datum, at the start.
    double gradient;
    double viscosity;
  };

  Water initial_water(const AnalyticAquifer& aquifer) const;
  /// As `AddAquifers` takes them, for the contacts' cells in these places of the device.
  std::vector<double> water_contents(const std::vector<int>& places) const;

  const Case& model_;
  const Cells& cells_;
  std::vector<Water> waters_;
  std::vector<AquiferDrive> host_drives_;
  std::vector<AquiferContact> host_contacts_;
  std::vector<double> host_influx_;
  std::vector<double> rates_;
  std::vector<double> totals_;
  device::Buffer<int> touched_cells_;
  device::Buffer<int> first_contact_;
  device::Buffer<AquiferContact> contacts_;
  device::Buffer<AquiferDrive> drives_;
  device::Buffer<double> contents_;
  device::Buffer<double> influx_;

  device::Module module_{cells_.device(), "aquifers",
                         cells_.graph().headers({"reservoir/kernels/aquifers.hpp"}), cells_.graph().spec()};
  device::Kernel<AddAquifers> add_{module_};
};

}  // namespace fluvia::reservoir
