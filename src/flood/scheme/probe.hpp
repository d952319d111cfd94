#pragma once

#include "flood/kernels/points.hpp"
#include "flood/scheme/layout.hpp"

namespace fluvia::flood {

/// Brings the values of a few cells to the host of every rank.
class Probe {
 public:
  Probe(const std::vector<int>& cells, const Layout& layout, const Reals& reals,
        const device::Kernel<PickCells>& pick)
      : Probe(places_of(cells, layout), layout.ranks(), reals, pick) {}

  /// `wanted` are places in this rank's arrays, with -1 for the values that other ranks have.
  Probe(const std::vector<int>& wanted, const comm::Communicator& ranks, const Reals& reals,
        const device::Kernel<PickCells>& pick)
      : ranks_(ranks), pick_(pick), count_(wanted.size()) {
    std::vector<int> places;
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const int place = wanted[k];
      if (place < 0) continue;
      places.push_back(place);
      own_.push_back(k);
    }
    places_ = {reals.device, places};
    picked_ = reals.zeros(places.size());
  }

  std::vector<double> operator()(const RealView& values) const {
    pick_(places_.size(), {places_, values, picked_});
    const std::vector<double> picked = picked_.download();
    std::vector<double> all(count_);
    for (std::size_t k = 0; k < own_.size(); ++k) all[own_[k]] = picked[k];
    ranks_.sum(all);
    return all;
  }

 private:
  static std::vector<int> places_of(std::vector<int> cells, const Layout& layout) {
    for (int& cell : cells) cell = layout.place(cell);
    return cells;
  }

  comm::Communicator ranks_;
  device::Kernel<PickCells> pick_;
  std::size_t count_;
  std::vector<std::size_t> own_;  ///< Which of the cells this rank has.
  device::Buffer<int> places_;
  device::RealBuffer picked_;
};

}  // namespace fluvia::flood
