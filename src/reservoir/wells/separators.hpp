#pragma once

#include <vector>

#include "reservoir/field/rates.hpp"
#include "reservoir/field/stored_layout.hpp"
#include "reservoir/kernels/well_data.hpp"
#include "reservoir/state/cells.hpp"

namespace fluvia::reservoir {

/// Turns the amounts that wells move into surface volumes. With an equation of state that depends on each
/// well's stream, and lags behind it.
class Separators {
 public:
  Separators(const Case& model, const Cells& cells, const StoredLayout& stored, run::StateSet& state);

  /// The surface volume of each phase that an amount of each component gives.
  PerPhase<Amounts> yields(int well, bool producer) const;
  Rates surface_rates(int well, bool producer, const Amounts& amounts) const;
  /// Takes up a producer's stream, and returns whether that changes its surface rates.
  bool update(int well, const Amounts& amounts);

  /// The surface rates of a stream by itself, with nothing that lags.
  Rates separate(bool producer, const Amounts& amounts) const;
  /// Of each component of an equation of state; empty for black oil, as is the next.
  Hydrocarbons::Moles moles(const Amounts& amounts) const;
  /// Those that go into the surface oil, and then those of the gas.
  std::vector<double> surface_moles(bool producer, const Amounts& amounts) const;

 private:
  void keep(int well, const Hydrocarbons::Yields& yields);
  /// Empty for black oil, and where no hydrocarbons flow.
  Hydrocarbons::Moles moles_of(const Amounts& amounts) const;

  const Cells& cells_;
  std::vector<double> yields_;  ///< For each well: those of oil, then those of gas.
};

}  // namespace fluvia::reservoir
