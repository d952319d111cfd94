#pragma once

#include <array>
#include <vector>

#include "reservoir/discretise/fluids/helmholtz.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/physics/storage_tables.hpp"

namespace fluvia::reservoir {

/// Brine and the gas that it stores, from the reference equations of the pure fluids.
class BrineAndGas {
 public:
  using Row = std::array<double, StorageTables::column_count>;

  BrineAndGas(bool stores_hydrogen, double molality);
  explicit BrineAndGas(const Case& model)
      : BrineAndGas(model.storage && model.storage->hydrogen, model.molality) {}

  /// The share of the brine's mass.
  double salt() const { return salt_; }

  double surface_brine_density() const { return surface_[StorageTables::brine_density]; }
  double surface_gas_density() const { return surface_[StorageTables::gas_density]; }
  /// One row for each pressure.
  std::vector<Row> along(double temperature, const std::vector<double>& pressures) const;

 private:
  bool hydrogen_;
  double molality_;
  const HelmholtzFluid& gas_;
  double salt_;  ///< The mass fraction.
  Row surface_;
};

/// Gives the case's PVT regions the surface densities of its built-in brine and any stored gas.
void take_built_in_densities(Case& model);

}  // namespace fluvia::reservoir
