#pragma once

#include <span>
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

  struct Water {
    double pressure;  ///< At the datum, at the start.
    double gradient;
    double viscosity;
  };
  /// Over one time step, the influx is the conductance times the drop from a pressure that lies this far
  /// below the initial one.
  struct Supply {
    double conductance;
    double depletion;
  };
  /// The flow through one of this rank's contacts, in the last linearisation.
  struct Flow {
    AquiferContact contact;
    int place;                         ///< Of its cell, on the device.
    double rate;                       ///< Surface volumes.
    std::span<const double> contents;  ///< The amounts in a surface volume of the aquifer's water.
    std::span<const double> influx;    ///< The rate of each amount.
  };

  // For the adjoint.
  const Water& water_of(int aquifer) const { return waters_[aquifer]; }
  Water water_at(const AnalyticAquifer& aquifer, double pressure) const;
  /// `total` has entered up to `time`.
  static Supply supply(const AnalyticAquifer& aquifer, const Water& water, double total, double time,
                       double step);
  /// They hold until the next call.
  std::vector<Flow> flows();

 private:
  Water initial_water(const AnalyticAquifer& aquifer) const;
  /// As `AddAquifers` takes them.
  std::vector<double> water_contents() const;

  const Case& model_;
  const Cells& cells_;
  std::vector<Water> waters_;
  std::vector<AquiferDrive> host_drives_;
  std::vector<AquiferContact> host_contacts_;
  std::vector<int> places_;  ///< Of each contact's cell, on the device.
  std::vector<double> host_contents_;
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
