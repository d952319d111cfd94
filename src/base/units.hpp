#pragma once

#include <string_view>

/// Each unit is its size in SI: multiply to go to SI, divide to come back.
namespace fluvia::units {

inline constexpr double centimetre = 0.01;
inline constexpr double inch = 0.0254;
inline constexpr double foot = 12 * inch;
inline constexpr double cubic_centimetre = 1e-6;
inline constexpr double cubic_foot = foot * foot * foot;
inline constexpr double barrel = 42 * 231 * inch * inch * inch;
inline constexpr double hour = 3600;
inline constexpr double day = 24 * hour;
inline constexpr double pound = 0.45359237;
inline constexpr double standard_gravity = 9.80665;
inline constexpr double bar = 1e5;
inline constexpr double atmosphere = 101325;
inline constexpr double psi = pound * standard_gravity / (inch * inch);
inline constexpr double centipoise = 1e-3;
/// 1 cm/s of a fluid of 1 cP under 1 atm/cm.
inline constexpr double darcy = centimetre * centipoise * centimetre / atmosphere;
inline constexpr double millidarcy = 1e-3 * darcy;

/// The units in which a reservoir deck is written.
struct System {
  std::string_view name;
  double length;
  double time;
  double pressure;
  double density;
  double liquid_volume;     ///< Oil and water at the surface.
  double gas_volume;        ///< Gas at the surface.
  double reservoir_volume;  ///< Any fluid, and pores, in the reservoir.
  double viscosity = centipoise;
  double permeability = millidarcy;

  constexpr bool is_field() const { return name == "FIELD"; }
  constexpr double mass() const { return density * length * area(); }
  constexpr double mole() const { return 1000 * mass(); }
  constexpr double energy() const { return is_field() ? 1055.05585262 : name == "LAB" ? 1 : 1000; }
  /// A difference of temperature, and an absolute one.
  constexpr double degree() const { return is_field() ? 5.0 / 9 : 1; }
  /// From °C or °F.
  constexpr double kelvin(double temperature) const {
    return (temperature + (is_field() ? 459.67 : 273.15)) * degree();
  }

  constexpr double area() const { return length * length; }
  constexpr double liquid_rate() const { return liquid_volume / time; }
  constexpr double gas_rate() const { return gas_volume / time; }
  constexpr double reservoir_rate() const { return reservoir_volume / time; }
  constexpr double gas_oil_ratio() const { return gas_volume / liquid_volume; }
  constexpr double oil_gas_ratio() const { return liquid_volume / gas_volume; }
  constexpr double gas_volume_factor() const { return reservoir_volume / gas_volume; }
  constexpr double transmissibility() const { return viscosity * reservoir_rate() / pressure; }
};

inline constexpr System metric{"METRIC", 1, day, bar, 1, 1, 1, 1};
inline constexpr System field{"FIELD", foot, day, psi, pound / cubic_foot, barrel, 1000 * cubic_foot, barrel};
inline constexpr System lab{
    "LAB", centimetre, hour, atmosphere, 1000, cubic_centimetre, cubic_centimetre, cubic_centimetre};

}  // namespace fluvia::units
