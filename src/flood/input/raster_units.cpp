#include "flood/input/raster_units.hpp"

#include <fmt/core.h>

#include "formats/unit_names.hpp"

namespace fluvia::flood {

std::optional<double> height_unit(const std::string& name) {
  const auto unit = formats::parse_leading_unit(name);
  return unit && unit->measures(1, 0) ? std::optional(unit->size) : std::nullopt;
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
  const auto unit = formats::parse_unit(raster.unit);
  if (unit && unit->measures(1, -1)) return unit->size / rules.unit;
  if (rules.measure == FieldRules::speed) throw refuse("speed such as m/s or ft/s");
  if (unit && unit->measures(1, 0) && rules.period > 0) return unit->size / rules.period / rules.unit;
  throw refuse("rate of rain such as mm/h or in/day");
}

}  // namespace fluvia::flood
