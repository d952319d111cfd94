#pragma once

#include "flood/kernels/subgrid_step.hpp"
#include "flood/scheme/layout.hpp"

namespace fluvia::flood {

/// Keeps the tables of sub-grid terrain on the device, and steps the water over them.
class SubgridStepper {
 public:
  SubgridStepper(const Case& model, const Layout& layout, const Reals& reals, device::Module& module);

  RealView openings() const { return openings_; }
  device::RealBuffer& velocities() { return velocities_; }
  void move_water(Seams& seams, const RasterCells& cells, const Step& step);

 private:
  void tabulate_cells(const Case& model, const Layout& layout, const Reals& reals);
  void tabulate_faces(const Case& model, const Layout& layout, const Reals& reals);

  device::Kernel<AccelerateFaces> accelerate_;
  device::Kernel<FillCells> fill_;
  device::RealBuffer velocities_, trials_, openings_;
  device::RealBuffer heights_, last_depths_, covers_, sills_, spans_, sections_;
};

}  // namespace fluvia::flood
