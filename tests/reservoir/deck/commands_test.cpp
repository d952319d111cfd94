#include "reservoir/deck/model_keywords.hpp"
#include "reservoir/deck/schedule/late_commands.hpp"
#include "reservoir/field/closures.hpp"
#include "reservoir/field/rehearsal.hpp"
#include "sample_deck.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

/// The sample, whose well P is held to 100 m³/day, with `change` after its first report step.
Case changed_after_a_step(const std::string& change) {
  SampleDeck deck;
  deck.steps += change + "TSTEP\n 10 /\n";
  return deck.read();
}

double oil_target(const Timeline& timeline) { return *timeline.state()->wells[0]->limits[oil_rate] * 86400; }

TEST(Commands, AProgramsTargetActsAsWeltargWould) {
  const auto target_after = [](const std::string& change) {
    const Case model = changed_after_a_step(change);
    Timeline timeline(model);
    timeline.advance();
    timeline.apply(read_late_commands(keywords_of(SetTarget{.wells = "P", .oil_rate = 40}), model, {}));
    timeline.advance();
    return oil_target(timeline);
  };
  EXPECT_DOUBLE_EQ(target_after("WELTARG\n P BHP 60 /\n/\n"), 40);
  EXPECT_DOUBLE_EQ(target_after("WTMULT\n P ORAT 0.5 /\n/\n"), 20);
  EXPECT_DOUBLE_EQ(target_after("WCONPROD\n P OPEN ORAT 100 4* 50 /\n/\n"), 100);
}

TEST(Commands, OneThatFailsUndoesThoseBeforeIt) {
  const Case model = SampleDeck().read();
  Timeline timeline(model);
  timeline.advance();
  const std::vector<DatedCommand> commands{
      {.command = ScaleTarget{.wells = "P", .control = oil_rate, .factor = 2}},
      {.command = SetWellStatus{.wells = "Q"}, .origin = {.subject = "a test"}}};
  EXPECT_TRUE(fails_with([&] { timeline.apply(commands); }, {"a test", "no well \"Q\""}));
  EXPECT_DOUBLE_EQ(oil_target(timeline), 100);
}

TEST(Commands, APatternStandsForTheWellsOfItsTime) {
  const Case model = changed_after_a_step("WEFAC\n '*' 0.5 /\n/\nWELSPECS\n Q G 2 1 1* OIL /\n/\n");
  EXPECT_FALSE(model.schedule.first_state->wells[1]);
  EXPECT_EQ(model.schedule.last_state->wells[0]->efficiency, 0.5);
  EXPECT_EQ(model.schedule.last_state->wells[1]->efficiency, 1);
}

TEST(Commands, ThoseAfterTheLastReportAreCheckedAndNeverAct) {
  SampleDeck deck;
  deck.steps += "WELSPECS\n Q H 2 1 1* OIL /\n/\n";
  EXPECT_EQ(deck.read().schedule.well_names, std::vector<std::string>{"P"});
  EXPECT_EQ(deck.read().schedule.group_names, (std::vector<std::string>{"FIELD", "G"}));
  deck.steps += "WELOPEN\n R SHUT /\n/\n";
  EXPECT_TRUE(deck.is_refused({"A.DATA:", "WELOPEN", "no well \"R\""}));
}

TEST(Commands, WhatTheRehearsalHasNotSeenHasNoRoom) {
  const Case model = changed_after_a_step(
      "VFPPROD\n 1 990 LIQ WCT GOR /\n 10 20 /\n 5 /\n 0 /\n 0 /\n 0 /\n 1 1 1 1 6 7 /\n"
      "WELTARG\n P VFP 1 /\n/\n");
  Timeline timeline(model);
  timeline.advance();
  timeline.advance();
  EXPECT_EQ(lack_of_capacity(model, *timeline.state()), "");
  timeline.apply(read_late_commands(keywords_of(SetTarget{.wells = "P", .thp = 5}), model, {}));
  EXPECT_EQ(lack_of_capacity(model, *timeline.state()), "a limit on a tubing-head pressure");
  const DatedCommand elsewhere{.command = Connect{.wells = "P", .column = {1, 0}, .factor = 1}};
  EXPECT_TRUE(fails_with([&] { timeline.apply({&elsewhere, 1}); }, {"no room", "(2, 1, 1)"}));
}

TEST(Commands, OnlyOneOnItsStatusOverrulesAClosure) {
  const auto after = [](const std::string& change) {
    const Case model = changed_after_a_step(change);
    const WellLayout layout(model);
    run::StateSet state;
    const StoredLayout stored(model, layout, state);
    Closures closures(model, layout, stored, state);
    Timeline timeline(model);
    closures.overrule(timeline.advance());
    closures.work_over(0, *timeline.state()->wells[0], 2, false, 0, "");
    closures.close(0, Closures::economic, 0, "");
    closures.overrule(timeline.advance());
    const Well& well = *timeline.state()->wells[0];
    return std::pair(closures.status(0, well), static_cast<int>(closures.open_connections(0, well).size()));
  };
  EXPECT_EQ(after("WELTARG\n P ORAT 5 /\n/\n"), std::pair(WellStatus::shut, 2));
  EXPECT_EQ(after("WELOPEN\n P OPEN /\n/\n"), std::pair(WellStatus::open, 2));
  EXPECT_EQ(after("WELOPEN\n P OPEN 0 0 2 /\n/\n"), std::pair(WellStatus::shut, 3));
}

}  // namespace
}  // namespace fluvia::testing
