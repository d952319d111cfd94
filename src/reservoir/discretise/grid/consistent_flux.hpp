#pragma once

#include <functional>
#include <vector>

#include "reservoir/discretise/grid/transmissibility.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/model/polyhedra.hpp"

namespace fluvia::reservoir {

/// Symmetric, by rows.
struct Tensor {
  std::array<Point, 3> rows;

  Point operator()(const Point& vector) const {
    return {dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)};
  }
};

/// The sides of a corner-point grid's cells. Those that are offset, as at a fault, are left out.
std::vector<Junction> matching_sides(const Mesh& mesh, const Conductors& rock);

/// Each pair of active cells that meet, with its two-point conductance; `conductivity(cell, normal)` is that
/// along a unit vector. Where several fractures meet, the node between them is eliminated (Karimi-Fard,
/// Durlofsky and Aziz 2004).
std::vector<Link> link_junctions(const std::vector<Junction>& junctions, const Conductors& rock,
                                 const std::function<double(int, const Point&)>& conductivity);

/// What the flow sees of a face, once all multipliers have been applied.
enum class Passability { closed, altered, plain };

/// The terms, between Cartesian indices, that make the two-point fluxes exact for a pressure that is linear
/// in each cell. The pressure on a face is interpolated at its harmonic averaging point (Agélas, Eymard and
/// Herbin 2009), and each cell's gradient is the least-squares fit to those. Altered faces, and those between
/// fractures, get none.
std::vector<FluxTerm> consistent_terms(const Mesh& mesh, const std::vector<Junction>& junctions,
                                       const std::vector<Tensor>& permeability,
                                       const std::function<Passability(int, int)>& passability);

}  // namespace fluvia::reservoir
