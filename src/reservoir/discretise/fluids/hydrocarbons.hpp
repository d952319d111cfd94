#pragma once

#include <vector>

#include "reservoir/discretise/array_store.hpp"
#include "reservoir/model/processes.hpp"
#include "reservoir/physics/cubic_eos.hpp"

namespace fluvia::reservoir {

/// The tables of a composition at one temperature, padded to `count` components with copies of the first.
EosTables pack_eos(const Composition& mixture, double temperature, int count, ArrayStore& store);

/// Flashes on the host, for initial states and for what wells bring to the surface.
class Hydrocarbons {
 public:
  using Moles = std::vector<double>;

  struct State {
    double vapour_fraction;
    Moles liquid;  ///< Mole fractions.
    Moles vapour;
    double liquid_volume;  ///< Molar.
    double vapour_volume;

    double molar_volume() const {
      return vapour_fraction * vapour_volume + (1 - vapour_fraction) * liquid_volume;
    }
  };

  /// The surface volumes that a mole of each component gives, as part of one stream.
  struct Yields {
    std::vector<double> oil;
    std::vector<double> gas;
  };

  explicit Hydrocarbons(const Composition& mixture);

  /// `moles` need not add up to one.
  State in_reservoir(double pressure, const Moles& moles) const { return flash(reservoir_, pressure, moles); }
  double density(double pressure, const Moles& fractions) const;
  Yields separate(const Moles& moles) const;
  /// Gas is ideal at the surface.
  double standard_molar_volume() const {
    return gas_constant * mixture_.standard.temperature / mixture_.standard.pressure;
  }
  Moles initial_fractions(int region, double depth) const;

 private:
  static State flash(const EosTables& eos, double pressure, const Moles& moles);

  const Composition& mixture_;
  ArrayStore store_;
  EosTables reservoir_;
  std::vector<EosTables> separators_;
};

}  // namespace fluvia::reservoir
