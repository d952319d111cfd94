#include <fmt/core.h>

#include "sample_deck.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

/// k A / L of the sample's blocks.
constexpr double across = darcy_constant * 200 * 50 * 10 / 100;
constexpr double downwards = darcy_constant * 20 * 100 * 50 / 10;

#define EXPECT_FACE(model, first, second, expected) \
  EXPECT_NEAR(transmissibility(model, first, second), expected, 1e-6 * (expected))

/// The sample's blocks as corner points. The second column is lower by a throw at each of its two rows of
/// pillars.
std::string corner_points(double near_throw, double far_throw, double width = 50, double middle = 10) {
  std::string text = "COORD\n";
  for (const double y : {0.0, width}) {
    for (const int x : {0, 100, 200}) text += fmt::format(" {0} {1} 900 {0} {1} 1200\n", x, y);
  }
  text += "/\nZCORN\n";
  for (const double depth : {1000.0, 1010.0, 1010.0, 1010 + middle, 1010 + middle, 1020 + middle}) {
    text += fmt::format(" 2*{0} 2*{1} 2*{0} 2*{2}\n", depth, depth + near_throw, depth + far_throw);
  }
  return text + "/\n";
}

TEST(DeckGrid, BlocksAndCornerPointsOfEitherHandGiveDarcysLaw) {
  SampleDeck deck;
  deck.grid += "NTG\n 6*0.5 /\n";
  for (const std::string& geometry :
       {deck.geometry, deck.geometry + "OLDTRAN\n", corner_points(0, 0) + "COORDSYS\n 1 3 /\n",
        corner_points(0, 0, -50),
        std::string("DXV\n 2*100 /\nDYV\n 50 /\nDZV\n 3*10 /\nDEPTHZ\n 6*1000 /\n")}) {
    deck.geometry = geometry;
    const Case model = deck.read();
    ASSERT_EQ(model.grid.faces.size(), 7);
    EXPECT_NEAR(model.grid.pore_volume[5], 100 * 50 * 10 * 0.25 * 0.5, 1e-8);
    EXPECT_DOUBLE_EQ(model.grid.depth[5], 1025);
    EXPECT_FACE(model, 2, 3, across / 2);
    EXPECT_FACE(model, 1, 3, downwards);
  }
}

TEST(DeckGrid, AFaultJoinsCellsByTheirOverlap) {
  SampleDeck deck;
  deck.geometry = corner_points(4, 4);
  Case model = deck.read();
  EXPECT_FACE(model, 2, 3, 0.6 * across);
  EXPECT_FACE(model, 1, 2, 0.4 * across);
  EXPECT_EQ(model.grid.faces.size(), 4 + 5);

  deck.geometry = corner_points(10, 10);
  model = deck.read();
  EXPECT_FACE(model, 1, 2, across);
  EXPECT_EQ(model.grid.faces.size(), 4 + 2);

  // The edges cross half way, and cut a triangle of 1/8 off each end of the face.
  deck.geometry = corner_points(-5, 5);
  model = deck.read();
  EXPECT_FACE(model, 2, 3, 0.75 * across);
  EXPECT_FACE(model, 1, 2, 0.125 * across);
  EXPECT_FACE(model, 2, 5, 0.125 * across);
}

TEST(DeckGrid, OldtranFollowsTheDip) {
  SampleDeck deck;
  deck.geometry = replaced(deck.geometry, "2*1000", "1000 1075");
  EXPECT_FACE(deck.read(), 0, 1, 0.64 * across);  // The squared cosine in a 3-4-5 triangle.
  deck.geometry += "NEWTRAN\n";
  EXPECT_FACE(deck.read(), 0, 1, 0);
  EXPECT_TRUE(has_note(deck.load(), "OLDTRAN"));
  deck.geometry = replaced(replaced(deck.geometry, "NEWTRAN", "OLDTRAN"), "1075", "1020");
  EXPECT_FACE(deck.read(), 0, 1, across / 1.04);
}

TEST(DeckGrid, OnlyPinchBridgesRemovedCells) {
  SampleDeck deck;
  deck.grid = replaced(deck.grid, "6*0.25", "2*0.25 0 0.001 2*0.25");
  LoadedDeck loaded = deck.load();
  EXPECT_EQ(loaded.model.grid.cell_count(), 5);
  EXPECT_TRUE(has_note(loaded, "Removed 1 cells with no pore volume"));
  EXPECT_TRUE(has_note(loaded, "connection of P in the inactive cell (1, 1, 2)"));
  EXPECT_EQ(loaded.model.schedule.first_state->wells[0]->connections.size(), 2);

  deck.grid += "MINPV\n 100 /\n";
  loaded = deck.load();
  EXPECT_TRUE(has_note(loaded, "Removed 1 cells with a pore volume below MINPV"));
  EXPECT_FACE(loaded.model, 1, 5, 0);
  deck.grid += "PINCH\n /\n";
  EXPECT_FACE(deck.read(), 1, 5, downwards);
  deck.grid += "PINCH\n 5 NOGAP /\n";
  EXPECT_FACE(deck.read(), 1, 5, 0);
  deck.grid += "PINCH\n 11 NOGAP 1* ALL ALL /\nMULTZ\n 2*0.5 2*0.1 2*1 /\n";
  EXPECT_FACE(deck.read(), 1, 5, 0.1 * downwards / 2);
}

TEST(DeckGrid, CollapsedCellsAreRemoved) {
  SampleDeck deck;
  deck.geometry = corner_points(0, 0, 50, 0);
  EXPECT_EQ(deck.read().grid.cartesian_index, (std::vector{0, 1, 4, 5}));
  EXPECT_FACE(deck.read(), 0, 4, 0);
  deck.grid += "PINCH\n /\n";
  EXPECT_FACE(deck.read(), 0, 4, downwards);
}

TEST(DeckGrid, MultipliersAndEditsCompound) {
  SampleDeck deck;
  deck.grid +=
      "MULTX\n 6*0.5 /\nMULTZ-\n 4*1 2*0.25 /\nFAULTS\n F1 2 2 1 1 1 1 X- /\n/\nMULTFLT\n F1 0.9 /\n 'F*' "
      "0.1 /\n/\n"
      "MULTNUM\n 2*1 4*2 /\nMULTREGT\n 2 1 0.2 Z 1* M /\n/\nNNC\n 2 1 3 1 1 1 7 /\n/\nMULTPV\n 6*2 /\n";
  deck.edit =
      "MULTIPLY\n TRANX 3 1 1 1 1 2 2 /\n PORV 5 /\n/\nBOX\n 1 1 1 1 3 3 /\nTRANX\n 42 /\nENDBOX\nEDITNNC\n "
      "1 1 1 2 1 3 2 /\n/\n";
  const Case model = deck.read();
  EXPECT_FACE(model, 0, 1, 0.5 * 0.1 * across);
  EXPECT_FACE(model, 2, 3, 0.5 * 3 * across);
  EXPECT_FACE(model, 4, 5, 42);
  EXPECT_FACE(model, 0, 2, 0.2 * downwards);
  EXPECT_FACE(model, 2, 4, 0.25 * downwards);
  EXPECT_FACE(model, 0, 5, 7 * 0.2 * 2);
  EXPECT_DOUBLE_EQ(model.grid.pore_volume[2], 12500 * 2 * 5);
  EXPECT_DOUBLE_EQ(model.grid.pore_volume[3], 12500 * 2);
}

TEST(DeckGrid, OperationsActOnBoxesAndRegions) {
  SampleDeck deck;
  deck.grid +=
      "FLUXNUM\n 1 2 1 2 1 2 /\nEQUALREG\n PERMX 10 2 F /\n/\nADD\n PERMX 1 1 2 1 1 1 1 /\n/\nMAXVALUE\n "
      "PERMX 200.5 /\n/\n"
      "OPERATE\n PERMY 4* 3 3 MULTA PERMX 2 5 /\n/\nCOPYREG\n PERMY PERMZ 1 F /\n/\n";
  const auto rock = deck.read().reporting.rock;
  EXPECT_EQ(rock.at("PERMX"), (std::vector<float>{200.5, 11, 200, 10, 200, 10}));
  EXPECT_EQ(rock.at("PERMY"), (std::vector<float>{50, 50, 50, 50, 405, 25}));
  EXPECT_EQ(rock.at("PERMZ"), (std::vector<float>{50, 20, 50, 20, 405, 20}));
}

TEST(DeckGrid, ANumericalAquiferTakesOverItsCell) {
  SampleDeck deck;
  deck.grid += "AQUNUM\n 1 2 1 3 1000 400 0.1 80 1500 /\n/\nAQUCON\n 1 2 2 1 1 1 1 I+ /\n/\n";
  const Case model = deck.read();
  EXPECT_DOUBLE_EQ(model.grid.pore_volume[5], 40000);
  EXPECT_DOUBLE_EQ(model.grid.depth[5], 1500);
  EXPECT_FACE(model, 1, 5, darcy_constant / (200.0 / (80 * 1000) + 50.0 / (200 * 500)));
  EXPECT_FACE(model, 3, 5, 0);
  EXPECT_EQ(model.numerical_aquifers.at(0).cells, std::vector{5});
}

}  // namespace
}  // namespace fluvia::testing
