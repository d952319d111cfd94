#include "reservoir/deck/read_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reservoir/deck/read_fractures.hpp"
#include "reservoir/deck/read_polyhedra.hpp"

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

bool is_radial(const Source& source) {
  return source.find("RADIAL") != nullptr || source.find("SPIDER") != nullptr;
}

void check_specgrid(const Source& source) {
  for (const Record* record : source.records("SPECGRID")) {
    for (int axis = 0; axis < 3; ++axis) {
      if (record->integer(axis + 1, 1) == source.lattice.dimensions[axis]) continue;
      record->fail(
          fmt::format("item {} differs from the {} of DIMENS", axis + 1, source.lattice.dimensions[axis]));
    }
    record->accept(4, 1);
    record->accept(5, {is_radial(source) ? "T" : "F"});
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
    record->accept(3, {"INCOMP", is_radial(source) ? "COMP" : "INCOMP"});
    record->ignore({4, 5, 6});
  }
}

std::vector<double> block_sizes(const Source& source, CellArrays& arrays, int axis, double unit) {
  const Lattice& lattice = source.lattice;
  const std::string name = fmt::format("D{}", "XYZ"[axis]);
  std::vector<double> sizes = arrays.take(name);
  const Keyword* vector = source.find(name + "V");
  if (vector == nullptr && axis < 2) vector = source.find(axis == 0 ? "DRV" : "DTHETAV");
  if (vector != nullptr) {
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

/// The edges of the cells along I or J, whose sizes may depend on that index alone.
std::vector<double> edges_along(const Source& source, const std::vector<double>& sizes, int axis,
                                double first) {
  const Lattice& lattice = source.lattice;
  std::vector<double> edges{first};
  for (int at = 0; at < lattice.dimensions[axis]; ++at)
    edges.push_back(edges.back() + sizes[std::size_t{1} * at * lattice.stride(axis)]);
  for (int cell = 0; cell < lattice.size(); ++cell) {
    if (sizes[cell] > 0 &&
        sizes[cell] == sizes[std::size_t{1} * lattice.position(cell)[axis] * lattice.stride(axis)])
      continue;
    source.fail(fmt::format("in a radial grid {} must be positive, and depend on {} alone",
                            axis == 0 ? "DR" : "DTHETA", "IJ"[axis]));
  }
  return edges;
}

std::vector<double> read_radii(const Source& source, CellArrays& arrays, double unit) {
  const Record& inner = source.require("INRAD", "for a radial grid").record();
  if (inner.number(1) <= 0) inner.fail("the radius must be positive");
  const Keyword* const outer = source.find("OUTRAD");
  if (outer == nullptr)
    return edges_along(source, block_sizes(source, arrays, 0, unit), 0, inner.number(1) * unit);
  if (source.find("DRV") != nullptr || arrays.has("DX")) outer->fail("and DRV both set the radii; keep one");
  const double ratio = outer->record().number(1) / inner.number(1);
  if (ratio <= 1) outer->fail("must exceed INRAD");
  const int rings = source.lattice.dimensions[0];
  std::vector<double> radii;
  for (int edge = 0; edge <= rings; ++edge)
    radii.push_back(inner.number(1) * unit * std::pow(ratio, 1.0 * edge / rings));
  return radii;
}

Mesh read_rings(const Source& source, CellArrays& arrays, const Lattice& lattice, std::vector<double> heights,
                std::vector<double> tops, double unit) {
  constexpr double circle = 2 * std::numbers::pi;
  const std::vector<double> angles = edges_along(source, block_sizes(source, arrays, 1, circle / 360), 1, 0);
  const bool is_whole = std::abs(angles.back() - circle) < 1e-4;
  if (angles.back() > circle && !is_whole)
    source.fail("the angles of DTHETA add up to more than 360 degrees");
  const bool straight_sides = source.find("SPIDER") != nullptr;
  for (std::size_t j = 1; j < angles.size() && straight_sides; ++j) {
    if (angles[j] - angles[j - 1] >= circle / 2)
      source.fail("each angle of a SPIDER grid must be less than 180 degrees");
  }
  Mesh mesh = Mesh::rings(lattice, read_radii(source, arrays, unit), angles, std::move(heights),
                          std::move(tops), straight_sides);
  const Keyword* closer = source.find("CIRCLE");
  const Keyword* const system = source.find("COORDSYS");
  if (system != nullptr && system->record().word(3, "") == "COMP") closer = system;
  if (closer != nullptr && !is_whole)
    closer->fail("closes the circle, but the angles do not add up to 360 degrees");
  mesh.is_closed = closer != nullptr && lattice.dimensions[1] > 1;
  return mesh;
}

Mesh read_corner_points(Source& source, const Lattice& lattice, double unit) {
  const std::int64_t pillars = std::int64_t{lattice.dimensions[0] + 1} * (lattice.dimensions[1] + 1);
  const Keyword& corners = source.require("ZCORN", "beside COORD");
  const std::int64_t needed = std::int64_t{8} * lattice.size();
  std::vector<double> depths = exact_numbers(
      corners, single_table(corners).size() == needed ? needed : std::int64_t{8} * source.lattice.size(),
      unit);
  depths.resize(needed);
  Mesh mesh = Mesh::corner_points(
      lattice, exact_numbers(source.require("COORD", "beside ZCORN"), 6 * pillars, unit), std::move(depths));
  if (mesh.moved_corners() > 0)
    source.note(fmt::format("Moved {} corners of ZCORN down, where cells overlapped", mesh.moved_corners()));
  return mesh;
}

/// The upper layers of the deck's grid, as many as `lattice` has.
Mesh read_layers(Source& source, CellArrays& arrays, const Lattice& lattice) {
  const double unit = grid_unit(source);
  if (source.find("COORD") != nullptr || source.find("ZCORN") != nullptr) {
    if (is_radial(source))
      source.fail("a radial grid is read from INRAD, DRV and DTHETAV, not from COORD and ZCORN");
    return read_corner_points(source, lattice, unit);
  }
  if (const Keyword* const tops = source.find("DEPTHZ")) {
    if (lattice.size() != source.lattice.size()) tops->fail("is not supported with DUALPORO");
    return hang_from_pillars(source, *tops, unit);
  }
  std::array<std::vector<double>, 3> sizes;
  for (int axis = is_radial(source) ? 2 : 0; axis < 3; ++axis) {
    sizes[axis] = block_sizes(source, arrays, axis, unit);
    sizes[axis].resize(lattice.size());
  }
  std::vector<double> tops = arrays.take("TOPS", unit);
  tops.resize(lattice.size());
  for (int cell = 0; cell < lattice.size(); ++cell) {
    const int above = cell - lattice.stride(2);
    if (std::isnan(tops[cell]) && above >= 0) tops[cell] = tops[above] + sizes[2][above];
    arrays.check("TOPS", cell, tops[cell], -largest_length, largest_length);
  }
  if (is_radial(source))
    return read_rings(source, arrays, lattice, std::move(sizes[2]), std::move(tops), unit);
  return Mesh::blocks(lattice, std::move(sizes), std::move(tops));
}

}  // namespace

Mesh read_mesh(Source& source, CellArrays& arrays) {
  check_specgrid(source);
  if (source.find("MESHCELL") != nullptr) return read_polyhedra(source, arrays, grid_unit(source));
  if (!has_dual_porosity(source)) return read_layers(source, arrays, source.lattice);
  const auto [nx, ny, nz] = source.lattice.dimensions;
  if (nz % 2 != 0) source.fail("DUALPORO needs an even number of layers: the matrix, and then its fractures");
  return Mesh::twice(read_layers(source, arrays, {{nx, ny, nz / 2}}));
}

}  // namespace fluvia::reservoir
