#pragma once

#include <map>

#include <memory>
#include "linalg/matrices.hpp"
#include "reservoir/kernels/fluxes.hpp"
#include "reservoir/state/cells.hpp"
#include "reservoir/state/multipoint_faces.hpp"

namespace fluvia::reservoir {

/// Where the matrix holds the face from one cell of the case to another.
class FacePlaces {
 public:
  FacePlaces(const linalg::Graph& graph, const linalg::SlicedPattern& pattern,
             const linalg::Ordering& ordering)
      : graph_(graph), numbers_(ordering.renumbered), places_(pattern.places_of(graph)) {}

  int operator()(int own, int other) const;

 private:
  const linalg::Graph& graph_;
  const std::vector<int>& numbers_;
  std::vector<int> places_;
};

/// The domain's faces on the device, laid out as the matrix whose pattern they make. Threshold pressures that
/// the deck leaves open come from the cells' state, which must be the initial one.
class Faces {
 public:
  Faces(const Case& model, const Cells& cells) : Faces(model, cells, cells.domain().graph(model.grid)) {}

  linalg::BlockMatrix& matrix() { return matrix_; }
  const FacesView& view() const { return view_; }
  /// Null where all fluxes are between two points.
  MultipointFaces* multipoint() const { return multipoint_.get(); }
  /// Makes the transmissibilities those of the case times all of the field's scalings.
  void scale(const FieldState& field);

 private:
  Faces(const Case& model, const Cells& cells, const linalg::Graph& graph);

  linalg::BlockMatrix matrix_;
  ArrayStore constants_;
  device::Buffer<double> transmissibility_;
  FacesView view_{};
  std::unique_ptr<MultipointFaces> multipoint_;

  /// A face that the schedule scales.
  struct Scalable {
    std::array<int, 2> places;
    double transmissibility;
  };
  std::map<std::pair<int, int>, Scalable> scalable_;
  std::vector<std::shared_ptr<const std::vector<ScaledFace>>> scalings_;
};

}  // namespace fluvia::reservoir
