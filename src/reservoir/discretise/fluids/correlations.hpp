#pragma once

// Temperatures are in kelvin, and all else in SI units.

namespace fluvia::reservoir {

inline constexpr double salt_molar_mass = 0.058443;

/// Fenghour, Wakeham and Vesovic (1998).
double carbon_dioxide_viscosity(double temperature, double density);
/// Muzny, Huber and Kazakov (2013).
double hydrogen_viscosity(double temperature, double density);
/// Huber et al. (2009), IAPWS 2008.
double water_viscosity(double temperature, double density);

/// Batzle and Wang (1992), for a mass fraction of NaCl.
double density_added_by_salt(double temperature, double pressure, double salt);
double viscosity_factor_of_salt(double temperature, double salt);

/// Wagner and Pruss (1993).
double water_vapour_pressure(double temperature);

/// Of CO2 or hydrogen: Cussler's (2009) figure for water at 25 °C, carried on by the law of Stokes and
/// Einstein.
double diffusivity_in_brine(bool hydrogen, double temperature, double salt_molality);
/// Of water in either gas: Fuller, Schettler and Giddings (1966), with the volumes of 1969.
double diffusivity_of_vapour(bool hydrogen, double temperature, double pressure);

struct Solubility {
  double molality;        ///< Of the gas in the brine.
  double water_fraction;  ///< By moles, in the gas.
  double molar_volume;    ///< That the dissolved gas seems to take.
};

/// Spycher and Pruess (2005, and above 99 °C 2010), fitted from 12 to 300 °C and up to 600 bar; the volume is
/// Garcia's (2001).
Solubility carbon_dioxide_solubility(double temperature, double pressure, double salt_molality);
/// Henry's constant of Fernández-Prini, Alvarez and Harvey (2003), with the volume and the salting-out of Li,
/// Beyer and Bauer (2018).
Solubility hydrogen_solubility(double temperature, double pressure, double fugacity, double salt_molality);

}  // namespace fluvia::reservoir
