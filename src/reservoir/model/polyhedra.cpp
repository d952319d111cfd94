#include "reservoir/model/polyhedra.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::reservoir {
namespace {

Point mean_of(const std::vector<Point>& points, const CellPoints& chosen) {
  Point sum;
  for (const int point : chosen) sum = sum + points[point];
  return (1.0 / static_cast<double>(chosen.size())) * sum;
}

struct Polygon {
  Point centre;
  Point area;
};

Polygon polygon_of(const std::vector<Point>& points, const CellPoints& corners) {
  const Point middle = mean_of(points, corners);
  Point area;
  Point moment;
  double weights = 0;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const Point a = points[corners[k]] - middle;
    const Point b = points[corners[(k + 1) % corners.size()]] - middle;
    const Point triangle = 0.5 * cross(a, b);
    area = area + triangle;
    moment = moment + (norm(triangle) / 3) * (a + b);
    weights += norm(triangle);
  }
  return {weights > 0 ? middle + (1 / weights) * moment : middle, area};
}

Point away_from(const Point& inside, const Polygon& face) {
  return dot(face.area, face.centre - inside) < 0 ? -1 * face.area : face.area;
}

int main_axis(const Point& vector) {
  const std::array sizes{std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)};
  return static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
}

std::array<double, 3> extents_of(const std::vector<Point>& points, const CellPoints& corners) {
  std::array<double, 3> extents{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(corners, {}, [&](int point) { return points[point][axis]; });
    extents[axis] = points[high][axis] - points[low][axis];
  }
  return extents;
}

/// A face or an edge of a cell, under a name that its neighbours give it too.
struct Piece {
  std::array<int, 4> name{-1, -1, -1, -1};
  int cell = 0;
  int number = 0;  ///< Within the cell.

  Piece(const CellPoints& corners, int owner, int place) : cell(owner), number(place) {
    std::ranges::copy(corners, name.begin());
    std::ranges::sort(name);
  }
};

/// Calls `visit` with each set of pieces that share their name, in the order of their cells.
template <class Visit>
void for_each_shared(std::vector<Piece> pieces, const Visit& visit) {
  std::ranges::stable_sort(pieces, {}, &Piece::name);
  for (auto first = pieces.begin(); first != pieces.end();) {
    const auto end =
        std::find_if(first, pieces.end(), [&](const Piece& piece) { return piece.name != first->name; });
    visit(std::span<const Piece>(first, end));
    first = end;
  }
}

std::array<int, 2> edge_of(const CellPoints& polygon, std::size_t number) {
  const auto [low, high] = std::minmax(polygon[number], polygon[(number + 1) % polygon.size()]);
  return {low, high};
}

}  // namespace

std::vector<CellPoints> faces_of(const CellPoints& cell) {
  static const std::map<std::size_t, std::vector<CellPoints>> by_points{
      {4, {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}},
      {5, {{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}},
      {6, {{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}},
      {8, {{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}}}};
  if (!by_points.contains(cell.size())) return {};
  std::vector<CellPoints> faces = by_points.at(cell.size());
  for (CellPoints& face : faces) {
    for (int& corner : face) corner = cell[corner];
  }
  return faces;
}

Polyhedra::Polyhedra(std::vector<Point> points, std::vector<CellPoints> cells,
                     const std::vector<CellPoints>& fractures, std::span<const double> apertures,
                     const Location& where)
    : points_(std::move(points)), cells_(std::move(cells)), first_fracture_(size()) {
  cells_.insert(cells_.end(), fractures.begin(), fractures.end());
  for (int cell = 0; cell < first_fracture_; ++cell) measure_cell(cell, where);
  for (int cell = first_fracture_; cell < size(); ++cell)
    measure_fracture(cell, apertures[cell - first_fracture_], where);
  join_fractures(apertures, join_cells(apertures, where));
}

void Polyhedra::measure_cell(int cell, const Location& where) {
  const Point middle = mean_of(points_, cells_[cell]);
  double volume = 0;
  Point moment;
  for (const CellPoints& corners : faces_of(cells_[cell])) {
    const Polygon face = polygon_of(points_, corners);
    const double pyramid = std::abs(dot(face.area, face.centre - middle)) / 3;
    if (!(pyramid > 0))
      throw InputError(where, fmt::format("cell {} is flat, or has a face without area", cell + 1));
    volume += pyramid;
    moment = moment + (0.75 * pyramid) * (face.centre - middle);
  }
  centres_.push_back(middle + (1 / volume) * moment);
  std::array<double, 3> sizes = extents_of(points_, cells_[cell]);
  // A cell that fills its whole height keeps that, so that a well through a layer has the layer's length.
  const double shrink = std::sqrt(volume / (sizes[0] * sizes[1] * sizes[2]));
  const bool is_layer = cells_[cell].size() >= 6;
  for (int axis = 0; axis < (is_layer ? 2 : 3); ++axis)
    sizes[axis] *= is_layer ? shrink : std::cbrt(shrink * shrink);
  shapes_.push_back({.volume = volume, .top = centres_.back().z - sizes[2] / 2, .size = sizes});
}

void Polyhedra::measure_fracture(int cell, double aperture, const Location& where) {
  const Polygon face = polygon_of(points_, cells_[cell]);
  if (!(norm(face.area) > 0))
    throw InputError(where, fmt::format("the fracture that is cell {} has no area", cell + 1));
  centres_.push_back(face.centre);
  std::array<double, 3> sizes = extents_of(points_, cells_[cell]);
  const int across = main_axis(face.area);
  const double scale = std::sqrt(norm(face.area) / (sizes[(across + 1) % 3] * sizes[(across + 2) % 3]));
  for (double& size : sizes) size *= scale;
  sizes[across] = aperture;
  shapes_.push_back(
      {.volume = aperture * norm(face.area), .top = face.centre.z - sizes[2] / 2, .size = sizes});
}

std::vector<std::array<int, 2>> Polyhedra::join_cells(std::span<const double> apertures,
                                                      const Location& where) {
  std::vector<Piece> pieces;
  for (int cell = 0; cell < size(); ++cell) {
    int number = 0;
    for (const CellPoints& face :
         is_fracture(cell) ? std::vector<CellPoints>{cells_[cell]} : faces_of(cells_[cell]))
      pieces.emplace_back(face, cell, number++);
  }
  std::vector<std::array<int, 2>> outer_edges;
  for_each_shared(std::move(pieces), [&](std::span<const Piece> shared) {
    const int last = shared.back().cell;
    if (is_fracture(last) && (shared.size() != 3 || is_fracture(shared[1].cell)))
      throw InputError(
          where,
          fmt::format("the fracture that is cell {} must lie alone on a face between two cells", last + 1));
    if (!is_fracture(last) && shared.size() > 2)
      throw InputError(where, fmt::format("cells {}, {} and {} share one face", shared[0].cell + 1,
                                          shared[1].cell + 1, last + 1));
    const CellPoints corners = faces_of(cells_[shared[0].cell])[shared[0].number];
    const Polygon face = polygon_of(points_, corners);
    Junction between{.centre = face.centre};
    for (const Piece& piece : shared.first(std::min<std::size_t>(shared.size(), 2))) {
      const Point area = away_from(centres_[piece.cell], face);
      between.sides.push_back({piece.cell, area, dot(direction(area), face.centre - centres_[piece.cell])});
    }
    if (shared.size() > 1 && dot(between.sides[0].area, between.sides[1].area) > 0)
      throw InputError(where, fmt::format("cells {} and {} overlap", shared[0].cell + 1, shared[1].cell + 1));
    if (is_fracture(last)) {
      for (const Junction::Side& side : between.sides)
        junctions_.push_back(
            {face.centre, {side, {last, -1 * side.area, apertures[last - first_fracture_] / 2}}});
      return;
    }
    junctions_.push_back(between);
    if (shared.size() > 1) return;
    add_outer_side(between);
    for (std::size_t k = 0; k < corners.size(); ++k) outer_edges.push_back(edge_of(corners, k));
  });
  std::ranges::sort(outer_edges);
  return outer_edges;
}

void Polyhedra::join_fractures(std::span<const double> apertures,
                               const std::vector<std::array<int, 2>>& outer_edges) {
  std::vector<Piece> pieces;
  for (int cell = first_fracture_; cell < size(); ++cell) {
    for (int k = 0; k < std::ssize(cells_[cell]); ++k) {
      const auto [low, high] = edge_of(cells_[cell], k);
      pieces.emplace_back(CellPoints{low, high}, cell, k);
    }
  }
  for_each_shared(std::move(pieces), [&](std::span<const Piece> shared) {
    const std::array<int, 2> edge = edge_of(cells_[shared[0].cell], shared[0].number);
    const Point along = points_[edge[1]] - points_[edge[0]];
    if (norm(along) == 0) return;
    Junction& line = junctions_.emplace_back(Junction{.centre = points_[edge[0]] + 0.5 * along});
    for (const Piece& piece : shared) {
      const Point reach = line.centre - centres_[piece.cell];
      const Point across = reach - (dot(reach, along) / dot(along, along)) * along;
      line.sides.push_back({piece.cell,
                            (apertures[piece.cell - first_fracture_] * norm(along)) * direction(across),
                            norm(across)});
    }
    if (shared.size() == 1 && std::ranges::binary_search(outer_edges, edge)) add_outer_side(line);
  });
}

void Polyhedra::add_outer_side(const Junction& junction) {
  const Junction::Side& side = junction.sides.front();
  const int axis = main_axis(side.area);
  CellSide& sum = outer_sides_[{side.cell, axis, side.area[axis] > 0}];
  const double share = norm(side.area) / (sum.area + norm(side.area));
  sum = {.area = sum.area + norm(side.area),
         .distance = std::lerp(sum.distance, side.distance, share),
         .depth = std::lerp(sum.depth, junction.centre.z, share)};
}

CellSide Polyhedra::outer_side(int cell, int axis, bool forwards) const {
  const auto found = outer_sides_.find({cell, axis, forwards});
  return found == outer_sides_.end() ? CellSide() : found->second;
}

}  // namespace fluvia::reservoir
