// These tests hold on any number of ranks; test_ranks.py runs them on three.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "comm/halo.hpp"
#include "comm/partition.hpp"
#include "comm/share.hpp"
#include "fluvia/error.hpp"
#include "support/support.hpp"

namespace fluvia::comm {
namespace {

TEST(Ranks, CombineSumsAndMaximaAndKeepANan) {
  const Communicator ranks = Communicator::world();
  const double n = ranks.size();
  std::array<double, 3> values = {ranks.rank() + 1.0, ranks.rank() - 9.0,
                                  ranks.rank() == ranks.size() / 2 ? NAN : 1};
  ranks.combine(values, 1);
  EXPECT_EQ(values[0], n * (n + 1) / 2);
  EXPECT_EQ(values[1], n - 10);
  EXPECT_TRUE(std::isnan(values[2]));
}

TEST(Ranks, AllThrowTheErrorOfOne) {
  const Communicator ranks = Communicator::world();
  const auto work = [&] { ranks.rank() == ranks.size() - 1 ? throw InputError("the last fails") : 0; };
  EXPECT_THROW(ranks.together(work), InputError);
  EXPECT_TRUE(testing::fails_with([&] { ranks.together(work); }, {"the last fails"}));
}

TEST(Ranks, GatherWhatEachOwns) {
  const Communicator ranks = Communicator::world();
  Share share(3, ranks.size() + 1);
  share.own(2, ranks.size() - ranks.rank());
  share.mirror(0, 0);
  const std::vector<int> all = share.gather(ranks, std::vector{77, 88, ranks.size() - ranks.rank()});
  std::vector<int> expected(ranks.root() ? ranks.size() + 1 : 0);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(all, expected);
}

TEST(Partition, CutsAChainAtItsWeakLinks) {
  const Communicator ranks = Communicator::world();
  Network chain{.items = 200 * ranks.size()};
  for (int item = 1; item < chain.items; ++item)
    chain.links.push_back({item - 1, item, item % 200 == 0 ? 1 : 50});
  const std::vector<int> owners = partition(ranks, chain.items, [&] { return chain; });
  EXPECT_EQ(std::ranges::count(owners, ranks.rank()), 200);
  for (int item = 0; item < chain.items; ++item) EXPECT_EQ(owners[item], owners[item / 200 * 200]);
}

TEST(Partition, BlocksTileTheGrid) {
  EXPECT_EQ(Blocks({256, 256, 256}, 64, 3).size(), 64);
  EXPECT_EQ(Blocks({8, 1, 1}, 5, 3).size(), 2);
  const Blocks blocks({17, 11, 7}, 12, 3);
  int cells = 0;
  for (int rank = 0; rank < 12; ++rank) {
    const auto [x, y, z] = blocks.first(rank);
    const auto [nx, ny, nz] = blocks.extent(rank);
    for (int k = 0; k < nx * ny * nz; ++k, ++cells) {
      EXPECT_EQ(blocks.owner({x + k % nx, y + k / nx % ny, z + k / nx / ny}), rank);
    }
  }
  EXPECT_EQ(cells, 17 * 11 * 7);
}

class Ring : public testing::DeviceTest {};

TEST_P(Ring, FillsGhostsOfMixedArrays) {
  const Communicator ranks = Communicator::world();
  const int cells = 3 * ranks.size();
  const int first = 3 * ranks.rank();
  const int below = (first + cells - 1) % cells;
  const int above = (first + 3) % cells;
  const std::array<Ghost, 2> ghosts = {{{0, below / 3, below}, {4, above / 3, above}}};
  Halo halo(ranks, device(), ghosts, [&](long long cell) { return static_cast<int>(cell) - first + 1; });
  const double x = first;
  device::Buffer<int> numbers(device(), std::vector{-1, first, first + 1, first + 2, -1});
  device::Buffer<double> planes(device(),
                                std::vector<double>{0, x, x + 1, x + 2, 0, 0, -x, -x - 1, -x - 2, 0});
  halo.start({numbers, {planes, 2}});
  halo.finish();
  EXPECT_EQ(numbers.download(), (std::vector{below, first, first + 1, first + 2, above}));
  EXPECT_EQ(planes.download(), (std::vector<double>{1.0 * below, x, x + 1, x + 2, 1.0 * above, -1.0 * below,
                                                    -x, -x - 1, -x - 2, -1.0 * above}));
  const std::size_t allocations = device().counters().allocations;
  halo.exchange({numbers});
  EXPECT_EQ(device().counters().allocations, allocations);
}

FLUVIA_ON_EVERY_DEVICE(Ring);

}  // namespace
}  // namespace fluvia::comm
