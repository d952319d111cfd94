#include "flood/kernels/raster_step.hpp"
#include "flood/scheme/layout.hpp"

namespace fluvia::flood {
namespace {

/// The tiles reach at least one cell past the east and the north edge, so that they own those faces too.
class RasterLayout final : public Layout {
 public:
  RasterLayout(const Case& model, const Reals& reals, device::Module& water, device::Module* solutes)
      : Layout(model.terrain),
        boundaries_(model.boundaries),
        grid_(*terrain_.grid),
        tile_columns_(grid_.columns / RasterCells::columns + 1),
        tile_rows_(grid_.rows / RasterCells::rows + 1),
        step_(water) {
    const int pitch = tile_columns_ * RasterCells::columns + 2 * RasterCells::margin_columns;
    const int stored = pitch * (tile_rows_ * RasterCells::rows + 2 * RasterCells::margin_rows);
    if (solutes != nullptr) {
      transport_.emplace(*solutes);
      discharges_ = reals.zeros(2 * std::size_t(stored));
    }
    cells_ = {tile_columns_, pitch, stored, 1 / grid_.dx, 1 / grid_.dy, grid_.dx * grid_.dy, discharges_};
  }

  int stored() const override { return cells_.stored; }
  int tiles() const override { return tile_columns_ * tile_rows_; }

  int place(int cell) const override {
    return cells_.first_cell(0) + cell / grid_.columns * cells_.pitch + cell % grid_.columns;
  }

  std::array<int, 2> tiles_at(const Face& face) const override {
    const auto tile = [&](int east, int north) {
      return (face.cell / grid_.columns + north) / RasterCells::rows * tile_columns_ +
             (face.cell % grid_.columns + east) / RasterCells::columns;
    };
    return {tile(0, 0), tile(face.side == 1, face.side == 3)};
  }

  std::vector<std::vector<TileLink>> links() const override {
    std::vector<std::vector<TileLink>> all(tiles());
    for (int tile = 0; tile < tiles(); ++tile) {
      if (tile % tile_columns_ > 0) {
        all[tile].push_back({tile - 1, Wet::east});
        all[tile - 1].push_back({tile, Wet::west});
      }
      if (tile >= tile_columns_) {
        all[tile].push_back({tile - tile_columns_, Wet::north});
        all[tile - tile_columns_].push_back({tile, Wet::south});
      }
    }
    return all;
  }

  void mark_boundaries(std::vector<double>& depth) const override {
    const std::array offsets = {-1, 1, -cells_.pitch, cells_.pitch};
    int slot = 0;
    for (const Boundary& boundary : boundaries_) {
      for (const Face& face : boundary.faces) depth[place(face.cell) + offsets[face.side]] = -1 - ++slot;
    }
  }

  double conductance() const override { return 2 / square(grid_.dx) + 2 / square(grid_.dy); }

  void move_water(const Step& step) override { step_(tiles(), {cells_, step}); }

  void move_solute(const Step& step, const SoluteStep& solute) override {
    (*transport_)(tiles(), {solute, cells_, step});
  }

 private:
  const std::vector<Boundary>& boundaries_;
  formats::RasterGrid grid_;
  int tile_columns_;
  int tile_rows_;
  device::RealBuffer discharges_;
  RasterCells cells_{};
  device::Kernel<RasterStep> step_;
  std::optional<TransportKernels<RasterCells>> transport_;
};

}  // namespace

std::unique_ptr<Layout> raster_layout(const Case& model, const Reals& reals, device::Module& water,
                                      device::Module* solutes) {
  return std::make_unique<RasterLayout>(model, reals, water, solutes);
}

}  // namespace fluvia::flood
