#include <cmath>
#include <numbers>

#include "sample_deck.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

constexpr double day = 86400;

double metric_factor(const Connection& connection) { return connection.factor * day * 1e5 / 1e-3; }

/// The sample's schedule, with a report step after each of the changes.
std::vector<FieldState> after(const std::vector<std::string>& changes) {
  SampleDeck deck;
  for (const std::string& change : changes) deck.steps += change + "TSTEP\n 1 /\n";
  return states_of(deck.read());
}

TEST(DeckSchedule, TheWellIndexIsPeacemans) {
  const std::vector<FieldState> states = after(
      {"COMPDAT\n P 2 1 1 1 OPEN 2* 0.2 1* 2 1* X /\n P 2 1 2 2 OPEN 1* 7.5 /\n/\nCOMPORD\n P INPUT /\n/\n"});
  const Well& well = *states[1].wells[0];
  // With 200 and 50 mD the block of 100 by 50 m is a square to the flow.
  const double radius =
      0.28 * std::hypot(100 / std::sqrt(2), 50 * std::sqrt(2)) / (std::sqrt(2) + 1 / std::sqrt(2));
  const double c = 2 * std::numbers::pi * darcy_constant;
  EXPECT_NEAR(metric_factor(well.connections[0]), c * 100 * 10 / std::log(radius / 0.1), 1e-4);
  const double sideways = 0.28 * std::sqrt(50 * 50 * std::sqrt(0.4) + 100 / std::sqrt(0.4)) /
                          (std::pow(0.4, 0.25) + std::pow(2.5, 0.25));
  EXPECT_NEAR(metric_factor(well.connections[3]),
              c * std::sqrt(50 * 20) * 100 / (std::log(sideways / 0.1) + 2), 1e-4);
  EXPECT_DOUBLE_EQ(metric_factor(well.connections[4]), 7.5);
  EXPECT_DOUBLE_EQ(well.reference_depth, 1005);
}

TEST(DeckSchedule, KeywordsChangeOnlyWhatTheyName) {
  const std::vector<FieldState> states = after(
      {"", "WELOPEN\n 'P*' SHUT 0 0 2 /\n/\nWELTARG\n P BHP 70 /\n/\n",
       "WPIMULT\n P 5 /\n P 2 /\n P 3 2* 3 /\n/\nWTMULT\n P ORAT 0.5 /\n/\n", "WELOPEN\n P STOP /\n/\n"});
  const auto well = [&](int step) { return states[step].wells[0]; };
  EXPECT_EQ(well(0), well(1));
  EXPECT_EQ(well(2)->status, WellStatus::open);
  EXPECT_TRUE(well(2)->connections[0].open);
  EXPECT_FALSE(well(2)->connections[1].open);
  EXPECT_EQ(well(2)->limits[bottom_hole_pressure], 70e5);
  EXPECT_DOUBLE_EQ(well(3)->connections[0].factor, 2 * well(0)->connections[0].factor);
  EXPECT_DOUBLE_EQ(well(3)->connections[2].factor, 6 * well(0)->connections[2].factor);
  EXPECT_DOUBLE_EQ(*well(3)->limits[oil_rate], 50 / day);
  EXPECT_EQ(well(4)->status, WellStatus::stopped);
}

TEST(DeckSchedule, HistoryKeepsThePressureLimitOfWeltarg) {
  const std::string history = "WCONHIST\n P OPEN LRAT 30 20 /\n/\n";
  const std::vector<FieldState> states =
      after({history, "WELTARG\n P BHP 60 /\n/\n", history, "WCONINJH\n P WATER OPEN 10 /\n/\n"});
  const auto well = [&](int step) { return *states[step].wells[0]; };
  EXPECT_EQ(well(1).limits[bottom_hole_pressure], 101325);
  EXPECT_DOUBLE_EQ(*well(1).limits[liquid_rate], 50 / day);
  EXPECT_FALSE(well(1).limits[oil_rate]);
  EXPECT_EQ(well(3).limits[bottom_hole_pressure], 60e5);
  EXPECT_FALSE(well(4).producer);
  EXPECT_GT(well(4).limits[bottom_hole_pressure], 6000e5);
}

TEST(DeckSchedule, GroupsFormATree) {
  const std::vector<FieldState> states =
      after({"GRUPTREE\n G NORTH /\n/\nGCONPROD\n NORTH LRAT 10 2* 20 RATE /\n/\nGCONINJE\n FIELD WATER VREP "
             "3* 0.9 /\n/\n"});
  ASSERT_EQ(states[0].groups.size(), 3);  // FIELD, G and NORTH.
  EXPECT_FALSE(states[0].groups[2]);
  const auto& groups = states[1].groups;
  EXPECT_EQ(groups[1]->parent, 2);
  EXPECT_EQ(groups[2]->production.control, liquid_rate);
  EXPECT_TRUE(groups[2]->production.cut_rate);
  EXPECT_EQ(groups[0]->injection[water].voidage_fraction, 0.9);
  EXPECT_TRUE(fails_with([] { after({"GRUPTREE\n G A /\n A G /\n/\n"}); }, {"below itself"}));
}

TEST(DeckSchedule, SegmentsShareARangeEvenly) {
  const std::string connections = "COMPSEGS\n P /\n 1 1 1 1 0 12 /\n 1 1 2 1 12 26 /\n 1 1 3 1 26 30 /\n/\n";
  for (const std::string segments :
       {"ABS /\n 2 4 1 1 30 1024 0.1 1E-4 /\n", "INC /\n 2 4 1 1 10 8 0.1 1E-4 /\n"}) {
    const Well well = *after({"WELSEGS\n P 1000 0 1* " + segments + "/\n" + connections})[1].wells[0];
    ASSERT_EQ(well.segments.size(), 4);
    EXPECT_DOUBLE_EQ(well.segments[2].depth, 1016);
    EXPECT_DOUBLE_EQ(well.segments[3].length, 10);
    EXPECT_EQ(well.segments[3].outlet, 2);
    EXPECT_EQ(well.connections[1].segment, 2);
    EXPECT_DOUBLE_EQ(well.connections[1].depth, 1000 + 0.8 * 19);
    EXPECT_DOUBLE_EQ(well.reference_depth, 1000);
  }
}

TEST(DeckSchedule, LiftTablesTakeRowsInAnyOrder) {
  const std::string axes = "VFPPROD\n 3 990 LIQ WCT GOR /\n 10 20 /\n 5 15 /\n 0 0.5 /\n 0 /\n 0 /\n";
  const std::string rows = " 2 2 1 1 7 8 /\n 1 1 1 1 1 2 /\n 1 2 1 1 5 6 /\n";
  const std::string control = "WCONPROD\n P OPEN THP 6* 10 3 /\n/\n";
  const VfpTable table = *after({axes + rows + " 2 1 1 1 3 4 /\n" + control})[1].production_tables.at(3);
  EXPECT_EQ(table.bottom_hole_pressure, (std::vector{1e5, 2e5, 3e5, 4e5, 5e5, 6e5, 7e5, 8e5}));
  EXPECT_TRUE(fails_with([&] { after({axes + rows}); }, {"3 rows", "need 4"}));
  EXPECT_TRUE(fails_with([&] { after({control}); }, {"VFPPROD table 3"}));
}

TEST(DeckSchedule, TuningAppliesUnlessTurnedOff) {
  SampleDeck deck;
  deck.steps = "TUNING\n 0.5 4 /\n/\n 20 /\nTSTEP\n 2*10 /\n";
  const LoadedDeck skipped = deck.load({.tuning = false});
  EXPECT_TRUE(has_note(skipped, "Skipped TUNING"));
  EXPECT_EQ(skipped.model.schedule.first_state->tuning.max_step, unlimited);
  const std::vector<FieldState> states = states_of(deck.read());
  EXPECT_EQ(states[0].tuning.next_step, day / 2);
  EXPECT_FALSE(states[1].tuning.next_step);
  EXPECT_EQ(states[1].tuning.max_step, 4 * day);
}

TEST(DeckSchedule, RptrstChoosesTheTimesOfFields) {
  SampleDeck deck;
  deck.steps =
      "RPTRST\n BASIC = 3 FREQ=2 /\nTSTEP\n 4*10 /\nRPTRST\n BASIC=4 FREQ=1 /\nTSTEP\n 3*200 /\nRPTRST\n 2 "
      "/\nTSTEP\n 1 /\n";
  EXPECT_EQ(deck.read().reporting.fields_wanted,
            (std::vector{false, true, false, true, false, true, false, true}));
}

}  // namespace
}  // namespace fluvia::testing
