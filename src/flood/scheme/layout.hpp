#pragma once

#include <memory>
#include <span>
#include <vector>

#include "comm/share.hpp"
#include "device/module.hpp"
#include "flood/input/case.hpp"
#include "flood/kernels/stirring.hpp"
#include "flood/scheme/seams.hpp"
#include "run/state_set.hpp"

namespace fluvia::flood {

/// Where an array of faces holds one, or -1. `sign` makes its discharge that which leaves the face's cell.
struct FaceEntry {
  int index = -1;
  int sign = 1;
};

/// How a rank's cells lie in its device's arrays, and the kernels that depend on that. A cell's place is its
/// index in those arrays. The faces of a case's boundaries take the slots from 1 on, in their order, on every
/// rank; slot 0 is the wall. Only the constructors read the terrain.
class Layout {
 public:
  virtual ~Layout() = default;

  const comm::Communicator& ranks() const { return ranks_; }
  /// The length of an array of cells.
  int stored() const { return share_.places(); }
  /// Where a checkpoint keeps the active cells.
  const comm::Share& share() const { return share_; }
  Seams& seams() { return seams_; }

  virtual int tiles() const = 0;
  /// -1 unless this rank steps the cell.
  virtual int place(int cell) const = 0;
  /// The tile that steps the cell and the one that owns the face; -1 for another rank's.
  virtual std::array<int, 2> tiles_at(const Face& face) const = 0;
  /// Of the rank that owns a face or, `with_ghosts`, of any that reads it.
  virtual FaceEntry entry(const Face& face, bool with_ghosts) const = 0;
  virtual int face_entries() const = 0;
  /// An array of faces, in m²/s, if the case keeps them.
  virtual RealView discharges() const = 0;
  virtual std::vector<std::vector<TileLink>> links() const = 0;
  /// Writes the slots of boundaries into the depths of the cells outside, where the kernels look there.
  virtual void mark_boundaries(std::vector<double>& /*depth*/) const {}
  /// The largest sum, over a cell's faces, of what dispersion may exchange for a unit coefficient.
  virtual double conductance() const = 0;

  /// Enters what lasts from step to step beside the water in the cells.
  virtual void enter(run::StateSet& /*state*/) {}
  virtual void move_water(const Step& step) = 0;
  virtual void move_solute(const Step& step, const SoluteStep& solute) = 0;

  /// An array of cells with `value(cell)` in the active ones, ghosts included.
  template <class T, class Value>
  std::vector<T> spread(const Value& value, T elsewhere) const {
    std::vector<T> values(stored(), elsewhere);
    for (int at = 0; at < stored(); ++at) {
      if (share_.item(at) >= 0) values[at] = value(cell(share_.item(at)));
    }
    return values;
  }

  std::vector<double> spread(const Field& field) const {
    return spread([&](int cell) { return field[cell]; }, 0.0);
  }

  /// Writes `value(k)` into an array of faces at the case's barrier k, for each.
  template <class T, class Value>
  void mark_barriers(const Case& model, std::vector<T>& values, const Value& value) const {
    for (int k = 0; k < std::ssize(model.barriers); ++k) {
      for (const Face& face : {model.barriers[k].face, model.terrain.twin(model.barriers[k].face)}) {
        if (const int index = entry(face, true).index; index >= 0) values[index] = value(k);
      }
    }
  }

  /// What `spread` makes of a field that only the root has.
  std::vector<double> scatter(const Field& field) const;
  /// On the root, an array of cells in the order of the terrain, with NaN in inactive ones. Empty elsewhere.
  std::vector<double> gather(const Reals& reals, const RealView& values) const;

 protected:
  Layout(const Terrain& terrain, const comm::Communicator& ranks) : ranks_(ranks), whole_(terrain.cells()) {}

  /// The cell that is an item of the share.
  virtual int cell(int item) const = 0;

  comm::Communicator ranks_;
  comm::Share share_;
  Seams seams_;

 private:
  int whole_;
};

/// The layouts add their kernels to the two modules. `solutes` is null if the case has none.
std::unique_ptr<Layout> raster_layout(const Case& model, const comm::Communicator& ranks, const Reals& reals,
                                      device::Module& water, device::Module* solutes);
std::unique_ptr<Layout> triangle_layout(const Case& model, const comm::Communicator& ranks,
                                        const Reals& reals, device::Module& water, device::Module* solutes);

/// The kernels that move a solute over either kind of cell.
template <class Cells>
class TransportKernels {
 public:
  TransportKernels(const Case& model, device::Module& module)
      : reconstruct_(module), advect_(module), disperse_(module) {
    if constexpr (!Cells::orthogonal) skew_.emplace(module);
    if (!model.stirs()) return;
    measure_stirring_.emplace(module);
    stir_.emplace(module);
  }

  /// `borrowed` are the arrays of cells whose ghosts hold discharges through this rank's faces.
  void operator()(Seams& seams, const Transport<Cells>& all,
                  const std::array<RealView, 2>& borrowed = {}) const {
    const auto run = [&]<class Kernel>(const device::Kernel<Kernel>& kernel, Seams::Kind kind,
                                       std::initializer_list<RealView> arrays) {
      seams.run(kind, arrays, kernel, all.step, [&](const Step& step) {
        return Kernel{{all, all.cells, step}};
      });
    };
    run(reconstruct_, Seams::cells, {all.concentration, borrowed[0], borrowed[1]});
    run(advect_, Seams::faces, {all.leaving});
    if (all.advected.data == all.concentration.data) return;
    if (all.stirring.size != 0) {
      run(*measure_stirring_, Seams::cells, {all.advected, all.step.to.depth});
      seams.exchange(Seams::cells, {all.slack});
      run(*stir_, Seams::faces, {all.leaving, all.sideways});
    } else if constexpr (Cells::orthogonal) {
      run(disperse_, Seams::cells, {all.advected, all.step.to.depth});
    } else {
      run(*skew_, Seams::cells, {all.advected, all.step.to.depth});
      seams.exchange(Seams::cells, {all.slack});
      run(disperse_, Seams::faces, {all.sideways});
    }
  }

 private:
  device::Kernel<ReconstructSolute<Cells>> reconstruct_;
  device::Kernel<AdvectSolute<Cells>> advect_;
  device::Kernel<DisperseSolute<Cells>> disperse_;
  std::optional<device::Kernel<MeasureSkew>> skew_;
  std::optional<device::Kernel<MeasureStirring<Cells>>> measure_stirring_;
  std::optional<device::Kernel<StirSolute<Cells>>> stir_;
};

}  // namespace fluvia::flood
