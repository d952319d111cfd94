#include "flood/input/raster_units.hpp"

#include <fmt/core.h>

#include "formats/unit_names.hpp"

namespace fluvia::flood {

std::optional<double> height_unit(const std::string& name) { return formats::leading_unit_factor(name, "m"); }

double bare_height_unit(const formats::CoordinateSystem& of_file, const CaseFrame& frame) {
  const formats::CoordinateSystem& system = of_file.known() ? of_file : frame.coordinates;
  if (system.metres_per_height_unit) return *system.metres_per_height_unit;
  if (system.in_degrees || system.in_metres()) return 1;
  return system.metres_per_unit == frame.coordinates.metres_per_unit ? frame.height_unit
                                                                     : system.metres_per_unit;
}

double conversion_factor(const formats::Raster& raster, const FieldRules& rules, const Location& where) {
  if (rules.measure == FieldRules::anything || raster.unit.empty()) return 1;
  const auto refuse = [&](const char* wanted) {
    return InputError(
        where, fmt::format("the raster's unit, \"{}\", is no {}; correct it, as with gdal_edit.py -units",
                           raster.unit, wanted));
  };
  if (rules.measure == FieldRules::height) {
    const auto metres = height_unit(raster.unit);
    if (!metres) throw refuse("length such as m, cm or ft");
    return *metres / rules.unit;
  }
  if (const auto speed = formats::unit_factor(raster.unit, "m/s")) return *speed / rules.unit;
  if (rules.measure == FieldRules::speed) throw refuse("speed such as m/s or ft/s");
  // A tonne of water on a square metre is a metre deep.
  if (const auto rate = formats::unit_factor(raster.unit, "tonne m-2 s-1")) return *rate / rules.unit;
  for (const char* metre : {"m", "tonne m-2"}) {
    const auto depth = formats::unit_factor(raster.unit, metre);
    if (depth && rules.period > 0) return *depth / rules.period / rules.unit;
  }
  throw refuse("rate of rain such as mm/h or in/day");
}

}  // namespace fluvia::flood
