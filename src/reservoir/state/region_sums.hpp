#pragma once

#include <array>
#include <vector>

#include "reservoir/state/cells.hpp"
#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// The `RegionSum`s of a set of cells.
struct Sums : std::array<double, region_sum_count> {
  double pore_volume() const;
  /// The mean by hydrocarbon pore volume of one of the hydrocarbon sums, or `otherwise` without any.
  double hydrocarbon_mean(RegionSum sum, double otherwise = 0) const;
  RegionResult result() const;
};

/// Each cell's region of FIPNUM. Cells that lie in none make up one more, which counts towards the field.
std::vector<int> summed_regions(const Case& model);

/// Sums over the regions of FIPNUM and its kin and over the numerical aquifers, on the device.
class RegionSums {
 public:
  RegionSums(const Case& model, const Cells& cells);

  /// Takes up the present state.
  void update();

  int region_count() const { return region_count_; }
  const Sums& region(int number) const { return host_sums_[number]; }
  const Sums& aquifer(int number) const { return host_sums_[region_count_ + number]; }
  /// The regions of each of `Regions::other_sets`.
  std::map<std::string, std::span<const Sums>> other_sets() const;
  Sums field() const;
  /// With the surface volumes that an equation of state gives.
  RegionResult describe(const Sums& sums) const;

 private:
  const Cells& cells_;
  int region_count_;
  std::map<std::string, std::pair<std::size_t, std::size_t>>
      other_sets_;  ///< The first sum of each, and their count.
  device::Buffer<int> listed_;
  device::Buffer<int> batch_starts_;
  device::Buffer<int> first_batch_;
  device::Buffer<double> batch_sums_;
  device::Buffer<double> sums_;
  std::vector<Sums> host_sums_;

  device::Module module_{cells_.device(), "regions", cells_.graph().headers({"reservoir/kernels/fields.hpp"}),
                         cells_.graph().spec()};
  device::Kernel<SumBatches> sum_batches_{module_};
  device::Kernel<SumRegions> sum_regions_{module_};
};

}  // namespace fluvia::reservoir
