#pragma once

#include "kernel/table.hpp"

namespace fluvia::reservoir {

/// The constants of a module on the device. What they mean is its own affair.
struct ModuleView {
  Array<Tables<double>, 2> tables;
  View<const double> of_regions;
  View<const double> of_cells;  ///< In planes.
  View<const double> of_flow;   ///< Faces and connections see these too.
  double amount_scale;          ///< The amount that a mass of its component counts as.
};

}  // namespace fluvia::reservoir
