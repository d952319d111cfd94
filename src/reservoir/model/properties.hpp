#pragma once

#include <array>
#include <optional>
#include <vector>

#include "reservoir/model/curve.hpp"
#include "reservoir/physics/end_points.hpp"
#include "reservoir/physics/phases.hpp"

namespace fluvia::reservoir {

template <class T>
using PerPhase = std::array<T, phase_count>;

/// PVTW and PVCDO.
struct SlightlyCompressibleFluid {
  double reference_pressure = 0;
  double volume_factor = 1;
  double compressibility = 0;
  double viscosity = 0;
  double viscosibility = 0;
};

/// Formation volume factors and viscosities along `x`.
struct PvtRows {
  std::vector<double> x;
  std::vector<double> volume_factor;
  std::vector<double> viscosity;
};

/// One record of PVTO (`key` is Rs, `x` the pressure) or PVTG (`key` is the pressure, `x` is Rv), in the
/// deck's order: the saturated row first, then any undersaturated ones.
struct PvtBranch {
  double key = 0;
  PvtRows rows;
};

/// The fluids of one PVT region. An active phase has exactly one of its descriptions.
struct PvtRegion {
  PerPhase<double> surface_density{};
  SlightlyCompressibleFluid water;
  std::optional<SlightlyCompressibleFluid> slightly_compressible_oil;
  PvtRows dead_oil;  ///< Along pressure.
  std::vector<PvtBranch> live_oil;
  PvtRows dry_gas;  ///< Along pressure.
  std::vector<PvtBranch> wet_gas;
};

/// ROCK, or ROCKTAB where `pore_volume_multiplier` has rows.
struct RockRegion {
  double reference_pressure = 0;
  double compressibility = 0;
  Curve pore_volume_multiplier;       ///< Along pressure.
  Curve transmissibility_multiplier;  ///< At the same pressures.
  /// ROCK2D: rises of the water's saturation, and the two multipliers at each. Those above are then the
  /// first.
  std::vector<double> water_rises;
  std::vector<std::array<Curve, 2>> wet_multipliers;
};

/// The curves of one saturation region, whichever family of keywords gave them. Each relative
/// permeability is a function of its own phase's saturation. Curves of absent phases are empty.
struct SaturationRegion {
  Curve water;
  Curve gas;
  Curve oil_in_water;              ///< From SWOF, at So = 1 - Sw.
  Curve oil_in_gas;                ///< From SGOF, at So = 1 - connate Sw - Sg.
  Curve water_capillary_pressure;  ///< p_oil - p_water (p_gas - p_water without oil), along Sw.
  Curve gas_capillary_pressure;    ///< p_gas - p_oil, along Sg.
  double stone_exponent = 1;       ///< STONE1EX.
};

/// For each end point, a value for each cell. An empty array or a NaN stands for the table's own value.
using EndPoints = std::array<std::vector<double>, end_point_count>;

/// The curves of the flow that leaves a cell in one direction.
struct FlowSide {
  std::vector<int> regions;
  EndPoints points;  ///< Where these give none, those for drainage apply.
};

struct EndPointScaling {
  bool three_point = false;
  EndPoints drainage;
  EndPoints imbibition;
  std::vector<FlowSide> sides;  ///< None; along x, y and z; or those and then against them.
};

/// EHYSTR.
struct Hysteresis {
  /// Carlson for the non-wetting phases and, for the wetting phase, the drainage curve (0) or the
  /// imbibition curve (1); 2 and 3 are the same with Killough's model.
  int model = 0;
  bool relative_permeability = true;
  bool capillary_pressure = false;
  double curvature = 0.1;
  double trapping_modification = 0.1;
};

struct Properties {
  std::vector<PvtRegion> pvt;
  std::vector<RockRegion> rock;
  bool irreversible_compaction = false;
  std::vector<double> overburden;  ///< For each cell, or empty.
  std::vector<SaturationRegion> saturation;
  ThreePhaseOil three_phase_oil = ThreePhaseOil::saturation_weighted;
  std::optional<EndPointScaling> scaling;
  std::optional<Hysteresis> hysteresis;
};

}  // namespace fluvia::reservoir
