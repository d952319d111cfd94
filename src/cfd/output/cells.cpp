#include "cfd/output/cells.hpp"

#include <algorithm>
#include <numeric>

#include "cfd/element/node_order.hpp"
#include "cfd/output/surface.hpp"

namespace fluvia::cfd {
namespace {

formats::VtkCell cell_kind(ElementShape shape) {
  switch (shape) {
    case ElementShape::line: return formats::VtkCell::lagrange_curve;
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

void Cells::add_part(const Case& model, const MeshShare& share, const SeriesRequest& request, int g, int face,
                     std::vector<double>& coordinates) {
  const ElementGroup& group = model.mesh.groups[g];
  const std::vector<int>& origins = share.groups[g].origins;
  const Topology& shape = face < 0 ? *group.topology : group.topology->face(face);
  const int order = std::max(model.order, group.geometric_order);
  const bool pyramid = shape.shape == ElementShape::pyramid;
  Points points = pyramid ? halved_pyramid(order) : vtk_nodes(shape, order);
  std::vector<int> elements(group.size());
  std::iota(elements.begin(), elements.end(), 0);
  if (face >= 0) {
    points = group.topology->on_face(face, points);
    elements = elements_on(group, face, request.boundary);
  }
  std::erase_if(elements, [&](int e) { return !request.region.has_element(g, origins[e]); });
  const Mapping::Sites sites = model.groups[g].mapping.sites(points);
  for (const int e : elements) {
    for (const Point& x : Mapping::positions(sites, model.mesh.coordinates(group, e)))
      coordinates.insert(coordinates.end(), x.begin(), x.end());
    stretches_.push_back({static_cast<int>(parts_.size()), origins[e], 0});
  }
  parts_.push_back({.group = g,
                    .elements = std::move(elements),
                    .to_points = model.groups[g].operators.basis.at(points),
                    .kind = cell_kind(shape.shape),
                    .cells_each = pyramid ? 2 : 1});
}

Cells::Cells(const Case& model, const MeshShare& share, const SeriesRequest& request, bool keeps_points)
    : ranks_(share.ranks) {
  formats::VtkMesh mesh;
  for (int g = 0; g < std::ssize(model.groups); ++g) {
    if (request.boundary < 0) add_part(model, share, request, g, -1, mesh.points);
    for (int face = 0; request.boundary >= 0 && face < model.mesh.groups[g].topology->face_count(); ++face)
      add_part(model, share, request, g, face, mesh.points);
  }
  stretches_ = ranks_.gather(std::move(stretches_));
  std::size_t first = 0;
  for (Stretch& stretch : stretches_)
    stretch.first = std::exchange(first, first + parts_[stretch.part].to_points.rows);
  std::ranges::sort(stretches_, {},
                    [](const Stretch& stretch) { return std::pair(stretch.part, stretch.origin); });
  std::vector<int> cell;
  for (const Stretch& stretch : stretches_) {
    const Part& part = parts_[stretch.part];
    cell.resize(part.to_points.rows / part.cells_each);
    for (int k = 0; k < part.cells_each; ++k) {
      std::iota(cell.begin(), cell.end(), static_cast<int>(mesh.connectivity.size()));
      mesh.add_cell(part.kind, cell);
    }
  }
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
  auto next = ordered.begin();
  for (const Stretch& stretch : stretches_)
    next = std::copy_n(&values[stretch.first * components], parts_[stretch.part].to_points.rows * components,
                       next);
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
