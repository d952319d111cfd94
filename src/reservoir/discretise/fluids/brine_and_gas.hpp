#pragma once

#include <array>
#include <vector>

#include "reservoir/discretise/fluids/helmholtz.hpp"
#include "reservoir/model/processes.hpp"
#include "reservoir/physics/storage_tables.hpp"

namespace fluvia::reservoir {

/// Brine and the gas that it stores, from the reference equations of the pure fluids.
class BrineAndGas {
 public:
  using Row = std::array<double, StorageTables::column_count>;

  explicit BrineAndGas(const Storage& storage);

  double surface_brine_density() const { return surface_[StorageTables::brine_density]; }
  double surface_gas_density() const { return surface_[StorageTables::gas_density]; }
  /// One row for each pressure.
  std::vector<Row> along(double temperature, const std::vector<double>& pressures) const;

 private:
  const Storage& storage_;
  const HelmholtzFluid& gas_;
  double salt_;  ///< The mass fraction.
  Row surface_;
};

}  // namespace fluvia::reservoir
