#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cfd/input/reader.hpp"

namespace fluvia::cfd {
namespace {

constexpr int highest_degree = 25;

std::vector<PointSet> read_family(Section& section, const std::string& key, const Topology& element) {
  const std::vector<std::string> names = family_names(element);
  return family(element, names[section.choice(key, names)]);
}

PointSet read_nodes(Section& section, const std::string& key, const Topology& element, int order) {
  const auto sets = read_family(section, key, element);
  const auto found = std::ranges::find(sets, std::ssize(Modes::list(element, order)), &PointSet::size);
  if (found == sets.end() || section.text(key) == "witherden-vincent") {
    section.fail(key, fmt::format("= {} has no set of points for order {}", section.text(key), order));
  }
  return *found;
}

std::optional<PointSet> smallest(const std::vector<PointSet>& sets, int degree) {
  std::optional<PointSet> best;
  for (const PointSet& set : sets) {
    if (set.degree >= degree && (!best || set.size() < best->size())) best = set;
  }
  return best;
}

PointSet read_named_rule(Section& section, const std::string& key, const Topology& element, int degree) {
  const auto rule = smallest(read_family(section, key, element), degree);
  if (!rule) section.fail(key, fmt::format("= {} has no rule of degree {}", section.text(key), degree));
  return *rule;
}

PointSet read_anti_aliasing_rule(Section& section, const Topology& element, int order, bool for_face) {
  using enum ElementShape;
  section.refuse("quad-npts");
  const bool tensor = element.shape == quadrilateral || element.shape == hexahedron;
  int usual = 2 * order + 2;
  if (tensor) usual = 2 * order + 3;
  if (element.shape == tetrahedron) usual = 2 * order + 1;
  if (element.shape == prism) usual = 2 * order + 4;
  const int degree = section.integer("quad-deg", 1, highest_degree, usual);
  if (section.has("quad-pts")) return read_named_rule(section, "quad-pts", element, degree);
  if (tensor && !section.has("quad-deg")) return *smallest(family(element, "gauss-legendre"), degree);
  std::vector<PointSet> all;
  for (const std::string& name : family_names(element)) {
    for (PointSet& set : family(element, name)) all.push_back(std::move(set));
  }
  const auto rule = smallest(all, degree);
  // The two sides of a face can share only symmetric points.
  if (!rule && for_face) section.fail("quad-deg", "is higher than that of any symmetric rule");
  return rule ? *rule : exact_rule(element, degree);
}

struct AntiAliasing {
  bool flux = false;
  bool faces = false;
};

AntiAliasing read_anti_aliasing(Section& solver, const Case& model) {
  AntiAliasing wanted;
  const std::string list = solver.text("anti-alias", "none") + ",";
  for (std::size_t start = 0; start < list.size(); start = list.find(',', start) + 1) {
    const std::string word(trim(list.substr(start, list.find(',', start) - start)));
    if (word == "none") continue;
    if (word != "flux" && word != "surf-flux")
      solver.fail("anti-alias", "takes flux, surf-flux or both, not \"" + word + '"');
    if (model.filter) solver.fail("anti-alias", "cannot be combined with the entropy filter");
    (word == "flux" ? wanted.flux : wanted.faces) = true;
  }
  return wanted;
}

/// Refuses tangled elements, and finds whether all are affine.
void check_geometry(const Mesh& mesh, const ElementGroup& group, Discretisation& method) {
  const Mapping::Sites sites = method.mapping.sites(method.operators.basis.nodes());
  // Just inside the corners: a straight angle there does no harm, but a reflex one folds the element.
  Points corners;
  for (const Point& corner : group.topology->corners)
    corners.push_back(corner + 1e-3 * (centroid(group.topology->corners) - corner));
  std::vector<Dense> slopes;
  for (int axis = 0; axis < mesh.dimension; ++axis)
    slopes.push_back(method.mapping.shape_functions().at(corners, axis));
  for (int e = 0; e < group.size(); ++e) {
    const Dense nodes = mesh.coordinates(group, e);
    if (method.mapping.is_affine(nodes)) continue;
    method.affine = false;
    const bool folded = group.geometric_order == 1 && !Mapping::keeps_orientation(slopes, nodes);
    if (folded || !std::ranges::all_of(method.mapping.metrics(sites, nodes),
                                       [](const Metric& m) { return m.determinant > 0; })) {
      throw InputError({mesh.file}, mesh.describe(group, e) +
                                        " is tangled or flat: its Jacobian is not positive throughout");
    }
  }
}

}  // namespace

std::optional<PointSet> read_rule(Section& section, const Topology& element, const std::string& usual) {
  const int common = section.integer("quad-deg", 0, highest_degree, 0);
  const int degree = section.integer("quad-deg-" + element.name, 0, highest_degree, common);
  if (degree == 0) return std::nullopt;
  if (const std::string key = "quad-pts-" + element.name; section.has(key))
    return read_named_rule(section, key, element, degree);
  const auto rule = smallest(family(element, usual), degree);
  return rule ? *rule : exact_rule(element, degree);
}

std::vector<PointSet> read_volume_rules(Ini& ini, Section& section, const Case& model) {
  std::vector<PointSet> rules;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const Topology& element = *model.mesh.groups[g].topology;
    const Basis& basis = model.groups[g].operators.basis;
    const auto rule = read_rule(section, element, ini["solver-elements-" + element.name].text("soln-pts"));
    rules.push_back(rule.value_or(PointSet{basis.nodes(), basis.weights()}));
  }
  return rules;
}

std::vector<Discretisation> read_discretisation(Ini& ini, const Case& model, int order) {
  std::vector<Discretisation> groups;
  const AntiAliasing anti_aliasing = read_anti_aliasing(ini["solver"], model);
  for (const ElementGroup& group : model.mesh.groups) {
    const Topology& element = *group.topology;
    Section& section = ini["solver-elements-" + element.name];
    ElementPoints points{.solution = read_nodes(section, "soln-pts", element, order),
                         .projected_faces = anti_aliasing.faces};
    if (anti_aliasing.flux) points.quadrature = read_anti_aliasing_rule(section, element, order, false);
    for (int f = 0; f < element.face_count(); ++f) {
      const Topology& face = element.face(f);
      Section& interface = ini["solver-interfaces-" + face.name];
      points.faces[face.shape] = read_nodes(interface, "flux-pts", face, order);
      if (anti_aliasing.faces)
        points.faces[face.shape] = read_anti_aliasing_rule(interface, face, order, true);
    }
    groups.push_back({points, Operators(element, order, points),
                      Mapping(element, group.geometric_order, order), true,
                      read_rule(ini["soln-ics"], element, section.text("soln-pts"))});
    check_geometry(model.mesh, group, groups.back());
  }
  return groups;
}

}  // namespace fluvia::cfd
