#pragma once

#include "reservoir/deck/read_grid.hpp"
#include "reservoir/discretise/grid/consistent_flux.hpp"

namespace fluvia::reservoir {

/// The fluxes of an unstructured grid, or of one that asks for MPFA or has a full tensor of permeability.
class FluxScheme {
 public:
  static bool is_needed(const Source& source, const CellArrays& arrays, const Mesh& mesh);
  FluxScheme(const Source& source, CellArrays& arrays, const GridCells& cells);

  /// The two-point part of the fluxes of an unstructured grid, before any multiplier.
  const std::vector<Link>& links() const { return links_; }
  /// Puts that part in the place of a structured grid's own, wherever two cells' sides match.
  void adjust(std::vector<Link>& links) const;
  /// Adds the other terms to a grid that has its faces.
  void complete(Grid& grid) const;

 private:
  const Link* link_between(int first, int second) const;

  const GridCells& cells_;
  bool is_two_point_;
  std::vector<Junction> of_lattice_;
  const std::vector<Junction>& junctions_;
  std::vector<Tensor> permeability_;
  std::vector<Link> links_;  ///< Ascending.
};

}  // namespace fluvia::reservoir
