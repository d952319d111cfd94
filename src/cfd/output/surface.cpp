#include "cfd/output/surface.hpp"

namespace fluvia::cfd {
namespace {

/// In the reference element, the least distance from a face of those `nodes` that are not on it.
double first_gap(const Points& nodes, const Point& on_face, const Point& normal) {
  double least = INFINITY;
  for (const Point& node : nodes) {
    if (const double gap = inner(on_face - node, normal) / length(normal); gap > 1e-9)
      least = std::min(least, gap);
  }
  return least;
}

template <int n>
Traction traction_of(const Gas<double>& gas, const Point& area, std::span<const double> row) {
  const Flow<double, n> flow(gas, tabulate<n>([&](int v) { return row[v]; }));
  const auto normal = tabulate<n - 2>([&](int d) { return area[d]; });
  Traction traction{flow.density(), flow.pressure, viscosity(gas, flow), flow.flux(normal)[0], {}};
  if (row.size() == n) return traction;
  const auto flux =
      Diffusion<double, n>(gas, flow, tabulate<(n - 2) * n>([&](int k) { return row[n + k]; })).flux(normal);
  for (int d = 0; d < n - 2; ++d) traction.viscous_force[d] = flux[d + 1];
  return traction;
}

}  // namespace

std::vector<int> elements_on(const ElementGroup& group, int face, int boundary) {
  std::vector<int> elements;
  for (int e = 0; e < group.size(); ++e) {
    if (group.across(e, face).group < 0 && group.across(e, face).index == boundary) elements.push_back(e);
  }
  return elements;
}

Surface::Surface(const Case& model, int boundary, const std::map<ElementShape, PointSet>& rules) {
  for (int g = 0; g < std::ssize(model.groups); ++g) {
    const ElementGroup& group = model.mesh.groups[g];
    const Mapping& mapping = model.groups[g].mapping;
    const Basis& basis = model.groups[g].operators.basis;
    for (int face = 0; face < group.topology->face_count(); ++face) {
      Patch patch{.group = g, .elements = elements_on(group, face, boundary)};
      if (patch.elements.empty()) continue;
      const Topology& shape = group.topology->face(face);
      const PointSet rule =
          rules.contains(shape.shape) ? rules.at(shape.shape) : exact_rule(shape, 2 * model.order + 1);
      const Points points = group.topology->on_face(face, rule.points);
      const Point normal = group.topology->normal(face);
      const double gap = first_gap(basis.nodes(), points[0], normal);
      patch.to_rule = basis.at(points);
      const Mapping::Sites sites = mapping.sites(points);
      for (const int e : patch.elements) {
        const Dense nodes = model.mesh.coordinates(group, e);
        const auto metrics = mapping.metrics(sites, nodes);
        const Points x = Mapping::positions(sites, nodes);
        for (int p = 0; p < rule.size(); ++p) {
          const Point area = metrics[p].normal(normal);
          // The determinant over the area's growth is how much the map stretches what is normal to the face.
          const double height = gap * length(normal) * metrics[p].determinant / length(area);
          patch.sites.push_back({x[p], rule.weights[p] * area, height});
        }
      }
      patches_.push_back(std::move(patch));
    }
  }
}

void Surface::visit(Solver& solver, Solver::Field field, const Visitor& visitor) const {
  for (const Patch& patch : patches_) {
    auto site = patch.sites.begin();
    solver.visit(
        field, patch.group,
        [&](int, const Dense& values) {
          const Dense on_face = patch.to_rule * values;
          for (int p = 0; p < on_face.rows; ++p) visitor(*site++, on_face.row(p));
        },
        patch.elements);
  }
}

Traction traction_on(const Case& model, const Point& area, std::span<const double> row) {
  return (model.mesh.dimension == 2 ? traction_of<4> : traction_of<5>)(model.gas, area, row);
}

}  // namespace fluvia::cfd
