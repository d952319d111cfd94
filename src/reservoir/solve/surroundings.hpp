#pragma once

#include <vector>

#include "reservoir/kernels/surroundings.hpp"
#include "reservoir/state/balance.hpp"
#include "reservoir/state/cells.hpp"

namespace fluvia::reservoir {

/// The exchange of heat with the rock above and below the grid.
class Surroundings {
 public:
  Surroundings(const Case& model, const Cells& cells, run::StateSet& state);

  void begin_step(double time, double step);
  void add_heat(const FlowView& flow, const SystemView& system) { launch(flow, system, false); }
  void end_step(const FlowView& flow, const SystemView& system, Balance& balance);

 private:
  void launch(const FlowView& flow, const SystemView& system, bool ends_step);

  const Case& model_;
  const Cells& cells_;
  std::vector<int> first_contact_{0};  ///< Of each rock.
  double time_ = 0;
  double step_ = 0;
  device::Buffer<RockContact> contacts_;
  device::Buffer<double> losses_;
  device::Buffer<double> profiles_;  ///< Two planes for each rock.
  device::Module module_{cells_.device(), "surroundings",
                         cells_.graph().headers({"reservoir/kernels/surroundings.hpp"}),
                         cells_.graph().spec()};
  device::Kernel<LoseHeat> lose_heat_{module_};
};

}  // namespace fluvia::reservoir
