#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/module.hpp"
#include "flood/input/case.hpp"
#include "flood/kernels/transport.hpp"
#include "flood/scheme/reals.hpp"

namespace fluvia::flood {

/// How the cells of a terrain lie in a device's arrays, and the kernels that depend on that. A cell's
/// place is its index in those arrays. The faces of a case's boundaries take the slots from 1 on, in their
/// order; slot 0 is the wall.
class Layout {
 public:
  virtual ~Layout() = default;

  /// The length of an array of cells.
  virtual int stored() const = 0;
  virtual int tiles() const = 0;
  virtual int place(int cell) const = 0;
  /// The cell in each place, if they are renumbered.
  virtual std::span<const int> order() const { return {}; }
  /// The tile that steps the cell and the one that owns the face.
  virtual std::array<int, 2> tiles_at(const Face& face) const = 0;
  virtual std::vector<std::vector<TileLink>> links() const = 0;
  /// Writes the slots of boundaries into the depths of the cells outside, where the kernels look there.
  virtual void mark_boundaries(std::vector<double>& /*depth*/) const {}
  /// The largest sum, over a cell's faces, of what dispersion may exchange for a unit coefficient.
  virtual double conductance() const = 0;

  virtual void move_water(const Step& step) = 0;
  virtual void move_solute(const Step& step, const SoluteStep& solute) = 0;

  /// An array of cells with `value(cell)` in the active ones.
  template <class T, class Value>
  std::vector<T> spread(const Value& value, T elsewhere) const {
    std::vector<T> values(stored(), elsewhere);
    for (int cell = 0; cell < terrain_.cells(); ++cell) {
      if (terrain_.active(cell)) values[place(cell)] = value(cell);
    }
    return values;
  }

  std::vector<double> spread(const Field& field) const {
    return spread([&](int cell) { return field[cell]; }, 0.0);
  }

 protected:
  explicit Layout(const Terrain& terrain) : terrain_(terrain) {}

  const Terrain& terrain_;
};

/// The layouts add their kernels to the two modules. `solutes` is null if the case has none.
std::unique_ptr<Layout> raster_layout(const Case& model, const Reals& reals, device::Module& water,
                                      device::Module* solutes);
std::unique_ptr<Layout> triangle_layout(const Case& model, const Reals& reals, device::Module& water,
                                        device::Module* solutes);

/// The kernels that move a solute over either kind of cell.
template <class Cells>
class TransportKernels {
 public:
  explicit TransportKernels(device::Module& module)
      : reconstruct_(module), advect_(module), disperse_(module) {
    if constexpr (!Cells::orthogonal) skew_.emplace(module);
  }

  void operator()(int tiles, const Transport<Cells>& with) const {
    reconstruct_(tiles, {with});
    advect_(tiles, {with});
    if (with.advected.data == with.concentration.data) return;
    if constexpr (!Cells::orthogonal) (*skew_)(tiles, {with});
    disperse_(tiles, {with});
  }

 private:
  device::Kernel<ReconstructSolute<Cells>> reconstruct_;
  device::Kernel<AdvectSolute<Cells>> advect_;
  device::Kernel<DisperseSolute<Cells>> disperse_;
  std::optional<device::Kernel<MeasureSkew>> skew_;
};

}  // namespace fluvia::flood
