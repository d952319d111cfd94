#pragma once

#include "cfd/input/case.hpp"
#include "comm/communicator.hpp"

namespace fluvia::cfd {

/// Where a rank's elements stand in the whole mesh.
struct MeshShare {
  struct Group {
    int whole = 0;  ///< How many elements all ranks have.
    int inner = 0;  ///< How many touch no other rank's. They come first.
    /// For each element: its index in the whole group, its place there in the order of the file, and the
    /// number of its first flux point among all those on boundaries.
    std::vector<int> origins, file_places, first_ghosts;
    /// For the preconditioner: no element's rate depends on another of its colour.
    std::vector<int> colours;
  };

  comm::Communicator ranks;
  std::vector<Group> groups;
  int whole_ghosts = 0;
  int colour_count = 0;
  long long whole_points = 0;
};

/// Cuts the case's mesh down to this rank's elements. Every group stays, even if it is left empty. A probe in
/// another rank's element gets the element -1. All ranks call this together.
MeshShare keep_share(Case& model, const comm::Communicator& ranks);

/// The length of an array over the whole mesh. Throws if a checkpoint could not index it.
int whole_length(const Case& model, long long values);

}  // namespace fluvia::cfd
