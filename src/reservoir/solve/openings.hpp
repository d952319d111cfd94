#pragma once

#include <vector>

#include "reservoir/kernels/openings.hpp"
#include "reservoir/state/balance.hpp"
#include "reservoir/state/cells.hpp"

namespace fluvia::reservoir {

/// The sources of SOURCE and the boundaries of BCPROP.
class Openings {
 public:
  static bool are_in(const Case& model);

  /// The cells must be in their initial state.
  Openings(const Case& model, const Cells& cells);

  void begin_step(const std::shared_ptr<const FieldState>& field);
  void add_flows(const FlowView& flow, const SystemView& system);
  void end_step(double step, Balance& balance) const;

 private:
  /// A source of one component, or a boundary face with its cell's initial state.
  struct Site {
    int cell;
    Phase phase = water;
    const BoundaryFace* face = nullptr;
    int pvt_region = 0;
    double depth = 0;
    double temperature = 0;
    double first_unknown = 0;
    PerPhase<double> pressure{};
    PerPhase<double> relative_permeability{};
    PerPhase<double> ratio{};
  };

  void sample_boundary_cells();
  Opening opening_at(const Site& site, const FieldState& field) const;
  Opening source(const Site& site, const MassSource& given) const;
  Opening boundary(const Site& site, const BoundaryCondition& given) const;

  const Case& model_;
  const Cells& cells_;
  std::shared_ptr<const FieldState> field_;  ///< That of `openings_`.
  std::vector<Site> sites_;
  device::Buffer<int> touched_;
  device::Buffer<int> first_opening_;
  device::Buffer<Opening> openings_;
  device::Buffer<double> gains_;

  device::Module module_{cells_.device(), "openings",
                         PropertyGraph::headers({"reservoir/kernels/openings.hpp"}), cells_.graph().spec()};
  device::Kernel<AddOpenings> add_{module_};
};

}  // namespace fluvia::reservoir
