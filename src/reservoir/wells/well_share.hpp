#pragma once

#include <vector>

#include "reservoir/field/well_layout.hpp"
#include "reservoir/state/domain.hpp"

namespace fluvia::reservoir {

/// Which rank solves each well. All ranks learn the results, and run the schedule alike.
class WellShare {
 public:
  WellShare(const Domain& domain, const WellLayout& all, int segment_numbers, int connection_numbers);

  bool owns(int well) const { return owned_[well]; }
  /// This rank's device has slots for its own wells alone.
  const WellLayout& layout() const { return own_; }

  /// For arrays with a number for each well, and with the given numbers for each segment and each own slot.
  const comm::Share& of_wells() const { return of_wells_; }
  const comm::Share& of_segments() const { return of_segments_; }
  const comm::Share& of_slots() const { return of_slots_; }

  /// Fills in the values of the other ranks' wells.
  template <class T>
  void complete(std::vector<T>& by_well) const {
    if (ranks_.alone()) return;
    std::vector<T> own;
    for (int w = 0; w < std::ssize(by_well); ++w) {
      if (owns(w)) own.push_back(by_well[w]);
    }
    own = ranks_.all_gather(std::move(own));
    for (std::size_t k = 0; k < own.size(); ++k) by_well[by_rank_[k]] = own[k];
  }

  /// From values for this rank's slots, those for all.
  template <class T>
  std::vector<T> for_all_slots(std::vector<T> own) const {
    if (ranks_.alone()) return own;
    const std::vector<T> gathered = ranks_.all_gather(std::move(own));
    std::vector<T> all(gathered.size());
    auto next = gathered.begin();
    for (const int w : by_rank_) {
      for (int slot = all_.first_slot(w); slot < all_.end_slot(w); ++slot) all[slot] = *next++;
    }
    return all;
  }

  /// The reverse of that.
  template <class T>
  std::vector<T> for_own_slots(const std::vector<T>& all) const {
    std::vector<T> own;
    for (int w = 0; w < all_.well_count(); ++w) {
      if (owns(w)) own.insert(own.end(), all.begin() + all_.first_slot(w), all.begin() + all_.end_slot(w));
    }
    return own;
  }

 private:
  comm::Communicator ranks_;
  const WellLayout& all_;
  std::vector<bool> owned_;
  WellLayout own_;
  std::vector<int> by_rank_;  ///< The wells of one rank after another.
  comm::Share of_wells_;
  comm::Share of_segments_;
  comm::Share of_slots_;
};

}  // namespace fluvia::reservoir
