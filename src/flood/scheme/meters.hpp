#pragma once

#include "flood/scheme/probe.hpp"

namespace fluvia::flood {

/// What passes the sections, the culverts and the pumps, in that order.
class Meters {
 public:
  Meters(const Case& model, const Layout& layout, const Reals& reals, const device::Kernel<PickCells>& pick);

  void enter(run::StateSet& state);
  /// Call after each step, with the discharges of the culverts and the pumps in it.
  void read(double seconds, const std::vector<double>& of_conduits);

  const std::vector<double>& discharges() const { return discharges_; }
  const std::vector<double>& volumes() const { return volumes_; }

 private:
  const Layout& layout_;
  std::vector<int> sections_;    ///< For each face, its section.
  std::vector<double> lengths_;  ///< For each face, negative where its discharge is stored the other way.
  std::optional<Probe> faces_;
  std::vector<double> discharges_;
  std::vector<double> volumes_;
};

}  // namespace fluvia::flood
