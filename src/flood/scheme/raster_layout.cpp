#include "comm/partition.hpp"
#include "flood/kernels/raster_step.hpp"
#include "flood/scheme/subgrid_stepper.hpp"

namespace fluvia::flood {
namespace {

/// A column and a row of the whole raster, or beyond its edge.
struct Spot {
  int column;
  int row;

  Spot beyond(int side) const {
    const int step = side % 2 == 0 ? -1 : 1;
    return side < 2 ? Spot{column + step, row} : Spot{column, row + step};
  }
};

/// A rectangle of tiles, as it is stored with its margins.
struct Window {
  Spot first;
  int tile_columns;
  int tile_rows;

  int columns() const { return tile_columns * RasterCells::columns; }
  int rows() const { return tile_rows * RasterCells::rows; }
  int pitch() const { return columns() + 2 * RasterCells::margin_columns; }
  int stored() const { return pitch() * (rows() + 2 * RasterCells::margin_rows); }

  /// Whether a spot lies in the tiles, or within `rim` cells of them.
  bool holds(const Spot& spot, int rim = 0) const {
    return tile_columns > 0 && spot.column >= first.column - rim && spot.row >= first.row - rim &&
           spot.column < first.column + columns() + rim && spot.row < first.row + rows() + rim;
  }

  int place(const Spot& spot) const {
    return (spot.row - first.row + RasterCells::margin_rows) * pitch() + spot.column - first.column +
           RasterCells::margin_columns;
  }

  Spot spot(int place) const {
    return {place % pitch() - RasterCells::margin_columns + first.column,
            place / pitch() - RasterCells::margin_rows + first.row};
  }

  /// -1 outside the tiles.
  int tile(const Spot& spot) const {
    if (!holds(spot)) return -1;
    return (spot.row - first.row) / RasterCells::rows * tile_columns +
           (spot.column - first.column) / RasterCells::columns;
  }
};

/// The tiles reach at least one cell past the east and the north edge, so that they own those faces too. A
/// rank has a block of whole tiles, with the ghosts in its margins.
class RasterLayout final : public Layout {
 public:
  RasterLayout(const Case& model, const comm::Communicator& ranks, const Reals& reals, device::Module& water,
               device::Module* solutes)
      : Layout(model.terrain, ranks),
        boundaries_(model.boundaries),
        grid_(*model.terrain.grid),
        all_{{0, 0}, grid_.columns / RasterCells::columns + 1, grid_.rows / RasterCells::rows + 1} {
    const comm::Blocks blocks({all_.tile_columns, all_.tile_rows, 1}, ranks.size(), 1);
    const comm::Blocks::Index first = blocks.first(ranks.rank());
    const comm::Blocks::Index extent = blocks.extent(ranks.rank());
    own_ = {{first[0] * RasterCells::columns, first[1] * RasterCells::rows}, extent[0], extent[1]};
    take_share(model.terrain);
    join(blocks, reals);
    if (solutes != nullptr) transport_.emplace(model, *solutes);
    if (model.keeps_discharges()) discharges_ = reals.zeros(face_entries());
    if (model.subgrid) {
      subgrid_.emplace(model, *this, reals, water);
    } else {
      step_.emplace(water);
      if (!model.barriers.empty()) lay_crests(model, reals);
    }
    cells_ = {.tile_columns = own_.tile_columns,
              .pitch = own_.pitch(),
              .stored = stored(),
              .inverse_dx = 1 / grid_.dx,
              .inverse_dy = 1 / grid_.dy,
              .cell_area = grid_.dx * grid_.dy,
              .discharges = discharges_,
              .crests = crests_,
              .openings = subgrid_ ? subgrid_->openings() : RealView{}};
  }

  int tiles() const override { return own_.tile_columns * own_.tile_rows; }
  int place(int cell) const override { return own_.holds(spot(cell)) ? own_.place(spot(cell)) : -1; }

  std::array<int, 2> tiles_at(const Face& face) const override {
    const Spot inside = spot(face.cell);
    return {own_.tile(inside), own_.tile(face.side % 2 == 1 ? inside.beyond(face.side) : inside)};
  }

  FaceEntry entry(const Face& face, bool with_ghosts) const override {
    const bool ahead = face.side % 2 == 1;
    const Spot owner = ahead ? spot(face.cell).beyond(face.side) : spot(face.cell);
    if (!own_.holds(owner, with_ghosts ? rim : 0)) return {};
    return {face.side / 2 * stored() + own_.place(owner), ahead ? 1 : -1};
  }

  int face_entries() const override { return 2 * stored(); }
  RealView discharges() const override { return discharges_; }

  /// The cells outside the terrain hold faces too.
  void enter(run::StateSet& state) override {
    if (!subgrid_) return;
    share_of_faces_ = {own_.stored(), all_.stored()};
    for (int at = 0; at < stored(); ++at) {
      if (own_.holds(own_.spot(at))) share_of_faces_.own(at, all_.place(own_.spot(at)));
    }
    state.add("face_discharges", discharges_, share_of_faces_);
    state.add("face_velocities", subgrid_->velocities(), share_of_faces_);
  }

  std::vector<std::vector<TileLink>> links() const override {
    const int across = own_.tile_columns;
    std::vector<std::vector<TileLink>> all(tiles());
    for (int tile = 0; tile < tiles(); ++tile) {
      if (tile % across > 0) {
        all[tile].push_back({tile - 1, Wet::east});
        all[tile - 1].push_back({tile, Wet::west});
      }
      if (tile >= across) {
        all[tile].push_back({tile - across, Wet::north});
        all[tile - across].push_back({tile, Wet::south});
      }
    }
    return all;
  }

  void mark_boundaries(std::vector<double>& depth) const override {
    int slot = 0;
    for (const Boundary& boundary : boundaries_) {
      for (const Face& face : boundary.faces) {
        ++slot;
        const Spot outside = spot(face.cell).beyond(face.side);
        if (own_.holds(outside, rim)) depth[own_.place(outside)] = -1 - slot;
      }
    }
  }

  double conductance() const override { return 2 / square(grid_.dx) + 2 / square(grid_.dy); }

  void move_water(const Step& step) override {
    if (subgrid_) return subgrid_->move_water(seams_, cells_, step);
    seams_.run(Seams::cells, {step.from.depth, step.from.u, step.from.v}, *step_, step,
               [&](const Step& part) {
                 return RasterStep{cells_, part};
               });
  }

  void move_solute(const Step& step, const SoluteStep& solute) override {
    (*transport_)(seams_, {solute, cells_, step},
                  {plane(discharges_, 0, stored()), plane(discharges_, 1, stored())});
  }

 private:
  static constexpr int rim = 2;  ///< How far a step reads beyond a tile.

  Spot spot(int cell) const { return {cell % grid_.columns, cell / grid_.columns}; }

  int cell(int item) const override {
    const Spot at = all_.spot(item);
    return at.row * grid_.columns + at.column;
  }

  void lay_crests(const Case& model, const Reals& reals) {
    const double datum = model.terrain.datum();
    std::vector<double> crests(face_entries(), no_crest<double>());
    mark_barriers(model, crests, [&](int k) { return model.barriers[k].barrier.crest - datum; });
    crests_ = reals(crests);
  }

  void take_share(const Terrain& terrain) {
    share_ = {own_.stored(), all_.stored()};
    for (int at = 0; at < stored(); ++at) {
      const Spot here = own_.spot(at);
      const bool inside = all_.holds(here) && here.column < grid_.columns && here.row < grid_.rows;
      if (!inside || !own_.holds(here, rim) || !terrain.active(here.row * grid_.columns + here.column))
        continue;
      if (own_.holds(here)) {
        share_.own(at, all_.place(here));
      } else {
        share_.mirror(at, all_.place(here));
      }
    }
  }

  /// Cells outside the terrain are ghosts too, since they hold the discharges through their faces.
  void join(const comm::Blocks& blocks, const Reals& reals) {
    constexpr int sides = RasterCells::faces;
    std::vector<comm::Ghost> cells, faces;
    std::vector<bool> on_seam(tiles());
    for (int at = 0; at < stored(); ++at) {
      const Spot here = own_.spot(at);
      if (own_.holds(here) || !own_.holds(here, rim) || !all_.holds(here)) continue;
      const int owner = blocks.owner({here.column / RasterCells::columns, here.row / RasterCells::rows, 0});
      cells.push_back({at, owner, all_.place(here)});
      for (int side = 0; side < sides; ++side) {
        const int tile = own_.tile(here.beyond(side));
        if (tile < 0) continue;
        on_seam[tile] = true;
        faces.push_back({side * stored() + at, owner, 1LL * sides * all_.place(here) + side});
      }
    }
    const auto place_of = [&](long long item) { return own_.place(all_.spot(static_cast<int>(item))); };
    const auto entry_of = [&](long long item) {
      return static_cast<int>(item % sides) * stored() + place_of(item / sides);
    };
    comm::Halo of_cells(ranks_, reals.device, cells, place_of);
    seams_ = {reals, on_seam, std::move(of_cells), {ranks_, reals.device, faces, entry_of}};
  }

  const std::vector<Boundary>& boundaries_;
  formats::RasterGrid grid_;
  Window all_;
  Window own_{};
  device::RealBuffer discharges_, crests_;
  comm::Share share_of_faces_;
  RasterCells cells_{};
  std::optional<device::Kernel<RasterStep>> step_;
  std::optional<SubgridStepper> subgrid_;  ///< In place of the step.
  std::optional<TransportKernels<RasterCells>> transport_;
};

}  // namespace

std::unique_ptr<Layout> raster_layout(const Case& model, const comm::Communicator& ranks, const Reals& reals,
                                      device::Module& water, device::Module* solutes) {
  return std::make_unique<RasterLayout>(model, ranks, reals, water, solutes);
}

}  // namespace fluvia::flood
