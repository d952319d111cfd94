#include "reservoir/state/multipoint_faces.hpp"

#include <algorithm>
#include <span>

#include "reservoir/state/faces.hpp"

namespace fluvia::reservoir {

MultipointFaces::MultipointFaces(const Case& model, const Cells& cells, const FacePlaces& place_of,
                                 std::vector<float>& half_heads)
    : cells_(cells),
      corrections_(device::Buffer<double>::zeros(cells.device(), phase_count * half_heads.size())) {
  const Grid& grid = model.grid;
  const Domain& domain = cells.domain();
  const std::vector<int>& rows = cells.ordering().renumbered;
  std::vector<std::vector<MultipointSide>> sides_of_rows(domain.own_count());
  std::vector<MultipointTerm> terms;

  const auto add_side = [&](std::span<const FluxTerm> of_face, int own, int other, double sign) {
    double below = grid.depth[own] - grid.depth[other];
    for (const FluxTerm& term : of_face)
      below += sign * term.weight * (grid.depth[term.cell] - grid.depth[term.first]);
    half_heads[place_of(own, other)] = static_cast<float>(0.5 * model.gravity * below);
    if (!domain.owns(own)) return;
    const int first_term = static_cast<int>(terms.size());
    for (const FluxTerm& term : of_face) {
      terms.push_back({.cell = rows[term.cell],
                       .place = term.cell == own ? -1 : place_of(own, term.cell),
                       .weight = sign * term.weight});
    }
    sides_of_rows[rows[own]].push_back({.beyond = rows[other],
                                        .place = place_of(own, other),
                                        .ghost_place = domain.owns(other) ? -1 : place_of(other, own),
                                        .first_term = first_term,
                                        .end_term = static_cast<int>(terms.size())});
  };
  for (auto first = grid.flux_terms.begin(); first != grid.flux_terms.end();) {
    const Face face{first->first, first->second};
    const auto end = std::find_if(first, grid.flux_terms.end(), [&](const FluxTerm& term) {
      return term.first != face.first || term.second != face.second;
    });
    if (domain.holds(face)) {
      add_side({first, end}, face.first, face.second, 1);
      add_side({first, end}, face.second, face.first, -1);
    }
    first = end;
  }

  std::vector<int> first_side{0};
  std::vector<MultipointSide> sides;
  for (const std::vector<MultipointSide>& of_row : sides_of_rows) {
    sides.insert(sides.end(), of_row.begin(), of_row.end());
    first_side.push_back(static_cast<int>(sides.size()));
  }
  stencils_ = {.first_side = constants_.keep(first_side),
               .sides = constants_.keep(sides),
               .terms = constants_.keep(terms)};
}

void MultipointFaces::correct_drops(const FlowView& flow) {
  correct_drops_(cells_.domain().own_count(),
                 {.stencils = stencils_, .flow = flow, .corrections = corrections_});
}

void MultipointFaces::add_slopes(const FlowView& flow, const FacesView& faces, const SystemView& system) {
  add_slopes_(cells_.domain().own_count(),
              {.stencils = stencils_, .flow = flow, .faces = faces, .system = system});
}

}  // namespace fluvia::reservoir
