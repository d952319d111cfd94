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
  /// What the discharges have brought in, in m³. It is part of the state.
  double& discharged() { return discharged_; }
  double discharged() const { return discharged_; }
  /// Makes each `depth` the depth on all its faces, instead of one level. Returns whether that changes any.
  bool hold_depths_on_every_face();

 private:
  struct Part {
    const Boundary& boundary;
    int first_slot;
    BoundaryKind kind;                  ///< A depth over an uneven bed is a level.
    double base = 0;                    ///< What the series of a level is measured from.
    std::vector<double> beds, lengths;  ///< Of the faces' cells, and of the faces.
    std::vector<Strip> strips;
    std::vector<int> face_of_strip;
    /// On a raster, the faces against one cell without data share a slot. For each face, the one whose slot
    /// counts.
    std::vector<int> leaders;
    std::vector<Point> normals;     ///< Outward.
    std::vector<double> roughness;  ///< Manning's n.
    double length = 0;
    double narrowness = 0;
    double lowest = INFINITY;
    /// The cells along a level or a rating curve, or along a discharge over an uneven bed.
    std::optional<Probe> cells;
    std::vector<double> sent;  ///< The value and the concentrations that the device has.
  };

  static Part measure(const Case& model, const Boundary& boundary, int first_slot);
  void set_up_outflow(const Case& model, const Part& part);
  std::vector<double> held_levels(const Part& part, double level, const Flow& flow) const;
  /// The level at which `discharge` is critical.
  double critical_level(const Part& part, double discharge) const;
  std::vector<double> unit_discharges(const Part& part, double discharge, const RealView& depth) const;

  /// The height of the water above the bed of each face's cell.
  std::vector<double> heights(const Part& part, const RealView& depth) const;
  std::vector<double> rated_values(const Part& part, const Flow& flow) const;

  const Case& model_;
  double gravity_;
  double datum_;
  double discharged_ = 0;
  std::vector<Part> parts_;
  device::Buffer<int> kinds_;
  device::RealBuffer values_;
  device::RealBuffer speeds_;
  device::RealBuffer concentrations_;
};

}  // namespace fluvia::flood
