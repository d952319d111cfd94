#pragma once

#include "flood/input/maps.hpp"
#include "flood/kernels/points.hpp"
#include "flood/scheme/balance.hpp"
#include "flood/scheme/layout.hpp"

namespace fluvia::flood {

/// Rain and inflows.
class Sources {
 public:
  Sources(const Case& model, const Layout& layout, const Reals& reals, device::Module& module);

  /// Loads the rain map that holds at `time`, and returns when the next one starts.
  double load_rain_map(double time);
  /// The longest step from `from`, up to `to`, in which the new water alone keeps within `courant`.
  double longest_step(double from, double to, double courant) const;
  /// Pours the inflows of a step into `step.from`, sets its rain, and enters both in the balances.
  void add(double from, double to, const RealView& concentrations, Step& step, Balances& balances);

 private:
  struct Spot {
    double area = 0;
    double narrowness = 0;
  };

  const Case& model_;
  const Layout& layout_;
  device::Kernel<PourInflows> pour_;

  std::vector<Spot> spots_;  ///< One for each inflow.
  device::Buffer<int> cells_, first_inflow_, inflows_;
  device::RealBuffer rates_;
  std::vector<double> sent_rates_;

  Spot catchment_;  ///< Its area is weighted by the rain map.
  double heaviest_ = 1;
  int rain_map_ = -1;
  RasterSampler rain_sampler_;
  device::RealBuffer pattern_;
};

}  // namespace fluvia::flood
