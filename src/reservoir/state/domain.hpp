#pragma once

#include <memory>
#include <vector>

#include "comm/share.hpp"
#include "linalg/graph.hpp"
#include "linalg/sharing.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// The cells that a rank holds, in the order that suits its device's linear solver: its own, and then a ghost
/// of each other cell that these touch. All cells of a well are one rank's own.
class Domain {
 public:
  Domain(device::Device& device, const comm::Communicator& ranks, const Case& model);

  const comm::Communicator& ranks() const { return sharing_->ranks(); }
  /// From the case's cells to the held ones, with -1 for the rest, and back.
  const linalg::Ordering& ordering() const { return ordering_; }
  int own_count() const { return own_count_; }
  bool owns(int cell) const {
    return ordering_.renumbered[cell] >= 0 && ordering_.renumbered[cell] < own_count_;
  }
  /// Whether the face is one of this rank's own cells'.
  bool holds(const Face& face) const { return owns(face.first) || owns(face.second); }
  /// The graph of those faces.
  linalg::Graph graph(const Grid& grid) const;

  const comm::Share& share() const { return share_; }
  const std::shared_ptr<linalg::Sharing>& sharing() const { return sharing_; }
  comm::Halo& halo() const { return sharing_->halo(); }

 private:
  linalg::Ordering ordering_;
  int own_count_ = 0;
  comm::Share share_;
  std::shared_ptr<linalg::Sharing> sharing_;
};

/// Frees a case's arrays over cells and faces, which a simulator needs only while it is set up.
void release_cell_arrays(Case& model);

}  // namespace fluvia::reservoir
