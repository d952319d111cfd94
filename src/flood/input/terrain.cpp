#include "flood/input/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::flood {

double TriangleMesh::bed(int cell) const {
  const auto [a, b, c] = corners[cell];
  return (elevations[a] + elevations[b] + elevations[c]) / 3;
}

bool TriangleMesh::holds(int cell, const Point& point) const {
  for (int side = 0; side < 3; ++side) {
    const Point from = nodes[corners[cell][side]];
    const Point edge = nodes[corners[cell][(side + 1) % 3]] - from;
    if (cross(edge, point - from) < -1e-9 * (edge.x * edge.x + edge.y * edge.y)) return false;
  }
  return true;
}

double TriangleMesh::elevation(int cell, const Point& point) const {
  const auto [a, b, c] = corners[cell];
  const Point to_b = nodes[b] - nodes[a];
  const Point to_c = nodes[c] - nodes[a];
  const Point to_point = point - nodes[a];
  return elevations[a] + ((elevations[b] - elevations[a]) * cross(to_point, to_c) +
                          (elevations[c] - elevations[a]) * cross(to_b, to_point)) /
                             cross(to_b, to_c);
}

Face TriangleMesh::twin(const Face& face) const {
  const int other = neighbours[face.cell][face.side];
  return {other,
          static_cast<int>(std::ranges::find(neighbours[other], face.cell) - neighbours[other].begin())};
}

std::vector<int> TriangleMesh::near(const Extent& extent) const {
  if (!tree) {
    std::vector<Extent> boxes(corners.size());
    for (std::size_t cell = 0; cell < corners.size(); ++cell) {
      Extent& box = boxes[cell];
      for (const int node : corners[cell]) box.include(nodes[node]);
      const double slack = 1e-8 * (box.high - box.low).length();  // More than `holds` allows.
      box = {box.low - Point{slack, slack}, box.high + Point{slack, slack}};
    }
    tree.emplace(boxes);
  }
  return tree->near(extent);
}

double Terrain::datum() const {
  double lowest = INFINITY;
  for (const double z : bed) lowest = z < lowest ? z : lowest;
  return std::floor(lowest);
}

int Terrain::active_cells() const {
  return static_cast<int>(std::ranges::count_if(bed, [](double z) { return !std::isnan(z); }));
}

Point Terrain::centre(int cell) const {
  if (grid) {
    const int row = cell / grid->columns;
    return {grid->west + (cell % grid->columns + 0.5) * grid->dx, grid->south + (row + 0.5) * grid->dy};
  }
  const auto [a, b, c] = mesh.corners[cell];
  const std::vector<Point>& nodes = mesh.nodes;
  return {(nodes[a].x + nodes[b].x + nodes[c].x) / 3, (nodes[a].y + nodes[b].y + nodes[c].y) / 3};
}

double Terrain::area(int cell) const {
  if (grid) return grid->dx * grid->dy;
  const auto [a, b, c] = mesh.corners[cell];
  return cross(mesh.nodes[b] - mesh.nodes[a], mesh.nodes[c] - mesh.nodes[a]) / 2;
}

std::array<Point, 2> Terrain::ends(const Face& face) const {
  const auto [cell, side] = face;
  if (!grid) return {mesh.nodes[mesh.corners[cell][side]], mesh.nodes[mesh.corners[cell][(side + 1) % 3]]};
  const Point middle = centre(cell);
  const double x = (side % 2 - 0.5) * grid->dx;
  const double y = (side % 2 - 0.5) * grid->dy;
  const Point last{middle.x + (side < 2 ? x : -x), middle.y + y};
  return {Point{middle.x + x, middle.y + (side < 2 ? -y : y)}, last};
}

double Terrain::length(const Face& face) const {
  if (grid) return face.side < 2 ? grid->dy : grid->dx;
  const auto [from, to] = ends(face);
  return (to - from).length();
}

Point Terrain::normal(const Face& face) const {
  const auto [from, to] = ends(face);
  return Point{to.y - from.y, from.x - to.x} * (1 / (to - from).length());
}

double Terrain::bed_at(const Face& face) const {
  if (grid) return bed[face.cell];
  const auto& corners = mesh.corners[face.cell];
  return (mesh.elevations[corners[face.side]] + mesh.elevations[corners[(face.side + 1) % 3]]) / 2;
}

int Terrain::side_of(const Face& face) const {
  const int outside = beyond(face);
  if (outside < 0) return face.side;
  return margins.empty() ? -1 : margins[outside];
}

int Terrain::beyond(const Face& face) const {
  const auto [cell, side] = face;
  if (!grid) return mesh.neighbours[cell][side];
  const int step = side % 2 == 0 ? -1 : 1;
  const int column = cell % grid->columns + (side < 2 ? step : 0);
  const int row = cell / grid->columns + (side < 2 ? 0 : step);
  const bool inside = column >= 0 && column < grid->columns && row >= 0 && row < grid->rows;
  return inside ? row * grid->columns + column : -1;
}

double Terrain::narrowness(int cell) const {
  double perimeter = 0;
  for (int side = 0; side < sides(); ++side) perimeter += length({cell, side});
  return perimeter / (2 * area(cell));
}

Extent Terrain::extent() const {
  if (grid) return extent_of(*grid);
  Extent all;
  for (const auto& corners : mesh.corners) {
    for (const int node : corners) all.include(mesh.nodes[node]);
  }
  return all;
}

std::optional<int> Terrain::cell_at(const Point& point) const {
  if (grid) return grid->cell_at(point.x, point.y);
  std::optional<int> first;
  for (const int cell : mesh.near({point, point})) {
    if (cell < first.value_or(cells()) && mesh.holds(cell, point)) first = cell;
  }
  return first;
}

std::vector<int> Terrain::cells_near(const Extent& extent) const {
  std::vector<int> found;
  if (grid) {
    const auto index = [](double cells_in, int count) {
      return static_cast<int>(std::clamp(cells_in, 0.0, count - 1.0));
    };
    const auto column_of = [&](double x) { return index((x - grid->west) / grid->dx, grid->columns); };
    const auto row_of = [&](double y) { return index((y - grid->south) / grid->dy, grid->rows); };
    for (int row = row_of(extent.low.y); row <= row_of(extent.high.y); ++row) {
      for (int column = column_of(extent.low.x); column <= column_of(extent.high.x); ++column)
        found.push_back(row * grid->columns + column);
    }
  } else {
    found = mesh.near(extent);
    std::ranges::sort(found);
  }
  std::erase_if(found, [&](int cell) { return !active(cell); });
  return found;
}

std::vector<int> Terrain::cells_within(const Point& middle, double radius) const {
  if (radius <= 0) return {};
  std::vector<int> found = cells_near({middle - Point{radius, radius}, middle + Point{radius, radius}});
  std::erase_if(found, [&](int cell) {
    const Point away = centre(cell) - middle;
    return !(dot(away, away) <= radius * radius);
  });
  return found;
}

std::vector<Face> Terrain::rim(bool inner) const {
  std::vector<Face> faces;
  for (int cell = 0; cell < cells(); ++cell) {
    for (int side = 0; side < sides() && active(cell); ++side) {
      const int other = beyond({cell, side});
      if (inner ? other >= 0 && !active(other) : other < 0) faces.push_back({cell, side});
    }
  }
  return faces;
}

std::string Terrain::describe(int cell) const {
  const Point at = centre(cell);
  const std::string name = grid ? fmt::format("the cell in column {}, row {} from the north",
                                              cell % grid->columns + 1, grid->rows - cell / grid->columns)
                                : fmt::format("cell {}", cell + 1);
  return fmt::format("{} (x {:.10g}, y {:.10g})", name, at.x, at.y);
}

}  // namespace fluvia::flood
