#pragma once

#include "reservoir/wells/lift_tables.hpp"
#include "reservoir/wells/separators.hpp"
#include "reservoir/wells/voidage.hpp"

namespace fluvia::reservoir {

/// All that a well's reported rates and pressures follow from.
struct WellGauge {
  const Well* well = nullptr;  ///< Null while it is shut.
  int pvt_region = 0;
  int lift_table = -1;
  WellReport report{};
  double artificial_lift = 0;
};

struct WellReading {
  Rates surface{};
  Rates reservoir{};
  std::array<double, max_modules> module_rates{};  ///< The mass of each module's component.
  double tubing_head_pressure = 0;
};

/// Turns the solution of a well into what is reported of it.
struct WellMeter {
  const Cells& cells;
  const LiftTables& lift;
  const Separators& separators;
  double gravity;

  WellReading read(const WellGauge& gauge, const Voidage& voidage) const;
};

/// The limit on a well's reservoir rate. Under history, a producer's is the voidage that was observed.
double voidage_limit(const Well& well, int pvt_region, const Voidage& voidage);

}  // namespace fluvia::reservoir
