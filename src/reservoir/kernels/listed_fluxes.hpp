#pragma once

#include "reservoir/kernels/fluxes.hpp"

namespace fluvia::reservoir {

/// Keeps what leaves cells through some of their faces.
struct ListFluxes {
  using Launch = Lanes<double, Work::heavy>;
  FlowView flow;
  FacesView faces;
  linalg::Pattern pattern;
  View<const int> entries;  ///< For each place of the matrix, its entry in the list, or -1.
  View<double> fluxes;      ///< For each entry, the amount of each component.

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    pattern.for_each_slot(lane, [&](const auto& slot) {
      const auto entry = slot.load(entries);
      const auto is_listed = slot.present && convert<double>(entry) >= 0;
      if (!lane.any(is_listed)) return;
      const auto flux = FaceFlow<Spec, Lane>{flow, faces, lane, slot}.total();
      for (int c = 0; c < Spec::block_size; ++c)
        lane.scatter_if(is_listed, fluxes, entry * Spec::block_size + c, flux[c].value);
    });
  }
};

}  // namespace fluvia::reservoir
