#pragma once

#include "ode/input/driver.hpp"

namespace fluvia::ode {

/// What the pieces of a table of doses hold in place of a polynomial's coefficients.
struct DoseColumn {
  enum : int {
    boluses = PieceColumn::coefficients,  ///< How many times have had one so far.
    amount,                               ///< Of the last of those.
    infusion_rate,
  };
};

/// Reads one entry of `[doses]`, for runs that begin at `start`.
Driver read_doses(const formats::TomlValue& entry, double start, DriverClock& clock, DriverSources sources);

}  // namespace fluvia::ode
