#pragma once

#include "flood/scheme/balance.hpp"
#include "flood/scheme/probe.hpp"

namespace fluvia::flood {

/// Culverts and pumps. Every rank works out all their discharges, from the few cells at their ends, and then
/// changes the cells that it has.
class Conduits {
 public:
  Conduits(const Case& model, const Layout& layout, const Reals& reals, device::Module& module,
           const device::Kernel<PickCells>& pick);

  void enter(run::StateSet& state);
  /// The cells at all ends.
  const std::vector<int>& cells() const { return cells_; }
  /// In the last step: those of the culverts, and then those of the pumps.
  const std::vector<double>& discharges() const { return discharges_; }
  /// Moves the water of a step in `flow`, and enters what leaves the terrain in the balances.
  void move(double from, double to, const Flow& flow, const device::RealBuffer& concentrations,
            Balances& balances);

 private:
  /// Indices into `cells_`.
  using End = std::vector<int>;

  /// The water at an end.
  struct Pond {
    double level;
    double area = 0;  ///< Of its surface.
    double volume = 0;
  };

  /// What a step does to a cell, as depths.
  struct Change {
    double lost = 0;
    double gained = 0;
    std::vector<double> amounts;  ///< For each solute, the depth gained times its concentration.
  };

  Pond pond(const End& end) const;
  double surface(int index, double level) const;
  double flow_through(const Culvert& culvert, const std::array<End, 2>& ends, double last,
                      double seconds) const;
  /// Returns the volume that there was water for.
  double carry(const End& source, const End& target, double volume, Balances& balances);

  const Case& model_;
  int stored_;
  std::vector<std::array<End, 2>> ends_;
  std::vector<int> cells_;
  std::vector<double> beds_, areas_;
  std::vector<double> discharges_;
  std::vector<int> running_;  ///< Whether each pump is.

  std::optional<Probe> probe_;
  std::vector<double> depths_;                       ///< At the start of the step.
  std::vector<std::vector<double>> concentrations_;  ///< Likewise, for each solute.
  std::vector<Change> changes_;
  std::vector<int> own_;  ///< The indices of this rank's cells.
  device::Buffer<int> places_;
  device::RealBuffer sent_;
  device::Kernel<ExchangeWater> exchange_;
};

}  // namespace fluvia::flood
