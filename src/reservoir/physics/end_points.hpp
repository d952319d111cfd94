#pragma once

namespace fluvia::reservoir {

/// A phase with no more relative permeability than this counts as immobile.
inline constexpr double default_negligible_permeability = 1e-6;

enum class ThreePhaseOil { saturation_weighted, stone1, stone2 };

// clang-format off
enum EndPoint : int {
  swl, swcr, swu, sgl, sgcr, sgu, sowcr, sogcr, krw, krwr, krg, krgr, kro, krorw, krorg, pcw, pcg, end_point_count
};
// clang-format on

}  // namespace fluvia::reservoir
