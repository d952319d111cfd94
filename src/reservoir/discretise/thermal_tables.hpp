#pragma once

#include "reservoir/discretise/array_store.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/physics/pvt.hpp"

namespace fluvia::reservoir {

/// Each curve's integral from 0 K, below whose first row it is constant.
Tables<double> integrate_specific_heats(const std::vector<Curve>& curves, ArrayStore& store,
                                        const std::vector<double>& at_zero = {});

/// Fills the tables of energy and viscosity. `isothermal` are the same fluids on the host, without
/// temperature.
void add_thermal_tables(const Thermal& thermal, const Features& features, const FluidTables& isothermal,
                        ArrayStore& store, FluidTables& tables);

/// Over all the temperatures that a case can reach.
StorageTables tabulate_storage(const Case& model, ArrayStore& store);

}  // namespace fluvia::reservoir
