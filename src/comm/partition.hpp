#pragma once

#include <array>
#include <functional>
#include <vector>

#include "comm/communicator.hpp"

namespace fluvia::comm {

/// Items, and the links along which they need each other's values.
struct Network {
  struct Link {
    int a;
    int b;
    int weight = 1;  ///< What it costs to cut the link; positive.
  };

  int items = 0;
  std::vector<Link> links;  ///< Each once, in either direction. Repeats add up, and loops are ignored.
  std::vector<int> work;    ///< Of each item. Empty if all are alike.
};

/// The rank of each item, by METIS: even work and a light cut. A rank may get no item. Only the root calls
/// `network`, and only if there are several ranks; `items` is the number that it has.
std::vector<int> partition(const Communicator& ranks, int items, const std::function<Network()>& network);

/// Where part `part` starts, if `count` items are cut into `parts` even runs.
inline long long run_start(long long count, int parts, int part) {
  return count / parts * part + count % parts * part / parts;
}

/// A grid cut into blocks, which are numbered with the first axis running fastest. Block r is rank r's.
class Blocks {
 public:
  using Index = std::array<int, 3>;

  /// Takes the cut whose largest block, with `rim` layers on each side that is cut, has the fewest cells. No
  /// block is cut thinner than `rim`, so there may be fewer blocks than ranks. A layer across the first axis
  /// counts double, as it is strided in memory.
  Blocks(const Index& cells, int ranks, int rim);

  int size() const { return counts_[0] * counts_[1] * counts_[2]; }
  /// The number of blocks along each axis.
  const Index& counts() const { return counts_; }
  /// A rank beyond the last block has no cells.
  Index first(int rank) const;
  Index extent(int rank) const;
  int owner(const Index& cell) const;

 private:
  Index corner(int rank, int shift) const;

  Index cells_;
  Index counts_ = {1, 1, 1};
};

}  // namespace fluvia::comm
