#include "flood/input/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::flood {

void Extent::include(const Point& point) {
  low = {std::min(low.x, point.x), std::min(low.y, point.y)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y)};
}

std::string Extent::text() const {
  return fmt::format("x {:.10g} to {:.10g}, y {:.10g} to {:.10g}", low.x, high.x, low.y, high.y);
}

Extent extent_of(const formats::RasterGrid& grid) {
  return {{grid.west, grid.south}, {grid.east(), grid.north()}};
}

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
  for (int cell = 0; cell < cells(); ++cell) {
    if (mesh.holds(cell, point)) return cell;
  }
  return {};
}

std::vector<int> Terrain::cells_within(const Point& middle, double radius) const {
  std::vector<int> found;
  for (int cell = 0; cell < cells() && radius > 0; ++cell) {
    const Point away = centre(cell) - middle;
    if (away.x * away.x + away.y * away.y <= radius * radius && active(cell)) found.push_back(cell);
  }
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
