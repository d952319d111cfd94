#include <cmath>

#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::reservoir {
namespace {

/// It lets a litre a day through at 100 bar, so that what lies behind it still has a pressure.
constexpr FlowDevice shut_device{.coefficient = 1e15};

bool is_shut(const NamedRecord& record) {
  return record.choice<bool>("status", {{"OPEN", false}, {"SHUT", true}}, false);
}

std::optional<double> positive_if_given(const NamedRecord& record, std::string_view name) {
  return record.has(name) ? std::optional(record.positive(name)) : std::nullopt;
}

Command fit(const NamedRecord& record, std::string_view last, const Fitting& fitting) {
  const FitDevice command{.wells = record.wells(),
                          .first_segment = record.integer("segment"),
                          .last_segment = record.integer(record.has(last) ? last : "segment"),
                          .fitting = fitting};
  if (command.first_segment < 2) record.fail("segment", "must be 2 or more; the top segment takes no device");
  if (command.last_segment < command.first_segment) record.fail(last, "lies before the first segment");
  return command;
}

Command read_valve(const NamedRecord& record, const ReadContext&) {
  const double opening = record.positive("flow_coefficient") * record.non_negative("opening_area");
  Fitting fitting{.device = shut_device,
                  .pipe_length = record.limit("pipe_length"),
                  .diameter = positive_if_given(record, "diameter"),
                  .roughness = record.limit("roughness"),
                  .area = positive_if_given(record, "area")};
  if (!is_shut(record) && opening > 0)
    fitting.device = {.coefficient = 0.5 / (opening * opening), .density_exponent = 1, .rate_exponent = 2};
  return fit(record, "segment", fitting);
}

/// The fluid with which the strength of an inflow control device was measured.
struct Calibration {
  double density;
  double viscosity;
};

Calibration read_calibration(const NamedRecord& record) {
  return {.density = positive_if_given(record, "density").value_or(1000.25),
          .viscosity = positive_if_given(record, "viscosity").value_or(0.45 * units::centipoise)};
}

/// The strength in pascals at 1 m³/s. The deck's rate is in its cubic unit of length.
double read_strength(const NamedRecord& record, const units::System& unit, double rate_exponent) {
  const double rate_unit = unit.area() * unit.length / unit.time;
  return record.non_negative("strength") * unit.pressure / std::pow(rate_unit, rate_exponent);
}

Command fit_inflow_control(const NamedRecord& record, const units::System& unit, const FlowDevice& device) {
  using enum Fitting::Scaling;
  const double length = record.given("length").value_or(12);
  const int method = record.integer("scaling");
  if (method > 2) record.fail("scaling", "must be 0, 1 or 2");
  if (length == 0) record.fail("length", "cannot be zero");
  Fitting fitting{.device = device, .scaling = by_outlet, .length = std::abs(length), .pipe_length = 0};
  if (method == 2) fitting.scaling = by_connections;
  if (method == 1 || (method < 0 && length < 0)) {
    fitting.scaling = given;
    fitting.length /= unit.length;
  }
  if (is_shut(record)) fitting = {.device = shut_device, .pipe_length = 0};
  return fit(record, "last_segment", fitting);
}

Command read_spiral(const NamedRecord& record, const ReadContext& context) {
  const Calibration fluid = read_calibration(record);
  FlowDevice device{.density_exponent = 0.75,
                    .viscosity_exponent = 0.25,
                    .rate_exponent = 2,
                    .emulsion = {.critical_water = record.non_negative("critical_water"),
                                 .transition_width = record.positive("transition_width"),
                                 .greatest_thickening = record.positive("greatest_thickening")}};
  device.coefficient = read_strength(record, context.source.units, device.rate_exponent) /
                       (std::pow(fluid.density, device.density_exponent) *
                        std::pow(fluid.viscosity, device.viscosity_exponent));
  return fit_inflow_control(record, context.source.units, device);
}

Command read_autonomous(const NamedRecord& record, const ReadContext& context) {
  const units::System& unit = context.source.units;
  const Calibration fluid = read_calibration(record);
  const auto powers = [&](const std::string& property) {
    return Array<double, phase_count>{record.positive(property + "_power_of_water"),
                                      record.positive(property + "_power_of_oil"),
                                      record.positive(property + "_power_of_gas")};
  };
  FlowDevice device{.density_exponent = 2,
                    .viscosity_exponent = -record.number("viscosity_exponent"),
                    .rate_exponent = record.number("rate_exponent"),
                    .density_powers = powers("density"),
                    .viscosity_powers = powers("viscosity")};
  if (device.rate_exponent < 1) record.fail("rate_exponent", "must be 1 or more");
  device.coefficient = read_strength(record, unit, device.rate_exponent) /
                       (unit.density * fluid.density * std::pow(fluid.viscosity, device.viscosity_exponent));
  return fit_inflow_control(record, unit, device);
}

}  // namespace

CommandKeywords device_keywords() {
  // The largest opening serves only a controller that moves the valve.
  // clang-format off
  return {
      {"WSEGVALV",
       {{"wells"}, {"segment"}, {"flow_coefficient"}, {"opening_area", as::area}, {"pipe_length", as::length},
        {"diameter", as::length}, {"roughness", as::length}, {"area", as::area}, {"status"},
        ignored("largest_opening")},
       read_valve},
      {"WSEGSICD",
       {{"wells"}, {"segment"}, {"last_segment"}, {"strength"}, {"length", as::length}, {"density", as::density},
        {"viscosity", as::viscosity}, {"critical_water", as::number, 0.5}, {"transition_width", as::number, 0.05},
        {"greatest_thickening", as::number, 5}, {"scaling", as::number, -1}, {"greatest_rate"}, {"status"}},
       read_spiral},
      {"WSEGAICD",
       {{"wells"}, {"segment"}, {"last_segment"}, {"strength"}, {"length", as::length}, {"density", as::density},
        {"viscosity", as::viscosity}, ignored("critical_water"), ignored("transition_width"),
        ignored("greatest_thickening"), {"scaling", as::number, -1}, {"greatest_rate"}, {"rate_exponent"},
        {"viscosity_exponent"}, {"status"}, {"density_power_of_oil", as::number, 1},
        {"density_power_of_water", as::number, 1}, {"density_power_of_gas", as::number, 1},
        {"viscosity_power_of_oil", as::number, 1}, {"viscosity_power_of_water", as::number, 1},
        {"viscosity_power_of_gas", as::number, 1}},
       read_autonomous}};
  // clang-format on
}

}  // namespace fluvia::reservoir
