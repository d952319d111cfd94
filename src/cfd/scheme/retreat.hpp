#pragma once

#include "run/state_set.hpp"

namespace fluvia::cfd {

/// Copies of a run's state at two recent times. An instability grows for a while before it shows, so the way
/// back leads to the older one.
class Retreat {
 public:
  Retreat(device::Device& device, std::span<const run::StateSet::Entry> entries);

  bool is_marked() const { return is_marked_; }
  /// Copies the present state, and drops the older copy.
  void mark();
  /// Drops both, so that the next `mark` is as far back as the run can go.
  void forget() { is_marked_ = false; }
  void go_back();

 private:
  /// One of the two is empty.
  struct Copy {
    device::Memory on_device;
    std::vector<std::byte> on_host;
  };

  void fill(std::vector<Copy>& copies) const;

  std::vector<run::StateSet::Entry> entries_;
  std::vector<Copy> older_;
  std::vector<Copy> newer_;
  bool is_marked_ = false;
};

}  // namespace fluvia::cfd
