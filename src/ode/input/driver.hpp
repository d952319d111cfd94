#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/series.hpp"
#include "formats/toml_case.hpp"
#include "ode/kernels/layout.hpp"

namespace fluvia::ode {

using Piece = std::array<double, PieceColumn::count>;

/// A time series as a row of polynomials. One that does not repeat keeps its end values outside its times.
struct Driver {
  std::string name;
  std::vector<Piece> pieces;
  double period = 0;
  double first_time = 0;
  double last_time = 0;
};

/// How the times of tables become the model's.
struct DriverClock {
  std::string unit;       ///< The model's unit of time; empty while it is unknown.
  bool is_named = false;  ///< Whether the case names it, and not a table.
  formats::CaseStart start;
};

/// Reads `unit` and `date` of `[time]`.
DriverClock read_clock(const formats::TomlValue& time);

/// The lists that a driver's file, and the notes on it, are added to.
struct DriverSources {
  std::vector<std::filesystem::path>& files;
  std::vector<std::string>& notes;
};

/// Reads one entry of `[drivers]`.
Driver read_driver(const formats::TomlValue& entry, DriverClock& clock, DriverSources sources);

}  // namespace fluvia::ode
