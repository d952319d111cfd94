#include "reservoir/wells/well_meter.hpp"

#include <numeric>

namespace fluvia::reservoir {

WellReading WellMeter::read(const WellGauge& gauge, const Voidage& voidage) const {
  const Features& features = cells.features();
  const WellReport& report = gauge.report;
  WellReading reading{separators.separate(gauge.well->producer, report.rate)};
  reading.reservoir = voidage.volumes(gauge.pvt_region, reading.surface);
  if (features.hydrocarbons > 0 && reading.surface[oil] + reading.surface[gas] > 0) {
    const double* first = report.rate.data + features.has(water);
    const Hydrocarbons::Moles amounts(first, first + features.hydrocarbons);
    const Hydrocarbons::State state = cells.hydrocarbons()->in_reservoir(voidage.pressure(), amounts);
    const double moles =
        std::accumulate(amounts.begin(), amounts.end(), 0.0) / cells.view().amount_scale[oil];
    reading.reservoir[oil] = moles * (1 - state.vapour_fraction) * state.liquid_volume;
    reading.reservoir[gas] = moles * state.vapour_fraction * state.vapour_volume;
  }
  for (int slot = 0; slot < features.module_count; ++slot)
    reading.module_rates[slot] =
        report.rate[features.module_component(slot)] / cells.view().modules[slot].amount_scale;
  if (gauge.lift_table >= 0 && report.mode != no_flow) {
    const double below = gauge.well->reference_depth - lift.tables()[gauge.lift_table].datum_depth;
    reading.tubing_head_pressure =
        lift.head_pressure(gauge.lift_table, reading.surface, gauge.artificial_lift,
                           report.pressure - report.top_density * gravity * below);
  }
  return reading;
}

double voidage_limit(const Well& well, int pvt_region, const Voidage& voidage) {
  if (well.history && well.producer && well.control == reservoir_rate && !well.limits[reservoir_rate])
    return sum_of(voidage.volumes(pvt_region, well.observed_rates));
  return well.limits[reservoir_rate].value_or(unlimited);
}

}  // namespace fluvia::reservoir
