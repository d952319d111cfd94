#include "cfd/output/cells.hpp"

#include <numeric>

#include "cfd/element/node_order.hpp"

namespace fluvia::cfd {
namespace {

formats::VtkCell cell_kind(ElementShape shape) {
  switch (shape) {
    case ElementShape::triangle: return formats::VtkCell::lagrange_triangle;
    case ElementShape::quadrilateral: return formats::VtkCell::lagrange_quadrilateral;
    case ElementShape::hexahedron: return formats::VtkCell::lagrange_hexahedron;
    case ElementShape::prism: return formats::VtkCell::lagrange_wedge;
    default: return formats::VtkCell::lagrange_tetrahedron;
  }
}

/// VTK has no Lagrange pyramid, so each is cut into two tetrahedra.
Points halved_pyramid(int order) {
  const Points& corners = topology(ElementShape::pyramid).corners;
  Points points;
  for (const int second : {1, 2}) {
    for (const Point& p : vtk_nodes(topology(ElementShape::tetrahedron), order)) {
      const auto towards = [&](int axis, int corner) {
        return (p[axis] + 1) / 2 * (corners[corner] - corners[0]);
      };
      points.push_back(corners[0] + towards(0, second) + towards(1, second + 1) + towards(2, 4));
    }
  }
  return points;
}

}  // namespace

Cells::Cells(const Case& model) {
  formats::VtkMesh mesh;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const ElementGroup& group = model.mesh.groups[g];
    const int order = std::max(model.order, group.geometric_order);
    const bool pyramid = group.topology->shape == ElementShape::pyramid;
    const Points points = pyramid ? halved_pyramid(order) : vtk_nodes(*group.topology, order);
    const Mapping::Sites sites = model.groups[g].mapping.sites(points);
    to_points.push_back(model.groups[g].operators.basis.at(points));
    std::vector<int> cell(points.size() / (pyramid ? 2 : 1));
    for (int e = 0; e < group.size(); ++e) {
      for (const Point& x : Mapping::positions(sites, model.mesh.coordinates(group, e)))
        mesh.points.insert(mesh.points.end(), x.begin(), x.end());
      while (3 * mesh.connectivity.size() < mesh.points.size()) {
        std::iota(cell.begin(), cell.end(), static_cast<int>(mesh.connectivity.size()));
        mesh.add_cell(cell_kind(group.topology->shape), cell);
      }
    }
  }
  writer = std::make_unique<formats::VtuWriter>(mesh, model.single_precision
                                                          ? formats::VtkEncoding::compressed_single
                                                          : formats::VtkEncoding::compressed);
}

}  // namespace fluvia::cfd
