#pragma once

#include <vector>

#include "reservoir/kernels/listed_fluxes.hpp"
#include "reservoir/solve/equations.hpp"

namespace fluvia::reservoir {

/// What passes between the pairs of regions that SUMMARY names.
class RegionFlows {
 public:
  RegionFlows(const Case& model, const Cells& cells, Equations& equations, run::StateSet& state);

  /// Takes the fluxes of the last linearisation.
  void end_step(double step);
  std::vector<RegionFlow> results() const;

 private:
  const Cells& cells_;
  Equations& equations_;
  std::vector<int> pair_of_entry_;
  device::Buffer<int> entries_;
  device::Buffer<double> fluxes_;
  std::vector<double> rates_;  ///< By pair, direction and phase, as are the totals.
  std::vector<double> totals_;

  device::Module module_{cells_.device(), "region_flows",
                         cells_.graph().headers({"reservoir/kernels/listed_fluxes.hpp"}),
                         cells_.graph().spec()};
  device::Kernel<ListFluxes> list_{module_};
};

}  // namespace fluvia::reservoir
