#pragma once

#include "flood/input/case.hpp"
#include "flood/input/maps.hpp"
#include "formats/toml_case.hpp"

// The readers of a case file's sections. Those of the forcing need the terrain, the end and the solutes.

namespace fluvia::flood {

using formats::TomlValue;

class LandCover;

constexpr double mm_per_hour = 1e-3 / 3600;
constexpr std::string_view series_metres = "m";
constexpr std::string_view series_discharge = "m3/s";

/// What a series measures. Its numbers are in `unit` unless its table names another.
struct SeriesRules {
  std::string_view unit;  ///< Empty for a concentration, which may have any.
  bool signed_values = false;
};

/// A number, or a table of times and values. `owner` is the table that may say how to interpolate.
TimeSeries read_series(const TomlValue& value, const TomlValue& owner, const SeriesRules& rules, Case& model);
std::vector<TimeSeries> read_concentrations(const TomlValue& owner, Case& model);

/// The one key of `keys` that a table has.
TomlValue one_of(const TomlValue& table, const std::vector<std::string>& keys, const std::string& what);

/// A number, a file or an array, by cell of the ground.
Field read_field(const TomlValue& value, const FieldRules& rules, Case& model);

void read_boundaries(const TomlValue& section, Case& model);
void read_inflow(const TomlValue& section, Case& model);
void read_rain(const TomlValue& section, Case& model);
/// `cover` is null if the case has none.
void read_infiltration(const TomlValue& section, const LandCover* cover, Case& model);

/// The first two need the levees.
void read_culverts(const TomlValue& section, Case& model);
void read_pump(const TomlValue& section, Case& model);
void read_cross_sections(const TomlValue& section, Case& model);

/// The terrain as fine as it is given, and Manning's n if the section has it.
void read_terrain(const TomlValue& section, Case& model);
void check_manning(const TomlValue& given, Case& model);
/// Makes the cells as wide as the section asks, over sub-grid terrain.
void read_cell_size(const TomlValue& section, Case& model);

/// The rows of a table with the columns `x` and `y`, in the case's coordinates.
std::vector<Point> read_places(const formats::CsvTable& table, const Case& model);

/// These two change only what the section names.
void read_scheme(const TomlValue& section, Numerics& numerics);
void read_output(const TomlValue& section, OutputOptions& output);

}  // namespace fluvia::flood
