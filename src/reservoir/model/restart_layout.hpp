#pragma once

#include <array>

#include "reservoir/model/field_state.hpp"

// Where a restart file of ECLIPSE keeps each number, from 0, as OPM Flow's manual and headers describe it.

namespace fluvia::reservoir::restart {

/// INTEHEAD. The lengths are those of one well's, connection's or group's entries in each array.
enum Head : int {
  unit_system = 2,
  dimensions = 8,
  active_cells = 11,
  phases = 14,
  wells = 16,
  most_connections = 17,
  groups = 18,
  most_children = 19,
  group_places = 20,
  iwel_length = 24,
  swel_length,
  xwel_length,
  zwel_length,
  icon_length = 32,
  scon_length,
  igrp_length = 36,
  sgrp_length,
  xgrp_length,
  zgrp_length,
  day = 64,
  month,
  year,
  report_step = 68,
  program = 94,
  most_wells = 163,
  hour = 206,
  minute,
  microseconds = 410,
};

namespace iwel {
enum : int {
  head = 0,  // I, J and K.
  connections = 4,
  group,
  kind,
  control,
  status = 10,
  vfp_table,
  workover = 14,
  preferred_phase,
  crossflow = 22,
  available_to_group = 24,
  history_control = 49,
  segmented_well = 70,  // Its number among those that have arrays of segments, which Fluvia does not write.
  own_segments,
};
enum Status : int { shut = -1000, stopped = 0, open = 1 };
inline constexpr int producer = 1;
/// By `Phase`.
inline constexpr std::array injector_kinds{3, 2, 4};
inline constexpr std::array preferred_phases{2, 1, 3};
/// By `Control`.
inline constexpr std::array<int, control_count> control_codes{2, 1, 3, 4, 5, 7, 6, -1};
}  // namespace iwel

namespace swel {
enum : int { depth = 9, artificial_lift, efficiency = 24, observed_gas = 54, observed_pressure };
/// By `Control`, up to the tubing-head pressure.
inline constexpr std::array limits{1, 0, 2, 3, 4, 6, 5};

struct Economic {
  int place;
  double EconomicLimits::*limit;
  double (*unit)(const units::System&);
};
inline constexpr std::array<Economic, 6> economic_limits{{
    {12, &EconomicLimits::min_oil_rate, [](const units::System& unit) { return unit.liquid_rate(); }},
    {13, &EconomicLimits::min_gas_rate, [](const units::System& unit) { return unit.gas_rate(); }},
    {14, &EconomicLimits::max_water_cut, [](const units::System&) { return 1.0; }},
    {15, &EconomicLimits::max_gas_oil_ratio, [](const units::System& unit) { return unit.gas_oil_ratio(); }},
    {18, &EconomicLimits::max_water_gas_ratio,
     [](const units::System& unit) { return unit.oil_gas_ratio(); }},
    {82, &EconomicLimits::min_liquid_rate, [](const units::System& unit) { return unit.liquid_rate(); }},
}};
}  // namespace swel

namespace xwel {
enum : int { liquid_rate = 3, voidage_rate, tubing_head_pressure, bottom_hole_pressure };
/// By `Phase`. Injection is negative.
inline constexpr std::array rates{1, 0, 2};
}  // namespace xwel

namespace icon {
enum : int { number = 0, position, open = 5, saturation_table, completion = 12, direction };
}
namespace scon {
enum : int { factor = 0, depth, diameter };
}

/// These follow the places for a group's children.
namespace igrp {
enum : int { children = 0, has_subgroups = 26, parent = 28 };
}
namespace sgrp {
enum : int { efficiency = 92 };
/// By `Control`, up to the reservoir rate.
inline constexpr std::array production_limits{7, 6, 8, 9, 35};
/// By `Phase`: the first of the four `injection_targets`.
inline constexpr std::array injection_limits{15, 10, 20};
}  // namespace sgrp

/// The places of the members of `PastTotals`; -1 where the file has none.
struct TotalPlaces {
  std::array<int, phase_count + 1> produced;
  std::array<int, phase_count + 1> injected;
  PerPhase<int> observed_produced;
  PerPhase<int> observed_injected;
};
inline constexpr TotalPlaces xwel_totals{{19, 18, 20, 21}, {23, 22, 24, 25}, {76, 75, 77}, {81, -1, 82}};
inline constexpr TotalPlaces xgrp_totals{{11, 10, 12, 13}, {15, 14, 16, 17}, {139, 135, 143}, {140, -1, 144}};

/// Calls `visit(total, place, unit)` for each that the file has.
template <class Totals, class Visit>
void for_each_total(Totals& totals, const TotalPlaces& places, const units::System& unit,
                    const Visit& visit) {
  const std::array units{unit.liquid_volume, unit.liquid_volume, unit.gas_volume, unit.reservoir_volume};
  const auto each = [&](auto& values, const auto& at) {
    for (std::size_t k = 0; k < at.size(); ++k) {
      if (at[k] >= 0) visit(values[k], at[k], units[k]);
    }
  };
  each(totals.produced, places.produced);
  each(totals.injected, places.injected);
  each(totals.observed_produced, places.observed_produced);
  each(totals.observed_injected, places.observed_injected);
}

}  // namespace fluvia::reservoir::restart
