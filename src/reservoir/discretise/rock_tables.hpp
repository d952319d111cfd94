#pragma once

#include "reservoir/discretise/array_store.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/physics/rock_curves.hpp"

namespace fluvia::reservoir {

SaturationTables pack_saturation_tables(const std::vector<SaturationRegion>& regions,
                                        const Features& features, ArrayStore& store);

/// The planes that `Features::end_point_planes` numbers, in the case's order of cells. `tables` are on the
/// host.
std::vector<double> end_point_planes(const Case& model, const Features& features,
                                     const SaturationTables& tables);

/// The multipliers of ROCKTAB, constant beyond their ends.
Tables<double> pack_compaction_tables(const std::vector<RockRegion>& regions, ArrayStore& store);

}  // namespace fluvia::reservoir
