#include "cfd/input/region.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/text.hpp"

namespace fluvia::cfd {
namespace {

using Solid = std::function<bool(const Point&)>;
using Numbers = std::span<const double>;

Point point_from(Numbers numbers, int first, int dimension = 3) {
  Point point{};
  std::copy_n(&numbers[first], dimension, point.begin());
  return point;
}

Solid box(Numbers numbers, int dimension) {
  return
      [a = point_from(numbers, 0, dimension), b = point_from(numbers, dimension, dimension)](const Point& x) {
        for (int axis = 0; axis < 3; ++axis) {
          if (x[axis] < std::min(a[axis], b[axis]) || x[axis] > std::max(a[axis], b[axis])) return false;
        }
        return true;
      };
}

Solid ellipsoid(const Point& centre, const Point& radii) {
  return [=](const Point& x) {
    const Point offset = x - centre;
    return length({offset[0] / radii[0], offset[1] / radii[1], offset[2] / radii[2]}) <= 1;
  };
}

/// `numbers` starts with the centres of the two ends.
Solid frustum(Numbers numbers, double first_radius, double last_radius) {
  return [=, start = point_from(numbers, 0),
          axis = point_from(numbers, 3) - point_from(numbers, 0)](const Point& x) {
    const double way = inner(x - start, axis) / inner(axis, axis);
    return way >= 0 && way <= 1 &&
           length(x - start - way * axis) <= first_radius + way * (last_radius - first_radius);
  };
}

struct SolidKind {
  const char* name;
  const char* arguments;
  std::array<int, 2> numbers;  ///< In two dimensions and in three; 0 if there is no such shape.
  Solid (*make)(Numbers, int dimension);
};

const std::vector<SolidKind> solid_kinds = {
    {"box", "two opposite corners", {4, 6}, box},
    {"sphere",
     "a centre and a radius",
     {3, 4},
     [](Numbers n, int d) {
       return ellipsoid(point_from(n, 0, d), {n[d], n[d], n[d]});
     }},
    {"ellipsoid",
     "a centre and three radii",
     {0, 6},
     [](Numbers n, int) { return ellipsoid(point_from(n, 0), point_from(n, 3)); }},
    {"cylinder", "two ends and a radius", {0, 7}, [](Numbers n, int) { return frustum(n, n[6], n[6]); }},
    {"cone", "two ends and a radius", {0, 7}, [](Numbers n, int) { return frustum(n, n[6], 0); }},
    {"conical_frustum", "two ends and two radii", {0, 8}, [](Numbers n, int) {
       return frustum(n, n[6], n[7]);
     }}};

/// `solid`, turned about the origin by Euler's angles in degrees: about z, y and x.
Solid turned(Solid solid, std::vector<double> angles) {
  return [solid = std::move(solid), angles = std::move(angles)](Point x) {
    for (int k = 0; k < std::ssize(angles); ++k) {
      const double back = -angles[k] * std::numbers::pi / 180;
      double& first = x[(3 - k) % 3];
      double& second = x[(4 - k) % 3];
      const double before = first;
      first = std::cos(back) * before - std::sin(back) * second;
      second = std::sin(back) * before + std::cos(back) * second;
    }
    return solid(x);
  };
}

std::vector<double> numbers_in(std::string_view text, const Section& section) {
  std::vector<double> numbers;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("[](),="), text.size());
    if (const std::string_view word = trim(text.substr(0, end)); !word.empty()) {
      const auto number = parse_number(word);
      if (!number) section.fail("region", fmt::format("has \"{}\" where a number belongs", word));
      numbers.push_back(*number);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return numbers;
}

Solid read_solid(std::string_view name, std::string_view arguments, const Section& section, int dimension) {
  std::vector<std::string> names;
  for (const SolidKind& kind : solid_kinds) {
    const int count = kind.numbers[dimension - 2];
    if (count > 0) names.emplace_back(kind.name);
    if (count == 0 || name != kind.name) continue;
    const std::size_t rotation = arguments.find("rot");
    const std::vector<double> numbers = numbers_in(arguments.substr(0, rotation), section);
    if (std::ssize(numbers) != count)
      section.fail("region",
                   fmt::format("must give {} {}, in {} dimensions", name, kind.arguments, dimension));
    if (rotation == std::string_view::npos) return kind.make(numbers, dimension);
    const std::vector<double> angles = numbers_in(arguments.substr(rotation + 3), section);
    if (angles.size() != (dimension == 2 ? 1 : 3))
      section.fail("region", "must give rot one angle in two dimensions, and three in three");
    return turned(kind.make(numbers, dimension), angles);
  }
  section.fail("region",
               fmt::format("has the shape \"{}\"; the shapes here are {}", name, join(names, ", ")));
}

Solid read_solids(std::string_view text, const Section& section, int dimension) {
  std::vector<std::pair<bool, Solid>> terms;
  for (; !text.empty(); text = trim(text)) {
    const bool adds = terms.empty() || text.front() == '+';
    if (!terms.empty() && !adds && text.front() != '-') section.fail("region", "must join shapes by + or -");
    if (!terms.empty()) text.remove_prefix(1);
    const std::size_t opening = std::min(text.find('('), text.size());
    std::size_t end = opening + 1;
    for (int depth = 1; depth > 0; ++end) {
      if (end >= text.size()) section.fail("region", "lacks a bracket");
      if (text[end] == '(') ++depth;
      if (text[end] == ')') --depth;
    }
    terms.emplace_back(adds, read_solid(trim(text.substr(0, opening)), text.substr(opening, end - opening),
                                        section, dimension));
    text.remove_prefix(end);
  }
  return [terms](const Point& x) {
    bool inside = false;
    for (const auto& [adds, solid] : terms) inside = solid(x) ? adds : inside;
    return inside;
  };
}

/// The elements for which `holds(group, index)`.
std::vector<std::vector<bool>> elements_where(const Mesh& mesh, const std::function<bool(int, int)>& holds) {
  std::vector<std::vector<bool>> chosen(mesh.groups.size());
  for (int g = 0; g < std::ssize(mesh.groups); ++g) {
    for (int e = 0; e < mesh.groups[g].size(); ++e) chosen[g].push_back(holds(g, e));
  }
  return chosen;
}

bool has_neighbour(const ElementGroup& group, int element,
                   const std::function<bool(const Neighbour&)>& such) {
  for (int face = 0; face < group.topology->face_count(); ++face) {
    if (such(group.across(element, face))) return true;
  }
  return false;
}

}  // namespace

Region read_region(Section& section, const Mesh& mesh) {
  const std::string text = section.text("region", "*");
  Region region;
  if (text == "*") return region;
  if (text.find('(') != std::string::npos) {
    region.shape = read_solids(text, section, mesh.dimension);
    region.elements = elements_where(mesh, [&](int g, int e) {
      Points points;
      for (const int node : mesh.groups[g].element(e)) points.push_back(mesh.nodes[node]);
      return region.shape(centroid(points)) || std::ranges::any_of(points, std::cref(region.shape));
    });
    return region;
  }
  const int boundary = mesh.find_boundary(text);
  if (boundary < 0)
    section.fail("region",
                 "must be shapes, or the name of a boundary; the mesh has: " + join(mesh.boundaries, ", "));
  region.elements = elements_where(mesh, [&](int g, int e) {
    return has_neighbour(mesh.groups[g], e,
                         [&](const Neighbour& far) { return far.group < 0 && far.index == boundary; });
  });
  return region;
}

Region read_written_region(Section& section, const Mesh& mesh) {
  Region region = read_region(section, mesh);
  const auto inside = [&](const Neighbour& far) {
    return far.group >= 0 && region.has_element(far.group, far.index);
  };
  if (section.choice("region-type", {"volume", "surface"}, 0) == 1) {
    region.elements = elements_where(mesh, [&](int g, int e) {
      return region.has_element(g, e) && has_neighbour(mesh.groups[g], e, std::not_fn(inside));
    });
  }
  for (int layer = section.integer("region-expand", 0, 100, 0); layer > 0; --layer) {
    region.elements = elements_where(mesh, [&](int g, int e) {
      return region.has_element(g, e) || has_neighbour(mesh.groups[g], e, inside);
    });
  }
  const auto is_empty = [](const std::vector<bool>& group) {
    return std::count(group.begin(), group.end(), true) == 0;
  };
  if (!region.elements.empty() && std::ranges::all_of(region.elements, is_empty))
    section.fail("region", "holds no element of the mesh");
  return region;
}

}  // namespace fluvia::cfd
