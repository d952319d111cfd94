#include "reservoir/state/region_sums.hpp"

#include <algorithm>
#include <utility>

namespace fluvia::reservoir {

double Sums::pore_volume() const {
  return (*this)[phase_volume_sums + int{water}] + (*this)[phase_volume_sums + int{oil}] +
         (*this)[phase_volume_sums + int{gas}];
}

double Sums::hydrocarbon_mean(RegionSum sum, double otherwise) const {
  const double volume = (*this)[hydrocarbon_volume_sum];
  return volume > 1e-10 * pore_volume() ? (*this)[sum] / volume : otherwise;
}

RegionResult Sums::result() const {
  RegionResult result;
  result.pore_volume = pore_volume();
  result.pore_volume_pressure = result.pore_volume > 0 ? (*this)[pressure_sum] / result.pore_volume : 0;
  result.pressure = hydrocarbon_mean(hydrocarbon_pressure_sum, result.pore_volume_pressure);
  for (int phase = 0; phase < phase_count; ++phase) {
    result.phase_volume[phase] = (*this)[phase_volume_sums + phase];
    result.free[phase] = (*this)[free_component_sums + phase];
  }
  result.immobile_gas = (*this)[immobile_gas_sum];
  result.residual_gas = (*this)[residual_gas_sum];
  result.dissolved_gas = (*this)[dissolved_gas_sum];
  result.vaporised_oil = (*this)[vaporised_oil_sum];
  return result;
}

std::vector<int> summed_regions(const Case& model) {
  std::vector<int> regions = model.regions.fluid_in_place;
  std::ranges::replace(regions, -1, std::ranges::max(regions) + 1);
  return regions;
}

RegionSums::RegionSums(const Case& model, const Cells& cells) : cells_(cells) {
  const std::vector<int> regions = summed_regions(model);
  region_count_ = std::ranges::max(regions) + 1;
  const linalg::Ordering& ordering = cells.ordering();
  std::vector<std::vector<int>> members(region_count_);
  for (int cell = 0; cell < cells.domain().own_count(); ++cell)
    members[regions[ordering.original[cell]]].push_back(cell);
  for (const NumericalAquifer& aquifer : model.numerical_aquifers) {
    members.emplace_back();
    for (const int cell : aquifer.cells) {
      if (cells.domain().owns(cell)) members.back().push_back(ordering.renumbered[cell]);
    }
  }
  for (const auto& [name, numbers] : model.regions.other_sets) {
    const std::size_t first = members.size();
    members.resize(first + std::ranges::max(numbers) + 1);
    other_sets_[name] = {first, members.size() - first};
    for (int cell = 0; cell < cells.domain().own_count(); ++cell) {
      if (const int number = numbers[ordering.original[cell]]; number >= 0)
        members[first + number].push_back(cell);
    }
  }
  std::vector<int> listed;
  std::vector<int> batch_starts;
  std::vector<int> first_batch = {0};
  for (const std::vector<int>& region : members) {
    for (std::size_t k = 0; k < region.size(); k += SumBatches::batch)
      batch_starts.push_back(static_cast<int>(listed.size() + k));
    listed.insert(listed.end(), region.begin(), region.end());
    first_batch.push_back(static_cast<int>(batch_starts.size()));
  }
  device::Device& device = cells.device();
  batch_sums_ = {device, batch_starts.size() * region_sum_count};
  batch_starts.push_back(static_cast<int>(listed.size()));
  listed_ = {device, listed};
  batch_starts_ = {device, batch_starts};
  first_batch_ = {device, first_batch};
  sums_ = {device, members.size() * region_sum_count};
  host_sums_.resize(members.size());
}

void RegionSums::update() {
  sum_batches_(batch_starts_.size() - 1, {cells_.view(), listed_, batch_starts_, batch_sums_});
  sum_regions_(sums_.size(), {batch_sums_, first_batch_, sums_});
  const std::span<double> all(host_sums_.front().data(), sums_.size());
  sums_.download(all);
  cells_.ranks().sum(all);
}

RegionResult RegionSums::describe(const Sums& sums) const {
  RegionResult result = sums.result();
  result.gas_density = cells_.fluid(0).surface_density(gas);
  const Features& features = cells_.features();
  // Water in gas has no vector of its own.
  if (features.solvent() == water) result.free[water] += std::exchange(result.vaporised_oil, 0);
  if (features.hydrocarbons == 0) return result;
  const auto first = sums.begin() + amount_sums + features.has(water);
  const Hydrocarbons::Moles amounts(first, first + features.hydrocarbons);
  const Hydrocarbons::Yields yields = cells_.hydrocarbons()->separate(amounts);
  result.free[oil] = result.free[gas] = result.immobile_gas = result.residual_gas = 0;
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    result.free[oil] += yields.oil[i] * amounts[i] / cells_.view().amount_scale[oil];
    result.free[gas] += yields.gas[i] * amounts[i] / cells_.view().amount_scale[oil];
  }
  return result;
}

std::map<std::string, std::span<const Sums>> RegionSums::other_sets() const {
  std::map<std::string, std::span<const Sums>> sets;
  for (const auto& [name, range] : other_sets_)
    sets[name] = std::span(host_sums_).subspan(range.first, range.second);
  return sets;
}

Sums RegionSums::field() const {
  Sums total{};
  for (int number = 0; number < region_count_; ++number) {
    for (int sum = 0; sum < region_sum_count; ++sum) total[sum] += host_sums_[number][sum];
  }
  return total;
}

}  // namespace fluvia::reservoir
