#pragma once

#include <vector>

#include "comm/communicator.hpp"

namespace fluvia::comm {

/// What the places of one rank's array hold of a whole array, which is the same on any number of ranks. No
/// two places, on any ranks, own one item.
class Share {
 public:
  Share() = default;
  /// All places start empty, as padding stays.
  Share(int places, int whole) : items_(places, -1), owned_(places), whole_(whole) {}

  void own(int place, int item) { hold(place, item, true); }
  /// The place is a ghost: a copy of an item that is owned elsewhere.
  void mirror(int place, int item) { hold(place, item, false); }

  int places() const { return static_cast<int>(items_.size()); }
  int whole() const { return whole_; }
  /// -1 for an empty place.
  int item(int place) const { return items_[place]; }
  bool owns(int place) const { return owned_[place]; }

  /// On the root, the whole array, with `missing` for items that no rank owns. Empty on the others.
  template <class T>
  std::vector<T> gather(const Communicator& ranks, std::span<const T> values, T missing = {}) const {
    std::vector<int> items;
    std::vector<T> owned;
    for (int place = 0; place < places(); ++place) {
      if (!owns(place)) continue;
      items.push_back(items_[place]);
      owned.push_back(values[place]);
    }
    items = ranks.gather(std::move(items));
    owned = ranks.gather(std::move(owned));
    std::vector<T> all(ranks.root() ? whole_ : 0, missing);
    for (std::size_t k = 0; k < items.size(); ++k) all[items[k]] = owned[k];
    return all;
  }

  template <class T>
  std::vector<T> gather(const Communicator& ranks, const std::vector<T>& values, T missing = {}) const {
    return gather(ranks, std::span<const T>(values), missing);
  }

 private:
  void hold(int place, int item, bool owned) {
    items_[place] = item;
    owned_[place] = owned;
  }

  std::vector<int> items_;
  std::vector<bool> owned_;
  int whole_ = 0;
};

}  // namespace fluvia::comm
