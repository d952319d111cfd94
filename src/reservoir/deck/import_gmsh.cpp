#include <algorithm>
#include <map>

#include "formats/mesh_file.hpp"
#include "reservoir/deck/editing.hpp"
#include "reservoir/deck/read_polyhedra.hpp"
#include "reservoir/model/polyhedra.hpp"

namespace fluvia::reservoir {
namespace {

struct Element {
  CellPoints points;
  int group = 0;  ///< 0: none.
};

/// The elements of one dimension, by their corners. Those of a flat mesh are drawn out into a layer.
std::vector<Element> elements_of(const formats::MeshFile& file, int dimension, bool is_flat) {
  constexpr std::array corner_counts{1, 2, 3, 4, 4, 8, 6, 5};  // By `ElementShape`.
  std::vector<Element> elements;
  for (const formats::ElementBlock& block : file.blocks) {
    if (block.type.dimension() != dimension) continue;
    for (int k = 0; k < block.size(); ++k) {
      const auto corners = block.element(k).first(corner_counts[static_cast<int>(block.type.shape)]);
      Element& element = elements.emplace_back(
          Element{{corners.begin(), corners.end()}, block.groups.empty() ? 0 : block.groups.front()});
      if (!is_flat) continue;
      for (const int corner : corners) element.points.push_back(corner + static_cast<int>(file.nodes.size()));
      if (dimension == 1) std::swap(element.points[2], element.points[3]);
    }
  }
  return elements;
}

/// Those that are in a physical group, and lie between two cells.
std::vector<Element> fractures_among(std::vector<Element> surfaces, const std::vector<Element>& cells) {
  const auto name_of = [](CellPoints points) {
    std::ranges::sort(points);
    return points;
  };
  std::map<CellPoints, int> neighbours;
  for (const Element& surface : surfaces) neighbours[name_of(surface.points)] = 0;
  for (const Element& cell : cells) {
    for (const CellPoints& face : faces_of(cell.points)) {
      if (const auto found = neighbours.find(name_of(face)); found != neighbours.end()) ++found->second;
    }
  }
  std::erase_if(surfaces, [&](const Element& surface) {
    return surface.group == 0 || neighbours[name_of(surface.points)] == 1;
  });
  return surfaces;
}

/// x, y and depth. The file's z points upwards, or for a section its y.
std::vector<double> coordinates_of(const formats::MeshFile& file, const Record& record, bool is_flat) {
  const double thickness = record.number(2, 1);
  const bool is_section = record.choice(3, {"MAP", "SECTION"}, 0) == 1;
  if (thickness <= 0) record.fail("the thickness in item 2 must be positive");
  if (!is_flat && (record.has(2) || is_section))
    record.fail("items 2 and 3 are for a mesh of triangles and quadrilaterals");
  const double datum = record.number(4, 0);
  std::vector<double> numbers;
  for (int layer = 0; layer <= int{is_flat}; ++layer) {
    for (const auto& [x, y, z] : file.nodes) {
      const Point at =
          is_section ? Point{x, layer * thickness, datum - y} : Point{x, y, datum - z + layer * thickness};
      numbers.insert(numbers.end(), {at.x, at.y, at.z});
    }
  }
  return numbers;
}

}  // namespace

void import_gmsh(const Keyword& importer, std::vector<Keyword>& keywords) {
  const formats::MeshFile file = formats::read_gmsh(importer.record().text(1));
  const bool is_flat =
      std::ranges::none_of(file.blocks, [](const auto& block) { return block.type.dimension() == 3; });
  const std::vector<Element> cells = elements_of(file, is_flat ? 2 : 3, is_flat);
  if (cells.empty())
    importer.fail("names a file without surfaces or volumes; put those into a physical group");
  const std::vector<Element> fractures = fractures_among(elements_of(file, is_flat ? 1 : 2, is_flat), cells);

  const auto add = [&](const char* name, const std::vector<double>& numbers) {
    keywords.push_back(make_numbers(importer.where, Section::grid, name, numbers));
  };
  add("MESHPTS", coordinates_of(file, importer.record(), is_flat));
  std::vector<double> groups;
  for (const auto& [name, elements] : {std::pair("MESHCELL", &cells), std::pair("MESHFRAC", &fractures)}) {
    std::vector<double> numbers;
    for (const Element& element : *elements) {
      numbers.push_back(static_cast<double>(element.points.size()));
      for (const int point : element.points) numbers.push_back(point + 1);
      groups.push_back(std::max(element.group, 1));
    }
    if (!numbers.empty()) add(name, numbers);
  }
  add("FLUXNUM", groups);
  add("MULTNUM", groups);
  if (std::ranges::count(keywords, "DIMENS", &Keyword::name) > 0) return;
  const auto after_runspec = std::ranges::find_if(
      keywords, [](const Keyword& keyword) { return keyword.section > Section::runspec; });
  keywords.insert(after_runspec, make_keyword(importer.where, Section::runspec, "DIMENS",
                                              {{std::to_string(groups.size()), "1", "1"}}));
}

}  // namespace fluvia::reservoir
