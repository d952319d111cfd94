#pragma once

#include "flood/input/case.hpp"
#include "flood/input/maps.hpp"
#include "formats/toml_case.hpp"

// The readers of a case file's sections. Those of the forcing need the terrain, the end and the solutes.

namespace fluvia::flood {

using formats::TomlValue;

/// A number, a file or an array.
Field read_field(const TomlValue& value, const FieldRules& rules, Case& model);

void read_boundaries(const TomlValue& section, Case& model);
void read_inflow(const TomlValue& section, Case& model);
void read_rain(const TomlValue& section, Case& model);
void read_infiltration(const TomlValue& section, Case& model);

/// These two change only what the section names.
void read_scheme(const TomlValue& section, Numerics& numerics);
void read_output(const TomlValue& section, OutputOptions& output);

}  // namespace fluvia::flood
