#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/series.hpp"
#include "formats/toml_case.hpp"
#include "ode/input/sweep.hpp"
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
  /// If runs have series of their own, the place of the swept value that picks one.
  std::optional<int> selector;
  /// The first piece of each such series, by that value.
  std::map<double, int> variants;

  void add_variant(double key, const std::vector<Piece>& series) {
    if (selector) variants[key] = static_cast<int>(pieces.size());
    pieces.insert(pieces.end(), series.begin(), series.end());
  }
};

/// How the times of tables become the model's.
struct DriverClock {
  std::string unit;          ///< The model's unit of time; empty while it is unknown.
  bool is_named = false;     ///< Whether the case names it, and not a table.
  bool is_declared = false;  ///< Whether only the model's file does. Many are wrong, so it converts nothing.
  formats::CaseStart start;
};

/// Reads `unit` and `date` of `[time]`. `declared` is the unit that the model's file states, if any.
DriverClock read_clock(const formats::TomlValue& time, const std::string& declared);

/// Throws InputError at a mark for missing data among the `values` of a table's rows. A model's values may be
/// of any size, so such a mark must also lie far from the others.
void refuse_fill_marks(const formats::SeriesTable& table, const std::vector<double>& values);

/// A table's times in the model's unit. If the case names none, it is that of the first table that does.
std::vector<double> model_times(formats::SeriesTable& table, DriverClock& clock,
                                std::vector<std::string>& notes);

/// The runs that a driver serves, and the lists that its file, and the notes on it, are added to.
struct DriverSources {
  const Sweep& sweep;
  std::vector<std::filesystem::path>& files;
  std::vector<std::string>& notes;
};

/// Reads one entry of `[drivers]`.
Driver read_driver(const formats::TomlValue& entry, DriverClock& clock, DriverSources sources);

}  // namespace fluvia::ode
