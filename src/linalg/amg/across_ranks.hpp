#pragma once

#include "linalg/amg/host_matrix.hpp"
#include "linalg/kernels/galerkin.hpp"
#include "linalg/sharing.hpp"

// Each rank interpolates its rows from its own coarse points. Once it knows how its ghosts are interpolated,
// it can compute its rows of every later coarse matrix without a message.

namespace fluvia::linalg {

/// Takes the ghosts out of the strong entries. Returns the rows that lean on them so heavily that they must
/// be coarse.
std::vector<int> cut_off_ghosts(HostMatrix& strong, const Sharing& rows);

/// Gives the ghosts' rows of an interpolation their owners' weights. Returns the coarse ghosts that these
/// refer to, which are numbered from `own_coarse_rows` on.
std::vector<comm::Ghost> fill_ghost_rows(HostMatrix& weights, int own_coarse_rows, const Sharing& rows);

/// The sharing of a matrix whose rows each rank has put in its `ordering`.
Sharing share_rows(device::Device& device, const comm::Communicator& ranks, std::vector<comm::Ghost> ghosts,
                   const Ordering& ordering);

}  // namespace fluvia::linalg
