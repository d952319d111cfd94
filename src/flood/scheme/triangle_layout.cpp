#include <algorithm>
#include <numeric>
#include <set>

#include "flood/kernels/triangle_step.hpp"
#include "flood/scheme/layout.hpp"

namespace fluvia::flood {
namespace {

constexpr int faces = TriangleCells::faces;
constexpr int tile_cells = TriangleCells::columns;

/// Halves the cells across their longer extent again and again, between whole tiles while there are several.
void sort_for_locality(std::span<int> cells, const std::vector<Point>& centres) {
  if (cells.size() <= 2) return;
  Extent extent;
  for (const int cell : cells) extent.include(centres[cell]);
  const Point size = extent.high - extent.low;
  const auto axis = size.x >= size.y ? &Point::x : &Point::y;
  const std::size_t unit = cells.size() > tile_cells ? tile_cells : 1;
  const std::size_t half = (cells.size() + unit - 1) / unit / 2 * unit;
  std::ranges::nth_element(cells, cells.begin() + half, {},
                           [&](int cell) { return std::pair(centres[cell].*axis, cell); });
  sort_for_locality(cells.first(half), centres);
  sort_for_locality(cells.subspan(half), centres);
}

/// The weights of a least-squares gradient over `offsets` to the neighbours. Where those do not span the
/// plane, the cell's mirror images in the boundary join in, with the cell's own value.
std::array<Point, faces> gradient_weights(const std::array<Point, faces>& offsets,
                                          const std::array<bool, faces>& inner) {
  std::array<Point, faces> weights{};
  for (const bool mirrored : {false, true}) {
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (int k = 0; k < faces; ++k) {
      const auto [x, y] = offsets[k];
      const double weight = inner[k] || mirrored ? 1 / (x * x + y * y) : 0;
      xx += weight * x * x;
      xy += weight * x * y;
      yy += weight * y * y;
    }
    const double determinant = xx * yy - xy * xy;
    if (determinant < (mirrored ? 1e-6 : 0.05)) continue;
    for (int k = 0; k < faces; ++k) {
      const auto [x, y] = offsets[k];
      const double scale = inner[k] ? 1 / ((x * x + y * y) * determinant) : 0;
      weights[k] = {scale * (yy * x - xy * y), scale * (xx * y - xy * x)};
    }
    break;
  }
  return weights;
}

class TriangleLayout final : public Layout {
 public:
  TriangleLayout(const Case& model, const Reals& reals, device::Module& water, device::Module* solutes)
      : Layout(model.terrain), predict_(water), update_(water) {
    renumber();
    connect(model.boundaries, reals.device);
    measure(reals);
    measure_bed(reals);
    for (device::RealBuffer& side : sides_) side = reals.zeros(faces * order_.size());
    pull_ = reals.zeros(2 * order_.size());
    if (solutes != nullptr) {
      transport_.emplace(*solutes);
      discharges_ = reals.zeros(faces * order_.size());
    }
    cells_ = {stored(),  neighbours_, twins_, normal_x_,  normal_y_,  reaches_,
              weight_x_, weight_y_,   areas_, bed_slope_, discharges_};
  }

  int stored() const override { return static_cast<int>(order_.size()); }
  int tiles() const override { return stored() / tile_cells; }
  int place(int cell) const override { return places_[cell]; }
  std::span<const int> order() const override { return order_; }
  double conductance() const override { return conductance_; }

  std::array<int, 2> tiles_at(const Face& face) const override {
    return {place(face.cell) / tile_cells, place(face.cell) / tile_cells};
  }

  std::vector<std::vector<TileLink>> links() const override {
    std::set<std::pair<int, int>> pairs;
    for_each_face([&](const Face& face, int, int other) {
      const int tile = place(face.cell) / tile_cells;
      if (other >= 0 && place(other) / tile_cells != tile) pairs.emplace(tile, place(other) / tile_cells);
    });
    std::vector<std::vector<TileLink>> all(tiles());
    for (const auto& [tile, other] : pairs) all[tile].push_back({other, Wet::anywhere});
    return all;
  }

  void move_water(const Step& step) override {
    const TrianglePrediction prediction{{sides_[0], sides_[1], sides_[2], sides_[3], sides_[4]}, pull_};
    predict_(tiles(), {cells_, step, prediction});
    update_(tiles(), {cells_, step, prediction});
  }

  void move_solute(const Step& step, const SoluteStep& solute) override {
    (*transport_)(tiles(), {solute, cells_, step});
  }

 private:
  int entry(const Face& face) const { return face.side * stored() + place(face.cell); }

  /// Calls `f(face, entry, neighbour)` for the faces of active cells. The neighbour is active, or -1.
  template <class F>
  void for_each_face(const F& f) const {
    for (int cell = 0; cell < terrain_.cells(); ++cell) {
      for (int side = 0; side < faces && terrain_.active(cell); ++side) {
        const int other = terrain_.beyond({cell, side});
        f(Face{cell, side}, entry({cell, side}), other >= 0 && terrain_.active(other) ? other : -1);
      }
    }
  }

  void renumber() {
    const int cells = terrain_.cells();
    for (int cell = 0; cell < cells; ++cell) centres_.push_back(terrain_.centre(cell));
    // With an odd number of tiles, an array's planes start in different cache sets.
    order_.resize((std::size_t(cells + tile_cells - 1) / tile_cells | 1) * tile_cells);
    std::iota(order_.begin(), order_.end(), 0);
    sort_for_locality(std::span(order_).first(cells), centres_);
    places_.resize(cells);
    for (int place = 0; place < cells; ++place) places_[order_[place]] = place;
  }

  void connect(const std::vector<Boundary>& boundaries, device::Device& device) {
    std::vector<int> neighbours(faces * order_.size());
    std::vector<int> twins(neighbours.size(), -1);
    for (int k = 0; k < std::ssize(neighbours); ++k) neighbours[k] = k % stored();
    for_each_face([&](const Face& face, int k, int other) {
      if (other < 0) return;
      const auto& around = terrain_.mesh.neighbours[other];
      neighbours[k] = place(other);
      twins[k] = entry({other, static_cast<int>(std::ranges::find(around, face.cell) - around.begin())});
    });
    int slot = 0;
    for (const Boundary& boundary : boundaries) {
      for (const Face& face : boundary.faces) twins[entry(face)] = -1 - ++slot;
    }
    neighbours_ = {device, neighbours};
    twins_ = {device, twins};
  }

  void measure(const Reals& reals) {
    std::vector<double> normal_x(faces * order_.size());
    auto normal_y = normal_x, reaches = normal_x, weight_x = normal_x, weight_y = normal_x;
    std::array<Point, faces> offsets;
    std::array<bool, faces> inner{};
    double conductance = 0;
    for_each_face([&](const Face& face, int k, int other) {
      const auto [from, to] = terrain_.ends(face);
      const double length = (to - from).length();
      const double area = terrain_.area(face.cell);
      normal_x[k] = (to.y - from.y) / length;
      normal_y[k] = (from.x - to.x) / length;
      reaches[k] = length / area;
      const double mirror = 4 / (3 * reaches[k]);
      inner[face.side] = other >= 0;
      offsets[face.side] = other >= 0 ? centres_[other] - centres_[face.cell]
                                      : Point{mirror * normal_x[k], mirror * normal_y[k]};
      // The correction for skew may double the exchange.
      if (other >= 0) conductance += 3 * reaches[k] * length / (area + terrain_.area(other));
      if (face.side < faces - 1) return;
      conductance_ = std::max(conductance_, std::exchange(conductance, 0));
      const auto weights = gradient_weights(offsets, inner);
      for (int side = 0; side < faces; ++side) {
        weight_x[entry({face.cell, side})] = weights[side].x;
        weight_y[entry({face.cell, side})] = weights[side].y;
      }
    });
    normal_x_ = reals(normal_x);
    normal_y_ = reals(normal_y);
    reaches_ = reals(reaches);
    weight_x_ = reals(weight_x);
    weight_y_ = reals(weight_y);
    areas_ = reals(spread([&](int cell) { return terrain_.area(cell); }, 0.0));
  }

  void measure_bed(const Reals& reals) {
    const TriangleMesh& mesh = terrain_.mesh;
    std::vector<double> slopes(2 * order_.size());
    for (int cell = 0; cell < terrain_.cells(); ++cell) {
      const auto [a, b, c] = mesh.corners[cell];
      const Point to_b = mesh.nodes[b] - mesh.nodes[a];
      const Point to_c = mesh.nodes[c] - mesh.nodes[a];
      const double rise_b = mesh.elevations[b] - mesh.elevations[a];
      const double rise_c = mesh.elevations[c] - mesh.elevations[a];
      slopes[place(cell)] = (rise_b * to_c.y - rise_c * to_b.y) / cross(to_b, to_c);
      slopes[stored() + place(cell)] = (rise_c * to_b.x - rise_b * to_c.x) / cross(to_b, to_c);
    }
    bed_slope_ = reals(slopes);
  }

  std::vector<Point> centres_;
  std::vector<int> order_;
  std::vector<int> places_;
  double conductance_ = 0;
  device::Buffer<int> neighbours_, twins_;
  device::RealBuffer normal_x_, normal_y_, reaches_, weight_x_, weight_y_, areas_, bed_slope_;
  std::array<device::RealBuffer, 5> sides_;
  device::RealBuffer pull_, discharges_;
  TriangleCells cells_{};
  device::Kernel<TrianglePredict> predict_;
  device::Kernel<TriangleUpdate> update_;
  std::optional<TransportKernels<TriangleCells>> transport_;
};

}  // namespace

std::unique_ptr<Layout> triangle_layout(const Case& model, const Reals& reals, device::Module& water,
                                        device::Module* solutes) {
  return std::make_unique<TriangleLayout>(model, reals, water, solutes);
}

}  // namespace fluvia::flood
