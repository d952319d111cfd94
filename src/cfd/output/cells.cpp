#include "cfd/output/cells.hpp"

#include <algorithm>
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

Cells::Cells(const Case& model, const MeshShare& share, bool keeps_points) : ranks_(share.ranks) {
  formats::VtkMesh mesh;
  std::size_t first = 0;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const ElementGroup& group = model.mesh.groups[g];
    const int order = std::max(model.order, group.geometric_order);
    const bool pyramid = group.topology->shape == ElementShape::pyramid;
    const Points points = pyramid ? halved_pyramid(order) : vtk_nodes(*group.topology, order);
    const Mapping::Sites sites = model.groups[g].mapping.sites(points);
    to_points_.push_back(model.groups[g].operators.basis.at(points));
    for (int e = 0; e < group.size(); ++e) {
      for (const Point& x : Mapping::positions(sites, model.mesh.coordinates(group, e)))
        mesh.points.insert(mesh.points.end(), x.begin(), x.end());
      stretches_.push_back({first + share.groups[g].origins[e] * points.size(), points.size()});
    }
    first += share.groups[g].whole * points.size();
    std::vector<int> cell(points.size() / (pyramid ? 2 : 1));
    while (ranks_.root() && mesh.connectivity.size() < first) {
      std::iota(cell.begin(), cell.end(), static_cast<int>(mesh.connectivity.size()));
      mesh.add_cell(cell_kind(group.topology->shape), cell);
    }
  }
  stretches_ = ranks_.gather(std::move(stretches_));
  mesh.points = gather(std::move(mesh.points), 3);
  if (keeps_points) points_ = mesh.points;
  if (!ranks_.root()) return;
  writer_ = std::make_unique<formats::VtuWriter>(mesh, model.single_precision
                                                           ? formats::VtkEncoding::compressed_single
                                                           : formats::VtkEncoding::compressed);
}

std::vector<double> Cells::gather(std::vector<double> values, int components) const {
  if (ranks_.alone()) return values;
  values = ranks_.gather(std::move(values));
  std::vector<double> ordered(values.size());
  const double* next = values.data();
  for (const Stretch& stretch : stretches_) {
    std::copy_n(next, stretch.count * components, &ordered[stretch.first * components]);
    next += stretch.count * components;
  }
  return ordered;
}

formats::VtkData Cells::gather(formats::VtkData data) const {
  for (formats::VtkArray& array : data.points)
    array.values = gather(std::move(array.values), array.components);
  return data;
}

void Cells::write(const std::filesystem::path& file, const formats::VtkData& data) {
  ranks_.on_root([&] { writer_->write(file, data); });
}

}  // namespace fluvia::cfd
