#pragma once

#include <optional>

#include "flood/scheme/probe.hpp"

namespace fluvia::flood {

/// Keeps the values of the boundary conditions on the device, slot by slot.
class Boundaries {
 public:
  /// Levels on the device are measured from `datum`.
  Boundaries(const Case& model, double datum, const Layout& layout, const Reals& reals,
             const device::Kernel<PickCells>& pick);

  /// The Courant number for a second that the boundaries may bring about in an interval, on dry ground too.
  double courant_rate(double from, double to) const;
  /// Sets the means over a step. `step.from` is the water at its start.
  void prepare(double from, double to, Step& step);
  RealView concentrations(int solute) const { return plane(concentrations_, solute, values_.size()); }

 private:
  struct Part {
    const Boundary& boundary;
    int first_slot;
    std::vector<double> beds, lengths;
    double length = 0;
    double narrowness = 0;
    double lowest = INFINITY;
    std::optional<Probe> depths;  ///< Where a discharge enters over an uneven bed.
    std::vector<double> sent;     ///< The value and the concentrations that the device has.
  };

  /// The level at which `discharge` is critical.
  double critical_level(const Part& part, double discharge) const;
  std::vector<double> unit_discharges(const Part& part, double discharge, const RealView& depth) const;

  double gravity_;
  double datum_;
  std::vector<Part> parts_;
  device::Buffer<int> kinds_;
  device::RealBuffer values_;
  device::RealBuffer concentrations_;
};

}  // namespace fluvia::flood
