// Decks as exporters and people really write them: each gives the clean deck's model, or an error with the
// cause.

#include <cmath>

#include "sample_deck.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

/// k A / L of the sample's blocks.
constexpr double sideways_face = darcy_constant * 200 * 50 * 10 / 100;

TEST(ExportedDecks, RemarksAfterAKeywordAreSkipped) {
  const std::string clean = SampleDeck{}.text();
  for (const auto& [keyword, remark] :
       std::vector<std::pair<std::string, std::string>>{{"PORO", "porosity (v/v)"},
                                                        {"PORO", "3 layers"},
                                                        {"PORO", "Anna's map / 2019"},
                                                        {"DIMENS", "3 layers"},
                                                        {"EQUIL", "datum/contacts"},
                                                        {"WCONPROD", "in sm3/day"}}) {
    SCOPED_TRACE(remark);
    const Case model = load_text(replaced(clean, keyword + "\n", keyword + " " + remark + "\n")).model;
    EXPECT_NEAR(model.grid.pore_volume.at(5), 12500, 1e-8);
    EXPECT_EQ(model.initial.equilibria[0].datum_pressure, 100e5);
    EXPECT_NEAR(*model.schedule.first_state->wells[0]->limits[oil_rate] * 86400, 100, 1e-9);
  }
  EXPECT_TRUE(has_note(load_text(replaced(clean, "PORO\n", "PORO 3 layers\n")), "taken for a remark"));
}

TEST(ExportedDecks, DataOnAKeywordsLineIsRead) {
  std::string text = replaced(SampleDeck{}.text(), "PORO\n 6*0.25", "PORO 0.5 2*0.25\n 3*0.25");
  text = replaced(replaced(text, "WELSPECS\n", "WELSPECS"), "GRID\n", "START 2 jan 1970\n/\nGRID\n");
  const Case model = load_text(text).model;
  EXPECT_NEAR(model.grid.pore_volume[0], 25000, 1e-8);
  EXPECT_EQ(model.start, 86400);
  EXPECT_EQ(model.schedule.well_names, std::vector<std::string>{"P"});
}

TEST(ExportedDecks, TitlesAndNamesMayStartLikeDirectives) {
  for (const std::string title : {"Include the aquifer", "Skip the history", "Echo field", "Oil and water"}) {
    SampleDeck deck;
    deck.runspec += "TITLE\n" + title + "\n";
    EXPECT_EQ(deck.read().title, title);
  }
  EXPECT_EQ(load_text(replaced(SampleDeck{}.text(), " P ", " ECHO ")).model.schedule.well_names.at(0),
            "ECHO");
}

TEST(ExportedDecks, AReportWithoutItsSlashSwallowsNothing) {
  SampleDeck deck;
  deck.grid += "RPTGRID\nTRANX\nPORV\n/\n";
  EXPECT_NO_THROW(deck.read());
  for (const char* array : {"MULTX\n 6*0 /\n", "MULTX 1 0 1 0 1 0 /\n", "UNHEARD\n 0.5 /\n"}) {
    deck.grid = SampleDeck{}.grid + "RPTGRID\nTRANX\n\n" + array;
    EXPECT_TRUE(deck.is_refused({"RPTGRID", "slash is missing"})) << array;
  }
  deck = {};
  deck.wells = "RPTSCHED\nFIP=2\n" + deck.wells;
  EXPECT_TRUE(deck.is_refused({"RPTSCHED", "slash is missing", "WELSPECS"}));
}

TEST(ExportedDecks, OnlyKeywordsThatChangeNothingAreSkipped) {
  SampleDeck deck;
  deck.runspec += "CPR\n/\nPARAOPTS\n 1 /\n";
  deck.grid += "SOLVDIRS\n XY /\nFILEUNIT\n METRIC /\nGDORIENT\n INC INC INC DOWN RIGHT /\n";
  deck.summary = "CPR\n P /\n/\n";
  EXPECT_EQ(deck.read().reporting.summary.at(0).mnemonic, "CPR");
  EXPECT_TRUE(fails_with([&] { load_text(replaced(deck.text(), " METRIC /", " FIELD /")); },
                         {"A.DATA:", "FILEUNIT", "in FIELD units"}));
  EXPECT_TRUE(fails_with([&] { load_text(replaced(deck.text(), "INC INC INC", "INC DEC INC")); },
                         {"GDORIENT item 2"}));
}

TEST(ExportedDecks, ValuesThatNothingUsesMayBeAnything) {
  SampleDeck deck;
  deck.grid += "ACTNUM\n 5*1 0 /\nMULTZ\n 5*1 -999 /\nMULTPV\n 5*1 -999 /\n";
  deck.regions = "FIPNUM\n 0 4*1 -999 /\nIMBNUM\n 6*0 /\n";
  EXPECT_EQ(deck.read().regions.fluid_in_place, (std::vector{-1, 0, 0, 0, 0}));
  deck.grid += "MULTX\n -999 5*1 /\n";
  EXPECT_TRUE(deck.is_refused({"MULTX is -999 in cell (1, 1, 1)"}));
}

TEST(ExportedDecks, EditMayStandInForTheRock) {
  SampleDeck deck;
  deck.grid = "";
  deck.edit = "PORV\n 6*2000 /\nTRANX\n 6*8 /\n";
  EXPECT_TRUE(deck.is_refused({"gives no PERMZ"}));
  deck.edit += "TRANZ\n 6*3 /\n";
  EXPECT_TRUE(deck.is_refused({"COMPDAT", "no permeability"}));
  deck.wells = replaced(deck.wells, "OPEN 2* 0.2", "OPEN 1* 10");
  const Case model = deck.read();
  EXPECT_EQ(model.grid.pore_volume[0], 2000);
  EXPECT_NEAR(transmissibility(model, 0, 1), 8, 1e-9);
  EXPECT_NEAR(transmissibility(model, 0, 2), 3, 1e-9);
  deck.edit = replaced(deck.edit, "6*2000", "5*2000 1*");
  EXPECT_TRUE(deck.is_refused({"gives no PORO"}));
}

TEST(ExportedDecks, StepsOfNoLengthAreSkipped) {
  SampleDeck deck;
  deck.steps =
      "DATES\n 1 JAN 1983 /\n 11 JAN 1983 /\n/\nWELTARG\n P ORAT 7 /\n/\nDATES\n 11 JAN 1983 /\n/\nTSTEP\n 0 "
      "5 /\n";
  const Schedule schedule = deck.read().schedule;
  ASSERT_EQ(schedule.step_count(), 2);
  EXPECT_EQ(schedule.end(), 15 * 86400);
  EXPECT_NEAR(*schedule.last_state->wells[0]->limits[oil_rate] * 86400, 7, 1e-9);
  deck.steps += "DATES\n 12 JAN 1983 /\n/\n";
  EXPECT_TRUE(deck.is_refused({"after the one before"}));
}

TEST(ExportedDecks, PinchDoesNotBridgeThickShale) {
  for (const char* shale : {"PORO\n 2*0.25 2*0 2*0.25 /\n", "NTG\n 2*1 2*0 2*1 /\n"}) {
    SampleDeck deck;
    deck.grid += std::string(shale) + "MINPV\n 1 /\nPINCH\n 0.01 /\n";
    EXPECT_EQ(transmissibility(deck.read(), 0, 4), 0);
    deck.grid += "PINCH\n 10.5 /\n";
    EXPECT_GT(transmissibility(deck.read(), 0, 4), 0);
    EXPECT_TRUE(has_note(deck.load(), "PINCH makes 2 connections"));
  }
}

TEST(ExportedDecks, MultregtRepeatsTheRegionsOfTheRecordBefore) {
  SampleDeck deck;
  deck.grid +=
      "FLUXNUM\n 6*1 /\nMULTNUM\n 1 2 3 4 3 3 /\nMULTREGT\n 1 2 0.5 2* M /\n 3 4 0.1 /\n 7 8 0 /\n/\n";
  const LoadedDeck loaded = deck.load();
  EXPECT_NEAR(transmissibility(loaded.model, 0, 1) / sideways_face, 0.5, 1e-6);
  EXPECT_NEAR(transmissibility(loaded.model, 2, 3) / sideways_face, 0.1, 1e-6);
  EXPECT_TRUE(has_note(loaded, "MULTREGT matches no face;"));
}

TEST(ExportedDecks, TinyRelativePermeabilitiesCountAsZero) {
  SampleDeck deck;
  deck.curves = "SWOF\n 0.2 0 1 0\n 0.3 1e-6 0.7 0\n 0.7 0.4 1e-8 0\n 1 1 0 0 /\n";
  SaturationRegion region = deck.read().properties.saturation[0];
  EXPECT_EQ(region.water.y[1], 0);
  EXPECT_EQ(region.oil_in_water.y[1], 0);
  deck.curves += "TOLCRIT\n 1e-7 /\n";
  region = deck.read().properties.saturation[0];
  EXPECT_EQ(region.water.y[1], 1e-6);
  EXPECT_EQ(region.oil_in_water.y[1], 0);
}

TEST(ExportedDecks, AnInjectorsTableIsReadAtItsOwnFlow) {
  SampleDeck deck;
  deck.runspec = "DIMENS\n 2 1 3 /\nGAS\nWATER\nCO2STORE\n";
  deck.fluids = "";
  deck.curves = "SGWFN\n 0 0 1 0\n 1 1 0 0 /\n";
  deck.solution += "RTEMP\n 50 /\n";
  deck.wells =
      "VFPINJ\n 1 1000 WAT /\n 0 1000 /\n 50 /\n 1 150 50 /\nWELSPECS\n I G 1 1 1* WATER /\n/\n"
      "COMPDAT\n I 2* 1 3 OPEN 2* 0.2 /\n/\nWCONINJE\n I WATER OPEN THP 3* 80 1 /\n/\n";
  const FieldState solved = *deck.read().schedule.first_state;
  EXPECT_EQ(solved.wells[0]->phase, water);
  EXPECT_EQ(solved.injection_tables.at(1)->flow_kind, water_rate);
  deck.wells = replaced(deck.wells, "1000 WAT", "1000 GAS");
  EXPECT_TRUE(deck.is_refused({"VFPINJ table 1", "well I does not inject"}));
}

}  // namespace
}  // namespace fluvia::testing
