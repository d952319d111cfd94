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

  /// `moles` need not add up to one. The temperature is by default the composition's, here and below.
  State in_reservoir(double pressure, const Moles& moles, std::optional<double> temperature = {}) const;
  /// The highest pressure at which a mixture has two phases, and those; empty if it never has.
  std::optional<std::pair<double, State>> saturation(const Moles& moles,
                                                     std::optional<double> temperature = {}) const;
  double density(double pressure, const Moles& fractions, std::optional<double> temperature = {}) const;
  /// Of a mole of a component.
  double ideal_enthalpy(int component, double temperature) const {
    return reservoir::ideal_enthalpy(reservoir_, component, temperature);
  }
  Yields separate(const Moles& moles) const;
  /// Gas is ideal at the surface.
  double standard_molar_volume() const { return mixture_.standard.molar_volume(); }
  Moles initial_fractions(int region, double depth) const;

 private:
  static State flash(const EosTables& eos, double pressure, const Moles& moles);

  const Composition& mixture_;
  ArrayStore store_;
  EosTables reservoir_;
  std::vector<EosTables> separators_;
};

}  // namespace fluvia::reservoir
