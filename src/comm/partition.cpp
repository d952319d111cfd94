#include "comm/partition.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "fluvia/error.hpp"

#ifdef FLUVIA_MPI
#include <metis.h>
#endif

namespace fluvia::comm {
namespace {

#ifdef FLUVIA_MPI

/// Both directions of each link, without repeats, in rows.
struct Rows {
  std::vector<idx_t> starts;
  std::vector<idx_t> neighbours;
  std::vector<idx_t> weights;

  explicit Rows(const Network& network) : starts(network.items + 1) {
    std::vector<std::size_t> ends(network.items + 1);
    double total = 0;
    for (const Network::Link& link : network.links) {
      ++ends[link.a + 1];
      ++ends[link.b + 1];
      total += 2.0 * link.weight;
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    // METIS adds up the weights in its own integers.
    const double scale = std::min(1.0, 0.25 * std::numeric_limits<idx_t>::max() / std::max(total, 1.0));
    std::vector<std::pair<int, int>> entries(ends.back());
    for (const Network::Link& link : network.links) {
      const int weight = std::max(1, static_cast<int>(link.weight * scale));
      entries[ends[link.a]++] = {link.b, weight};
      entries[ends[link.b]++] = {link.a, weight};
    }
    auto entry = entries.begin();
    for (int item = 0; item < network.items; ++item) {
      const auto end = entries.begin() + static_cast<std::ptrdiff_t>(ends[item]);
      std::sort(entry, end);
      for (; entry != end; ++entry) {
        if (entry->first == item) continue;
        if (std::ssize(neighbours) == starts[item] || neighbours.back() != entry->first) {
          neighbours.push_back(entry->first);
          weights.push_back(0);
        }
        weights.back() += entry->second;
      }
      starts[item + 1] = static_cast<idx_t>(neighbours.size());
    }
  }
};

#endif

std::vector<int> cut(const Network& network, int parts) {
  std::vector<int> owners(network.items);
#ifdef FLUVIA_MPI
  // METIS prints complaints when parts have next to no items.
  parts = std::min(parts, std::max(network.items / 2, 1));
  if (parts == 1) return owners;
  Rows rows(network);
  std::vector<idx_t> work(network.work.begin(), network.work.end());
  std::vector<idx_t> found(network.items);
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_UFACTOR] = 10;
  idx_t items = network.items;
  idx_t constraints = 1;
  idx_t count = parts;
  idx_t cost = 0;
  const int status = (parts <= 8 ? METIS_PartGraphRecursive : METIS_PartGraphKway)(
      &items, &constraints, rows.starts.data(), rows.neighbours.data(), work.empty() ? nullptr : work.data(),
      nullptr, rows.weights.data(), &count, nullptr, nullptr, options.data(), &cost, found.data());
  if (status != METIS_OK) throw Error("METIS cannot partition the model; it may have run out of memory");
  std::ranges::copy(found, owners.begin());
#else
  if (parts > 1) throw Error("this build of Fluvia has no METIS");
#endif
  return owners;
}

}  // namespace

std::vector<int> partition(const Communicator& ranks, int items, const std::function<Network()>& network) {
  std::vector<int> owners(items);
  if (ranks.alone()) return owners;
  ranks.on_root([&] { owners = cut(network(), ranks.size()); });
  ranks.broadcast(owners);
  return owners;
}

Blocks::Blocks(const Index& cells, int ranks, int rim) : cells_(cells) {
  const auto most = [&](int axis, int left) { return std::clamp(cells[axis] / std::max(rim, 1), 1, left); };
  const auto load = [&](const Index& counts) {
    double inner = 1;
    double surface = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int width = (cells[axis] + counts[axis] - 1) / counts[axis];
      inner *= width;
      surface += std::min(counts[axis] - 1, 2) * (axis == 0 ? 2.0 : 1.0) * rim / std::max(width, 1);
    }
    // A cell of the rim is only copied, which costs far less than to advance it.
    return inner * (1 + surface / 8);
  };
  for (int x = 1; x <= most(0, ranks); ++x) {
    for (int y = 1; y <= most(1, ranks / x); ++y) {
      const Index counts = {x, y, most(2, ranks / x / y)};
      if (load(counts) < load(counts_)) counts_ = counts;
    }
  }
}

Blocks::Index Blocks::corner(int rank, int shift) const {
  Index cell{};
  if (rank >= size()) return cell;
  for (int axis = 0; axis < 3; rank /= counts_[axis++]) {
    cell[axis] = static_cast<int>(run_start(cells_[axis], counts_[axis], rank % counts_[axis] + shift));
  }
  return cell;
}

Blocks::Index Blocks::first(int rank) const { return corner(rank, 0); }

Blocks::Index Blocks::extent(int rank) const {
  Index cells = corner(rank, 1);
  for (int axis = 0; axis < 3; ++axis) cells[axis] -= first(rank)[axis];
  return cells;
}

int Blocks::owner(const Index& cell) const {
  int rank = 0;
  for (int axis = 2; axis >= 0; --axis) {
    rank = rank * counts_[axis] + static_cast<int>(((cell[axis] + 1LL) * counts_[axis] - 1) / cells_[axis]);
  }
  return rank;
}

}  // namespace fluvia::comm
