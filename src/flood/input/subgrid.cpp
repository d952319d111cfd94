#include "flood/input/subgrid.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace fluvia::flood {
namespace {

/// Pixels by the level at which water gets to them, lowest first.
using Frontier =
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>>;

/// The pixels of a cell. The last column and row of cells may have fewer.
struct Block {
  int first_column, first_row, columns, rows, pitch;

  Block(const Subgrid& fine, const Terrain& coarse, int cell)
      : first_column(cell % coarse.grid->columns * fine.columns),
        first_row(cell / coarse.grid->columns * fine.rows),
        columns(std::min(fine.columns, fine.ground.grid->columns - first_column)),
        rows(std::min(fine.rows, fine.ground.grid->rows - first_row)),
        pitch(fine.ground.grid->columns) {}

  int pixel(int column, int row) const { return (first_row + row) * pitch + first_column + column; }
  bool holds(int column, int row) const { return column >= 0 && row >= 0 && column < columns && row < rows; }
};

/// Of several as low, the one nearest to the middle. -1 if none has data.
int lowest_pixel(const Terrain& ground, const Block& block) {
  std::pair<double, double> least{INFINITY, 0};
  int lowest = -1;
  for (int row = 0; row < block.rows; ++row) {
    for (int column = 0; column < block.columns; ++column) {
      const int pixel = block.pixel(column, row);
      const std::pair rank(ground.bed[pixel],
                           square(column - (block.columns - 1) / 2.0) + square(row - (block.rows - 1) / 2.0));
      if (!ground.active(pixel) || rank >= least) continue;
      least = rank;
      lowest = pixel;
    }
  }
  return lowest;
}

double crest_at(const PixelCrests& crests, const Face& face) {
  const auto found = crests.find(face);
  return found == crests.end() ? -INFINITY : found->second;
}

/// Lets water rise from a cell's lowest pixel, and notes in `levels` when it gets to each of the others.
void fill_block(const Terrain& ground, const Block& block, int lowest, const PixelCrests& crests,
                std::vector<double>& levels, Frontier& frontier) {
  constexpr std::array<std::pair<int, int>, 4> steps = {{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
  frontier.emplace(levels[lowest] = ground.bed[lowest], lowest);
  while (!frontier.empty()) {
    const auto [level, pixel] = frontier.top();
    frontier.pop();
    for (int side = 0; side < 4; ++side) {
      const int column = pixel % block.pitch - block.first_column + steps[side].first;
      const int row = pixel / block.pitch - block.first_row + steps[side].second;
      const int next = block.pixel(column, row);
      if (!block.holds(column, row) || !ground.active(next) || levels[next] <= level) continue;
      const double needed = std::max({level, ground.bed[next], crest_at(crests, {pixel, side})});
      if (needed < levels[next]) frontier.emplace(levels[next] = needed, next);
    }
  }
}

/// Gives a cell its pixels, with the levels at which its water gets to them.
void take_block(Subgrid& fine, const Block& block, int cell, int lowest, const PixelCrests& crests,
                Frontier& frontier) {
  fill_block(fine.ground, block, lowest, {}, fine.passes, frontier);
  if (!crests.empty()) fill_block(fine.ground, block, lowest, crests, fine.reaches, frontier);
  for (int row = 0; row < block.rows; ++row) {
    for (int column = 0; column < block.columns; ++column) {
      const int pixel = block.pixel(column, row);
      if (fine.ground.active(pixel)) fine.owners[pixel] = cell;
      if (crests.empty()) fine.reaches[pixel] = fine.passes[pixel];
    }
  }
}

/// Gives the pixels that lie behind a crest to the cell whose water gets there first.
void hand_over_hollows(Subgrid& fine, const PixelCrests& crests) {
  constexpr double marked_crest = 0.1;
  const Terrain& ground = fine.ground;
  std::vector<bool> is_hollow(ground.cells());
  for (int pixel = 0; pixel < ground.cells(); ++pixel)
    is_hollow[pixel] = fine.reaches[pixel] > ground.bed[pixel] + marked_crest;
  Frontier frontier;
  const auto offer = [&](const Face& way) {
    const int to = ground.beyond(way);
    if (to < 0 || !ground.active(way.cell) || !is_hollow[to]) return;
    const double level = std::max({fine.reaches[way.cell], ground.bed[to], crest_at(crests, way)});
    if (level >= fine.reaches[to]) return;
    fine.reaches[to] = level;
    fine.owners[to] = fine.owners[way.cell];
    frontier.emplace(level, to);
  };
  for (int pixel = 0; pixel < ground.cells(); ++pixel) {
    for (int side = 0; side < 4 && is_hollow[pixel]; ++side) {
      if (ground.beyond({pixel, side}) >= 0) offer(ground.twin({pixel, side}));
    }
  }
  while (!frontier.empty()) {
    const int pixel = frontier.top().second;
    frontier.pop();
    for (int side = 0; side < 4; ++side) offer({pixel, side});
  }
}

/// Calls `f(cell, values)` for each cell that has pixels, with the sorted values of those.
template <class F>
void for_each_cell_sorted(const Subgrid& fine, const std::vector<double>& by_pixel, int cells, const F& f) {
  std::vector<int> first(cells + 2);
  for (const int owner : fine.owners) first[owner + 2] += owner >= 0;
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<double> values(first.back());
  for (std::size_t pixel = 0; pixel < by_pixel.size(); ++pixel) {
    if (fine.owners[pixel] >= 0) values[first[fine.owners[pixel] + 1]++] = by_pixel[pixel];
  }
  for (int cell = 0; cell < cells; ++cell) {
    const std::span<double> own(values.data() + first[cell], first[cell + 1] - first[cell]);
    std::ranges::sort(own);
    if (!own.empty()) f(cell, own);
  }
}

void tabulate_storage(Subgrid& fine, Terrain& coarse) {
  constexpr double headroom = 2;  // In metres: the last interval lies above all the ground.
  StorageCurves& storage = fine.storage;
  const double share = 1.0 / (fine.columns * fine.rows);
  storage.heights.resize(std::size_t(coarse.cells()) * Knots::count);
  storage.last_depths.resize(coarse.cells());
  storage.covers.resize(coarse.cells());
  for_each_cell_sorted(fine, fine.ground.bed, coarse.cells(), [&](int cell, std::span<const double> beds) {
    const double lowest = coarse.bed[cell] = beds.front();
    double brim = 0;
    for (const double bed : beds) brim += share * (beds.back() - bed);
    storage.covers[cell] = share * static_cast<double>(beds.size());
    const double last = storage.last_depths[cell] = 1.2 * brim + headroom * storage.covers[cell];
    int wet = 1;
    double filled = 0;  // The sum of the wet pixels' heights.
    for (int k = 0; k < Knots::count; ++k) {
      const auto height = [&] { return (last * Knots::of_cell<double>(k) / share + filled) / wet; };
      while (wet < std::ssize(beds) && height() > beds[wet] - lowest) filled += beds[wet++] - lowest;
      storage.heights[std::size_t(cell) * Knots::count + k] = height();
    }
  });
}

}  // namespace

Pool<double> StorageCurves::pool(int cell, double mean_depth) const {
  return pool_of(mean_depth, last_depths[cell],
                 [&](int k) { return heights[std::size_t(cell) * Knots::count + k]; });
}

double StorageCurves::mean_depth(int cell, double height) const {
  const double* const own = &heights[std::size_t(cell) * Knots::count];
  const auto k = static_cast<int>(std::upper_bound(own + 1, own + Knots::count - 1, height) - own) - 1;
  return last_depths[cell] * std::lerp(Knots::of_cell<double>(k), Knots::of_cell<double>(k + 1),
                                       std::max(height - own[k], 0.0) / (own[k + 1] - own[k]));
}

std::vector<Strip> Subgrid::strips(const Terrain& coarse, const Face& face) const {
  const Block block(*this, coarse, face.cell);
  const bool upright = face.side < 2;
  const int depth = upright ? block.columns : block.rows;
  const int other = coarse.beyond(face);
  const bool inner = other >= 0 && coarse.active(other);
  std::vector<Strip> found;
  double sill = INFINITY;
  for (int k = 0; k < (upright ? block.rows : block.columns); ++k) {
    const auto inland = [&](int steps) {
      const int place = face.side % 2 == 0 ? steps : depth - 1 - steps;
      return upright ? block.pixel(place, k) : block.pixel(k, place);
    };
    // Against cells without data, the face stands for the edge of the data, wherever that lies in the cell.
    int steps = 0;
    while (other >= 0 && !inner && steps + 1 < depth && !ground.active(inland(steps))) ++steps;
    const int near = inland(steps);
    const int far = inner ? ground.beyond({near, face.side}) : near;
    const double top = std::max(passes[near], passes[far]);
    if (std::isinf(top)) continue;
    sill = std::min(sill, top);
    // On a slope the face lies between its two pixels. On a crest or a plateau it is as high as the higher.
    const int uphill =
        passes[near] > passes[far] ? ground.beyond({near, face.side ^ 1}) : ground.beyond({far, face.side});
    const double rise = uphill >= 0 && ground.active(uphill) ? std::max(ground.bed[uphill] - top, 0.0) : 0;
    found.push_back({.bed = top - std::min(rise, std::abs(passes[near] - passes[far])) / 2,
                     .width = upright ? ground.grid->dy : ground.grid->dx,
                     .manning = (manning[near] + manning[far]) / 2});
  }
  for (Strip& strip : found) strip.bed = std::max(strip.bed, sill);
  return found;
}

Field Subgrid::mean(const Field& field, const Field& weight) const {
  if (field.values.empty()) return field;
  constexpr double least_weight = 1e-100;
  Field means{.values = std::vector<double>(storage.covers.size())};
  std::vector<double> weights(means.values.size());
  for (int pixel = 0; pixel < ground.cells(); ++pixel) {
    if (owners[pixel] < 0) continue;
    const double own = std::max(weight[pixel], least_weight);
    double& mean = means.values[owners[pixel]];
    weights[owners[pixel]] += own;
    mean += (field[pixel] - mean) * (own / weights[owners[pixel]]);
  }
  return means;
}

Field Subgrid::commonest(const Field& field) const {
  if (field.values.empty()) return field;
  Field found{.values = std::vector<double>(storage.covers.size())};
  const auto cells = static_cast<int>(found.values.size());
  for_each_cell_sorted(*this, field.values, cells, [&](int cell, std::span<const double> values) {
    std::ptrdiff_t most = 0;
    for (auto first = values.begin(); first != values.end();) {
      const auto next = std::upper_bound(first, values.end(), *first);
      if (next - first > most) std::tie(most, found.values[cell]) = std::pair(next - first, *first);
      first = next;
    }
  });
  return found;
}

Subgrid coarsen(Terrain& terrain, Field& manning, int columns, int rows, const PixelCrests& crests) {
  Subgrid fine{.ground = std::move(terrain), .manning = std::move(manning), .columns = columns, .rows = rows};
  const Terrain& ground = fine.ground;
  formats::RasterGrid grid = *ground.grid;
  grid.columns = (grid.columns + columns - 1) / columns;
  grid.rows = (grid.rows + rows - 1) / rows;
  grid.dx *= columns;
  grid.dy *= rows;
  terrain = {.grid = grid,
             .bed = std::vector<double>(grid.cells(), NAN),
             .coordinates = ground.coordinates,
             .frame = ground.frame};
  fine.passes.assign(ground.cells(), INFINITY);
  fine.reaches = fine.passes;
  fine.owners.assign(ground.cells(), -1);
  Frontier frontier;
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    const Block block(fine, terrain, cell);
    const int lowest = lowest_pixel(ground, block);
    const int middle = block.pixel(block.columns / 2, block.rows / 2);
    terrain.anchors.push_back(ground.centre(lowest < 0 ? middle : lowest));
    if (!ground.margins.empty()) terrain.margins.push_back(ground.margins[middle]);
    if (lowest >= 0) take_block(fine, block, cell, lowest, crests, frontier);
  }
  hand_over_hollows(fine, crests);
  tabulate_storage(fine, terrain);
  manning = fine.mean(fine.manning);
  return fine;
}

}  // namespace fluvia::flood
