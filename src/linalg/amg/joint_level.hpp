#pragma once

#include <memory>
#include <vector>

#include "comm/boomer_amg.hpp"
#include "linalg/matrices.hpp"

namespace fluvia::linalg {

/// The coarsest level of a multigrid on several ranks, which they solve together on the host.
class JointLevel {
 public:
  JointLevel(device::Device& device, const ScalarMatrix& matrix, const Sharing& rows);

  /// Takes up the matrix's present values.
  void refresh();
  /// The ghosts of the solution are left for the caller to fill.
  void solve(View<const float> right_side, View<float> solution);

 private:
  device::Device& device_;
  const ScalarMatrix& matrix_;
  comm::Communicator ranks_;
  std::vector<int> own_rows_;
  std::vector<int> places_;  ///< Of the entries of those rows beside the diagonal.
  comm::BoomerAmg::Rows rows_;
  std::unique_ptr<comm::BoomerAmg> solver_;
  device::Buffer<float> staging_;
  std::vector<float> single_;
  std::vector<double> values_;
};

}  // namespace fluvia::linalg
