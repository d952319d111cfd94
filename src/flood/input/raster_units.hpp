#pragma once

#include "flood/input/terrain.hpp"
#include "fluvia/error.hpp"

namespace fluvia::flood {

/// The metres in a unit of height, such as "ft" or "m above sea level".
std::optional<double> height_unit(const std::string& name);

/// The metres in a unit of the heights of a file that names none. They share the terrain's if they share its
/// coordinates in feet. Else they are metres.
double bare_height_unit(const formats::CoordinateSystem& of_file, const CaseFrame& frame);

/// What a raster's values must be multiplied by to be in the unit of `rules`. It is 1 if the raster names no
/// unit. Throws InputError if it names one that does not measure what `rules` asks for.
double conversion_factor(const formats::Raster& raster, const FieldRules& rules, const Location& where);

}  // namespace fluvia::flood
