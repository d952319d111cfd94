#pragma once

#include "flood/kernels/points.hpp"
#include "flood/scheme/layout.hpp"

namespace fluvia::flood {

/// Brings the values of a few cells to the host.
class Probe {
 public:
  Probe(const std::vector<int>& cells, const Layout& layout, const Reals& reals,
        const device::Kernel<PickCells>& pick)
      : pick_(pick), picked_(reals.zeros(cells.size())) {
    std::vector<int> places;
    for (const int cell : cells) places.push_back(layout.place(cell));
    places_ = {reals.device, places};
  }

  std::vector<double> operator()(const RealView& values) const {
    pick_(places_.size(), {places_, values, picked_});
    return picked_.download();
  }

 private:
  device::Kernel<PickCells> pick_;
  device::Buffer<int> places_;
  device::RealBuffer picked_;
};

}  // namespace fluvia::flood
