#include "reservoir/deck/schedule/face_scalings.hpp"

#include <fmt/core.h>

#include <cmath>

#include "reservoir/deck/multipliers.hpp"

namespace fluvia::reservoir {
namespace {

/// The factor of the face between two cells, by the sides on which they touch.
double factor_between(const Lattice& lattice, const FaceMultipliers& multipliers, int a, int b) {
  const std::array<int, 3> at_a = lattice.position(a);
  const std::array<int, 3> at_b = lattice.position(b);
  const int columns_apart = std::abs(at_b[0] - at_a[0]) + std::abs(at_b[1] - at_a[1]);
  if (a == b || columns_apart > 1) return 1;
  int axis = 0;
  while (at_a[axis] == at_b[axis]) ++axis;
  const bool a_comes_first = at_a[axis] < at_b[axis];
  return multipliers(a, {axis, a_comes_first}) * multipliers(b, {axis, !a_comes_first});
}

void read_array(const Source& source, const Keyword& keyword, const Box& box, FaceMultipliers& multipliers) {
  const Direction side{.axis = keyword.name[4] - 'X', .forwards = !keyword.name.ends_with('-')};
  const std::vector<double> factors = exact_numbers(keyword, box.size(), 1);
  if (std::ranges::min(factors) < 0) keyword.fail("has a negative value");
  auto next = factors.begin();
  box.for_each(source.lattice, [&](int cell) { multipliers.multiply(source.lattice, cell, side, *next++); });
}

}  // namespace

std::optional<ScaleFaces> read_face_scaling(const Source& source, const Keyword& keyword, const Box& box,
                                            const Grid& grid) {
  if (keyword.section != Section::schedule || !keyword.name.starts_with("MULT")) return std::nullopt;
  FaceMultipliers multipliers;
  if (keyword.name == "MULTFLT") {
    multiply_faults(source, fault_factors(source, keyword), multipliers);
  } else if (std::ranges::count(words("MULTX MULTY MULTZ MULTX- MULTY- MULTZ-"), keyword.name) > 0) {
    read_array(source, keyword, box, multipliers);
  } else {
    return std::nullopt;
  }
  std::vector<ScaledFace> scaled;
  const int matrix_cells = grid.dual_porosity ? source.lattice.size() / 2 : 0;
  for (const Face& face : grid.faces) {
    const int a = grid.cartesian_index[face.first];
    const int b = grid.cartesian_index[face.second];
    const double factor =
        (a < matrix_cells) == (b < matrix_cells) ? factor_between(source.lattice, multipliers, a, b) : 1;
    if (factor != 1) scaled.push_back({.first = face.first, .second = face.second, .factor = factor});
  }
  return ScaleFaces{std::make_shared<const std::vector<ScaledFace>>(std::move(scaled))};
}

}  // namespace fluvia::reservoir
