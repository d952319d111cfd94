#include <algorithm>
#include <set>

#include "flood/kernels/triangle_step.hpp"
#include "flood/scheme/layout.hpp"
#include "flood/scheme/triangle_share.hpp"

namespace fluvia::flood {
namespace {

constexpr int faces = TriangleCells::faces;
constexpr int tile_cells = TriangleCells::columns;

/// With an odd number of tiles, an array's planes start in different cache sets.
int padded(std::size_t cells) {
  return static_cast<int>(((cells + tile_cells - 1) / tile_cells | 1) * tile_cells);
}

/// The weights of a least-squares gradient over `offsets` to the neighbours. The cell's mirror images in
/// walls join in, with its own value, since a one-sided gradient is unstable. So do those in open boundaries,
/// if the rest do not span the plane.
std::array<Point, faces> gradient_weights(const std::array<Point, faces>& offsets,
                                          const std::array<bool, faces>& inner,
                                          const std::array<bool, faces>& open) {
  std::array<Point, faces> weights{};
  for (const bool mirrored : {false, true}) {
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (int k = 0; k < faces; ++k) {
      const auto [x, y] = offsets[k];
      const double weight = !open[k] || mirrored ? 1 / (x * x + y * y) : 0;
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
  TriangleLayout(const Case& model, const comm::Communicator& ranks, const Reals& reals,
                 device::Module& water, device::Module* solutes)
      : Layout(model.terrain, ranks), predict_(water), update_(water) {
    const TriangleShare part(model.terrain, ranks, tile_cells);
    take_share(model.terrain, part);
    connect(model, part, reals);
    measure(model, reals);
    measure_bed(model.terrain, reals);
    measure_sills(model, reals);
    for (device::RealBuffer& side : sides_) side = reals.zeros(entries());
    pull_ = reals.zeros(2 * std::size_t(stored()));
    if (model.mixes()) mixing_ = reals.zeros(entries());
    if (solutes != nullptr) transport_.emplace(model, *solutes);
    if (model.keeps_discharges()) discharges_ = reals.zeros(entries());
    cells_ = {.stored = stored(),
              .neighbours = neighbours_,
              .twins = twins_,
              .normal_x = normal_x_,
              .normal_y = normal_y_,
              .reaches = reaches_,
              .weight_x = weight_x_,
              .weight_y = weight_y_,
              .areas = areas_,
              .bed_slope = bed_slope_,
              .bed_rises = bed_rises_,
              .crests = crests_,
              .discharges = discharges_};
  }

  int tiles() const override { return static_cast<int>(links_.size()); }
  double conductance() const override { return conductance_; }
  std::vector<std::vector<TileLink>> links() const override { return links_; }

  int place(int cell) const override {
    const auto found = std::ranges::lower_bound(by_cell_, cell, {}, [&](int at) { return share_.item(at); });
    return found != by_cell_.end() && share_.item(*found) == cell ? *found : -1;
  }

  std::array<int, 2> tiles_at(const Face& face) const override {
    const int at = place(face.cell);
    return {at < 0 ? -1 : at / tile_cells, -1};
  }

  FaceEntry entry(const Face& face, bool) const override {
    const int at = place(face.cell);
    return {at < 0 ? -1 : face.side * stored() + at};
  }

  int face_entries() const override { return faces * stored(); }
  RealView discharges() const override { return discharges_; }

  void move_water(const Step& step) override {
    const TrianglePrediction prediction{
        {sides_[0], sides_[1], sides_[2], sides_[3], sides_[4]}, pull_, mixing_};
    seams_.run(Seams::cells, {step.from.depth, step.from.u, step.from.v}, predict_, step,
               [&](const Step& part) {
                 return TrianglePredict{cells_, part, prediction};
               });
    seams_.run(Seams::faces, {sides_[0], sides_[1], sides_[2], sides_[3], sides_[4], mixing_}, update_, step,
               [&](const Step& part) {
                 return TriangleUpdate{cells_, part, prediction};
               });
  }

  void move_solute(const Step& step, const SoluteStep& solute) override {
    (*transport_)(seams_, {solute, cells_, step});
  }

 private:
  int cell(int item) const override { return item; }
  std::size_t entries() const { return faces * std::size_t(stored()); }

  /// Calls `f(face, place, neighbour)` for the faces of the cells and ghosts. The neighbour is active, or -1.
  template <class F>
  void for_each_face(const Terrain& terrain, const F& f) const {
    for (int at = 0; at < stored(); ++at) {
      for (int side = 0; side < faces && share_.item(at) >= 0; ++side) {
        const Face face{share_.item(at), side};
        const int other = terrain.beyond(face);
        f(face, at, other >= 0 && terrain.active(other) ? other : -1);
      }
    }
  }

  void take_share(const Terrain& terrain, const TriangleShare& part) {
    share_ = {padded(std::size_t(part.tiles) * tile_cells + part.ghosts.size()), padded(terrain.cells())};
    for (const int cell : part.owned) share_.own(part.places[cell], cell);
    for (const int cell : part.ghosts) share_.mirror(part.places[cell], cell);
    for (const int at : part.places) {
      if (at >= 0 && share_.owns(at)) by_cell_.push_back(at);
    }
  }

  void connect(const Case& model, const TriangleShare& part, const Reals& reals) {
    const auto entry = [&](const Face& face) { return face.side * stored() + part.places[face.cell]; };
    std::vector<int> neighbours(entries());
    std::vector<int> twins(entries(), -1);
    for (int k = 0; k < std::ssize(neighbours); ++k) neighbours[k] = k % stored();
    std::vector<comm::Ghost> ghost_cells, ghost_faces;
    for (const int cell : part.ghosts) ghost_cells.push_back({part.places[cell], part.owners[cell], cell});
    std::vector<bool> on_seam(part.tiles);
    links_.resize(part.tiles);
    for_each_face(model.terrain, [&](const Face& face, int at, int other) {
      if (other < 0 || !share_.owns(at)) return;
      const Face twin = model.terrain.mesh.twin(face);
      neighbours[entry(face)] = part.places[other];
      twins[entry(face)] = entry(twin);
      const int tile = at / tile_cells;
      const int beyond = part.places[other] / tile_cells;
      if (!share_.owns(part.places[other])) {
        on_seam[tile] = true;
        ghost_faces.push_back({entry(twin), part.owners[other], 1LL * faces * other + twin.side});
      } else if (beyond != tile && std::ranges::count(links_[tile], beyond, &TileLink::tile) == 0) {
        links_[tile].push_back({beyond, Wet::anywhere});
      }
    });
    int slot = 0;
    for (const Boundary& boundary : model.boundaries) {
      for (const Face& face : boundary.faces) {
        ++slot;
        if (part.places[face.cell] >= 0) twins[entry(face)] = -1 - slot;
      }
    }
    neighbours_ = {reals.device, neighbours};
    twins_ = {reals.device, twins};
    comm::Halo of_cells(ranks_, reals.device, ghost_cells, [&](long long cell) { return part.places[cell]; });
    comm::Halo of_faces(ranks_, reals.device, ghost_faces, [&](long long item) {
      return entry({static_cast<int>(item / faces), static_cast<int>(item % faces)});
    });
    seams_ = {reals, on_seam, std::move(of_cells), std::move(of_faces)};
  }

  void measure(const Case& model, const Reals& reals) {
    const Terrain& terrain = model.terrain;
    std::vector<double> normal_x(entries());
    auto normal_y = normal_x, reaches = normal_x, weight_x = normal_x, weight_y = normal_x;
    std::array<Point, faces> offsets;
    std::array<bool, faces> inner{}, open{};
    std::set<Face> open_faces;
    for (const Boundary& boundary : model.boundaries) {
      if (boundary.kind != BoundaryKind::wall)
        open_faces.insert(boundary.faces.begin(), boundary.faces.end());
    }
    double conductance = 0;
    for_each_face(terrain, [&](const Face& face, int at, int other) {
      const int k = face.side * stored() + at;
      const auto [from, to] = terrain.ends(face);
      const double length = (to - from).length();
      const double area = terrain.area(face.cell);
      normal_x[k] = (to.y - from.y) / length;
      normal_y[k] = (from.x - to.x) / length;
      reaches[k] = length / area;
      const double mirror = 4 / (3 * reaches[k]);
      inner[face.side] = other >= 0;
      open[face.side] = other < 0 && open_faces.contains(face);
      offsets[face.side] = other >= 0 ? terrain.centre(other) - terrain.centre(face.cell)
                                      : Point{mirror * normal_x[k], mirror * normal_y[k]};
      // The correction for skew may double the exchange.
      if (other >= 0) conductance += 3 * reaches[k] * length / (area + terrain.area(other));
      if (face.side < faces - 1) return;
      conductance_ = std::max(conductance_, std::exchange(conductance, 0));
      const auto weights = gradient_weights(offsets, inner, open);
      for (int side = 0; side < faces; ++side) {
        weight_x[side * stored() + at] = weights[side].x;
        weight_y[side * stored() + at] = weights[side].y;
      }
    });
    conductance_ = ranks_.max(conductance_);
    normal_x_ = reals(normal_x);
    normal_y_ = reals(normal_y);
    reaches_ = reals(reaches);
    weight_x_ = reals(weight_x);
    weight_y_ = reals(weight_y);
    areas_ = reals(spread([&](int cell) { return terrain.area(cell); }, 0.0));
  }

  void measure_bed(const Terrain& terrain, const Reals& reals) {
    const TriangleMesh& mesh = terrain.mesh;
    std::vector<double> slopes(2 * std::size_t(stored()));
    for (const int at : by_cell_) {
      const auto [a, b, c] = mesh.corners[share_.item(at)];
      const Point to_b = mesh.nodes[b] - mesh.nodes[a];
      const Point to_c = mesh.nodes[c] - mesh.nodes[a];
      const double rise_b = mesh.elevations[b] - mesh.elevations[a];
      const double rise_c = mesh.elevations[c] - mesh.elevations[a];
      slopes[at] = (rise_b * to_c.y - rise_c * to_b.y) / cross(to_b, to_c);
      slopes[stored() + at] = (rise_c * to_b.x - rise_b * to_c.x) / cross(to_b, to_c);
    }
    bed_slope_ = reals(slopes);
  }

  void measure_sills(const Case& model, const Reals& reals) {
    const Terrain& terrain = model.terrain;
    const double datum = terrain.datum();
    std::vector<double> rises(entries());
    std::vector<double> crests(terrain.mesh.crests.empty() && model.barriers.empty() ? 0 : entries(),
                               no_crest<double>());
    for_each_face(terrain, [&](const Face& face, int at, int other) {
      const int entry = face.side * stored() + at;
      const double top = std::max(terrain.bed_at(face), terrain.bed[other < 0 ? face.cell : other]);
      rises[entry] = std::max(top - terrain.bed[face.cell], 0.0);
      const auto crest = terrain.mesh.crests.find(face);
      if (crest != terrain.mesh.crests.end()) crests[entry] = crest->second - datum;
    });
    mark_barriers(model, crests, [&](int k) { return model.barriers[k].barrier.crest - datum; });
    bed_rises_ = reals(rises);
    if (!crests.empty()) crests_ = reals(crests);
  }

  std::vector<int> by_cell_;  ///< The places of this rank's cells, in the order of the terrain.
  std::vector<std::vector<TileLink>> links_;
  double conductance_ = 0;
  device::Buffer<int> neighbours_, twins_;
  device::RealBuffer normal_x_, normal_y_, reaches_, weight_x_, weight_y_, areas_, bed_slope_, bed_rises_,
      crests_;
  std::array<device::RealBuffer, 5> sides_;
  device::RealBuffer pull_, mixing_, discharges_;
  TriangleCells cells_{};
  device::Kernel<TrianglePredict> predict_;
  device::Kernel<TriangleUpdate> update_;
  std::optional<TransportKernels<TriangleCells>> transport_;
};

}  // namespace

std::unique_ptr<Layout> triangle_layout(const Case& model, const comm::Communicator& ranks,
                                        const Reals& reals, device::Module& water, device::Module* solutes) {
  return std::make_unique<TriangleLayout>(model, ranks, reals, water, solutes);
}

}  // namespace fluvia::flood
