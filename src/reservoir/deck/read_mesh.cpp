#include "reservoir/deck/read_mesh.hpp"

#include <fmt/core.h>

#include <cmath>

namespace fluvia::reservoir {
namespace {

constexpr double largest_length = 1e30;

double grid_unit(const Source& source) {
  double unit = source.units.length;
  for (const Record* record : source.records("GRIDUNIT")) {
    constexpr std::array sizes{1.0, 1.0, units::foot, units::centimetre};
    unit = record->word(1, "M") == "M" ? 1 : sizes[record->choice(1, {"METRES", "METERS", "FEET", "CM"})];
    record->ignore({2});  // Whether the coordinates are the map's changes no distance.
  }
  return unit;
}

void check_specgrid(const Source& source) {
  for (const Record* record : source.records("SPECGRID")) {
    for (int axis = 0; axis < 3; ++axis) {
      if (record->integer(axis + 1, 1) == source.lattice.dimensions[axis]) continue;
      record->fail(
          fmt::format("item {} differs from the {} of DIMENS", axis + 1, source.lattice.dimensions[axis]));
    }
    record->accept(4, 1);
    record->accept(5, {"F"});
  }
  // Any other orientation would reorder the arrays. The handedness is taken from the corners.
  for (const Record* record : source.records("GDORIENT")) {
    for (int item = 1; item <= 3; ++item) record->accept(item, {"INC"});
    record->accept(4, {"DOWN"});
    record->ignore({5});
  }
  // Modelling programs write this for a single reservoir too.
  for (const Record* record : source.records("COORDSYS")) {
    record->accept(1, 1);
    record->accept(2, source.lattice.dimensions[2]);
    record->accept(3, {"INCOMP"});
    record->ignore({4, 5, 6});
  }
}

std::vector<double> block_sizes(const Source& source, CellArrays& arrays, int axis, double unit) {
  const Lattice& lattice = source.lattice;
  const std::string name = fmt::format("D{}", "XYZ"[axis]);
  std::vector<double> sizes = arrays.take(name);
  if (const Keyword* const vector = source.find(name + "V")) {
    const std::vector<double> along = exact_numbers(*vector, lattice.dimensions[axis], 1);
    for (const double size : along) {
      if (size < 0) vector->fail("has a negative value");
    }
    for (int cell = 0; cell < lattice.size(); ++cell) {
      if (std::isnan(sizes[cell])) sizes[cell] = along[lattice.position(cell)[axis]];
    }
  }
  for (int cell = 0; cell < lattice.size(); ++cell) {
    if (std::isnan(sizes[cell]) && cell >= lattice.stride(2)) sizes[cell] = sizes[cell - lattice.stride(2)];
    arrays.check(name, cell, sizes[cell], 0, largest_length);
  }
  for (double& size : sizes) size *= unit;
  return sizes;
}

/// DEPTHZ gives the top of each upright pillar.
Mesh hang_from_pillars(const Source& source, const Keyword& tops, double unit) {
  const Lattice& lattice = source.lattice;
  const auto [nx, ny, nz] = lattice.dimensions;
  std::array<std::vector<double>, 3> edges;
  for (int axis = 0; axis < 3; ++axis) {
    const Keyword& sizes = source.require(fmt::format("D{}V", "XYZ"[axis]), "beside DEPTHZ");
    edges[axis] = {0};
    for (const double size : exact_numbers(sizes, lattice.dimensions[axis], unit)) {
      if (size < 0) sizes.fail("has a negative value");
      edges[axis].push_back(edges[axis].back() + size);
    }
  }
  const std::vector<double> top = exact_numbers(tops, std::int64_t{nx + 1} * (ny + 1), unit);
  std::vector<double> pillars;
  for (int at = 0; at < std::ssize(top); ++at) {
    const double x = edges[0][at % (nx + 1)];
    const double y = edges[1][at / (nx + 1)];
    pillars.insert(pillars.end(), {x, y, top[at], x, y, top[at] + edges[2].back()});
  }
  std::vector<double> depths;
  for (int k = 1; k <= 2 * nz; ++k) {
    for (int j = 1; j <= 2 * ny; ++j) {
      for (int i = 1; i <= 2 * nx; ++i) depths.push_back(top[i / 2 + (nx + 1) * (j / 2)] + edges[2][k / 2]);
    }
  }
  return Mesh::corner_points(lattice, std::move(pillars), std::move(depths));
}

}  // namespace

Mesh read_mesh(Source& source, CellArrays& arrays) {
  check_specgrid(source);
  const Lattice& lattice = source.lattice;
  const double unit = grid_unit(source);
  if (source.find("COORD") != nullptr || source.find("ZCORN") != nullptr) {
    const std::int64_t pillars = std::int64_t{lattice.dimensions[0] + 1} * (lattice.dimensions[1] + 1);
    Mesh mesh = Mesh::corner_points(
        lattice, exact_numbers(source.require("COORD", "beside ZCORN"), 6 * pillars, unit),
        exact_numbers(source.require("ZCORN", "beside COORD"), std::int64_t{8} * lattice.size(), unit));
    if (mesh.moved_corners() > 0) {
      source.note(
          fmt::format("Moved {} corners of ZCORN down, where cells overlapped", mesh.moved_corners()));
    }
    return mesh;
  }
  if (const Keyword* const tops = source.find("DEPTHZ")) return hang_from_pillars(source, *tops, unit);
  std::array<std::vector<double>, 3> sizes;
  for (int axis = 0; axis < 3; ++axis) sizes[axis] = block_sizes(source, arrays, axis, unit);
  std::vector<double> tops = arrays.take("TOPS", unit);
  for (int cell = 0; cell < lattice.size(); ++cell) {
    const int above = cell - lattice.stride(2);
    if (std::isnan(tops[cell]) && above >= 0) tops[cell] = tops[above] + sizes[2][above];
    arrays.check("TOPS", cell, tops[cell], -largest_length, largest_length);
  }
  return Mesh::blocks(lattice, std::move(sizes), std::move(tops));
}

}  // namespace fluvia::reservoir
