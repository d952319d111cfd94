#include "reservoir/deck/flux_scheme.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/deck/read_faces.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::array cross_names{"PERMXY", "PERMYZ", "PERMZX"};

bool has_full_tensor(const CellArrays& arrays) {
  return std::ranges::any_of(cross_names, [&](const char* name) { return arrays.has(name); });
}

template <class Pair>
std::pair<int, int> ends_of(const Pair& pair) {
  return std::minmax(pair.first, pair.second);
}

const Face* face_between(const Grid& grid, int first, int second) {
  const std::pair wanted = ends_of(Face{first, second});
  const auto found = std::ranges::lower_bound(grid.faces, wanted, {}, ends_of<Face>);
  return found != grid.faces.end() && ends_of(*found) == wanted ? &*found : nullptr;
}

/// Along I, across I within the layer, and normal to the layer.
std::array<Point, 3> axes_of_layer(const Corners& corners) {
  const auto span = [&](int axis) { return face_centre(corners, axis, 1) - face_centre(corners, axis, 0); };
  const Point normal = direction(cross(span(0), span(1)));
  return {direction(span(0)), cross(normal, direction(span(0))), normal};
}

/// `own` in the frame of these axes.
Tensor turned(const Tensor& own, const std::array<Point, 3>& axes) {
  Tensor result{};
  for (int row = 0; row < 3; ++row) {
    const Point flow = own({axes[0][row], axes[1][row], axes[2][row]});
    result.rows[row] = flow.x * axes[0] + flow.y * axes[1] + flow.z * axes[2];
  }
  return result;
}

bool is_positive(const Tensor& k) {
  constexpr double slack = 1 - 1e-9;
  const auto& [x, y, z] = k.rows;
  return x.x * y.y >= slack * x.y * x.y && y.y * z.z >= slack * y.z * y.z && z.z * x.x >= slack * z.x * z.x &&
         dot(x, cross(y, z)) >= (slack - 1) * x.x * y.y * z.z;
}

std::vector<Tensor> read_tensors(const Source& source, CellArrays& arrays, const GridCells& cells) {
  const Mesh& mesh = *cells.mesh;
  bool follows_layers = mesh.polyhedra() == nullptr && !has_full_tensor(arrays);
  for (const Record* record : source.records("MPFA")) {
    if (record->has(1)) follows_layers = record->integer(1) == 0 && mesh.polyhedra() == nullptr;
  }
  const auto array_of = [&](const char* name) { return arrays.has(name) ? &arrays[name] : nullptr; };
  const std::array crosses{array_of(cross_names[0]), array_of(cross_names[1]), array_of(cross_names[2])};
  std::vector<Tensor> tensors(mesh.size());
  for (int cell = 0; cell < mesh.size(); ++cell) {
    if (!cells.rock.active(cell)) continue;
    std::array<double, 3> along{};
    std::array<double, 3> across{};
    const double net = cells.rock.net_to_gross[cell];
    for (int axis = 0; axis < 3; ++axis) {
      along[axis] = cells.rock.permeability[axis][cell] * (axis < 2 ? net : 1);
      if (std::isnan(along[axis])) arrays.check(fmt::format("PERM{}", "XYZ"[axis]), cell, along[axis], 0, 0);
      if (crosses[axis] != nullptr && !std::isnan((*crosses[axis])[cell]))
        across[axis] =
            (*crosses[axis])[cell] * source.units.permeability * (axis == 0 ? net : std::sqrt(net));
    }
    const Tensor own{{{{along[0], across[0], across[2]},
                       {across[0], along[1], across[1]},
                       {across[2], across[1], along[2]}}}};
    if (!is_positive(own))
      source.fail(fmt::format(
          "in cell {}, PERMXY, PERMYZ or PERMZX is too large: fluid would flow towards a higher pressure",
          mesh.name(cell)));
    tensors[cell] = follows_layers ? turned(own, axes_of_layer(mesh.corners(cell))) : own;
  }
  return tensors;
}

void refuse_other_grids(const Source& source, const Mesh& mesh) {
  const char* const scheme = mesh.polyhedra() != nullptr ? "an unstructured grid" : "MPFA or a full tensor";
  for (const std::string& name : words("DUALPORO CARFIN RADIAL SPIDER OLDTRAN")) {
    if (const Keyword* const keyword = source.find(name))
      keyword->fail(fmt::format("is not supported with {}", scheme));
  }
}

}  // namespace

bool FluxScheme::is_needed(const Source& source, const CellArrays& arrays, const Mesh& mesh) {
  return mesh.polyhedra() != nullptr || source.find("MPFA") != nullptr || has_full_tensor(arrays);
}

FluxScheme::FluxScheme(const Source& source, CellArrays& arrays, const GridCells& cells)
    : cells_(cells),
      is_two_point_(source.find("TWOPOINT") != nullptr),
      junctions_(cells.mesh->polyhedra() != nullptr ? cells.mesh->polyhedra()->junctions() : of_lattice_) {
  const Mesh& mesh = *cells.mesh;
  refuse_other_grids(source, mesh);
  if (is_two_point_ && source.find("MPFA") != nullptr)
    source.find("MPFA")->fail("and TWOPOINT both choose the flux; keep one");
  if (mesh.polyhedra() == nullptr) {
    if (!mesh.fits_pillars())
      source.fail("MPFA and full tensors need blocks whose widths stay the same along each row and column");
    of_lattice_ = matching_sides(mesh, cells.rock);
  }
  permeability_ = read_tensors(source, arrays, cells);
  links_ = link_junctions(junctions_, cells.rock, [&](int cell, const Point& normal) {
    return dot(normal, permeability_[cell](normal));
  });
  std::ranges::sort(links_, {}, ends_of<Link>);
}

const Link* FluxScheme::link_between(int first, int second) const {
  const std::pair wanted = ends_of(Link{first, second});
  const auto found = std::ranges::lower_bound(links_, wanted, {}, ends_of<Link>);
  return found != links_.end() && ends_of(*found) == wanted ? &*found : nullptr;
}

void FluxScheme::adjust(std::vector<Link>& links) const {
  for (Link& link : links) {
    if (const Link* const own = link_between(link.first, link.second))
      link.transmissibility = own->transmissibility;
  }
}

void FluxScheme::complete(Grid& grid) const {
  if (is_two_point_) return;
  const std::vector<int>& active = cells_.active_index;
  const auto passability = [&](int first, int second) {
    const Link* const link = link_between(first, second);
    const Face* const face = link == nullptr ? nullptr : face_between(grid, active[first], active[second]);
    if (face == nullptr) return Passability::closed;
    return std::abs(face->transmissibility / link->transmissibility - 1) < 1e-12 ? Passability::plain
                                                                                 : Passability::altered;
  };
  grid.flux_terms = consistent_terms(*cells_.mesh, junctions_, permeability_, passability);
  std::vector<std::pair<int, int>> pairs;
  for (FluxTerm& term : grid.flux_terms) {
    term = {active[term.first], active[term.second], active[term.cell], term.weight};
    for (const int end : {term.first, term.second}) {
      if (end != term.cell && face_between(grid, end, term.cell) == nullptr)
        pairs.push_back(ends_of(Face{end, term.cell}));
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  for (const auto& [first, second] : pairs) grid.couplings.push_back({first, second});
}

}  // namespace fluvia::reservoir
