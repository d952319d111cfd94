#pragma once

#include <vector>

#include "reservoir/kernels/multipoint.hpp"
#include "reservoir/state/cells.hpp"

namespace fluvia::reservoir {

class FacePlaces;

/// The `FluxTerm`s of the domain's faces, on the device.
class MultipointFaces {
 public:
  /// The weight of the fluid between the terms' cells is added to `half_heads`, which has a value for each
  /// place.
  MultipointFaces(const Case& model, const Cells& cells, const FacePlaces& place_of,
                  std::vector<float>& half_heads);

  View<const double> corrections() const { return corrections_; }
  /// Call these before and after `AddFluxes`.
  void correct_drops(const FlowView& flow);
  void add_slopes(const FlowView& flow, const FacesView& faces, const SystemView& system);

 private:
  const Cells& cells_;
  ArrayStore constants_{&cells_.device()};
  MultipointView stencils_{};
  device::Buffer<double> corrections_;
  device::Module module_{cells_.device(), "multipoint",
                         cells_.graph().headers({"reservoir/kernels/multipoint.hpp"}), cells_.graph().spec()};
  device::Kernel<CorrectDrops> correct_drops_{module_};
  device::Kernel<AddCorrectionSlopes> add_slopes_{module_};
};

}  // namespace fluvia::reservoir
