#include "linalg/graph.hpp"

#include "linalg/lattice.hpp"
#include "support/support.hpp"

namespace fluvia::linalg {
namespace {

std::vector<int> stage_of_each_row(const Ordering& ordering) {
  std::vector<int> stages(ordering.original.size());
  for (std::size_t s = 0; s + 1 < ordering.stage_starts.size(); ++s) {
    for (int row = ordering.stage_starts[s]; row < ordering.stage_starts[s + 1]; ++row)
      stages[ordering.original[row]] = s;
  }
  return stages;
}

TEST(Ordering, WavefrontsOfALatticeAreItsDiagonalPlanes) {
  const std::vector<int> stages = stage_of_each_row(wavefront_ordering(graph_of_edges(64, lattice_edges(4))));
  for (int row = 0; row < 64; ++row) EXPECT_EQ(stages[row], row % 4 + row / 4 % 4 + row / 16);
}

TEST(Ordering, ALatticeTakesTwoColoursAndATriangleThree) {
  auto edges = lattice_edges(4);
  EXPECT_EQ(colour_ordering(Workers(), graph_of_edges(64, edges)).stage_starts, (std::vector{0, 32, 64}));
  edges.emplace_back(0, 5);
  const std::vector<int> stages = stage_of_each_row(colour_ordering(Workers(), graph_of_edges(64, edges)));
  for (const auto& [i, j] : edges) EXPECT_NE(stages[i], stages[j]);
}

TEST(Ordering, CyclicColoursCountTheWavefrontsRoundAndStepAsideOnAClash) {
  auto edges = lattice_edges(6);
  const std::vector<int> stages = stage_of_each_row(cyclic_ordering(graph_of_edges(216, edges)));
  for (int row = 0; row < 216; ++row) EXPECT_EQ(stages[row], (row % 6 + row / 6 % 6 + row / 36) % 8);
  // The corner joins rows of every colour.
  for (int row = 0; row < 100; ++row) edges.emplace_back(row, 215);
  const std::vector<int> crowded = stage_of_each_row(cyclic_ordering(graph_of_edges(216, edges)));
  for (const auto& [i, j] : edges) EXPECT_NE(crowded[i], crowded[j]);
  EXPECT_EQ(crowded[215], 8);
}

TEST(Ordering, ByLengthTheLongRowsComeFirstAndGhostsStayLast) {
  auto edges = lattice_edges(10);
  for (int row = 0; row < 100; ++row) edges.emplace_back(row, 700);
  for (int row = 0; row < 50; ++row) edges.emplace_back(row, 300);
  for (int row = 0; row < 200; ++row) edges.emplace_back(row, 999);
  const Ordering ordering = length_ordering(Workers(2), graph_of_edges(1000, edges), 1);
  EXPECT_EQ(ordering.original[0], 700);
  EXPECT_EQ(ordering.original[1], 300);
  EXPECT_EQ(ordering.original[999], 999);
}

}  // namespace
}  // namespace fluvia::linalg
