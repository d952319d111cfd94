#include <fmt/format.h>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/source.hpp"
#include "sample_deck.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

/// Numbers from every section of the sample deck.
std::vector<double> digest(const Case& model) {
  const FieldState& field = *model.schedule.last_state;
  const Well& well = *field.wells[0];
  const PvtRegion& fluids = model.properties.pvt[0];
  const SaturationRegion& curves = model.properties.saturation[0];
  std::vector<double> all{model.schedule.end(),
                          *well.limits[oil_rate],
                          *well.limits[bottom_hole_pressure],
                          well.connections[2].factor,
                          fluids.water.compressibility,
                          fluids.water.viscosity,
                          fluids.surface_density[oil],
                          model.initial.equilibria[0].datum_pressure,
                          model.initial.equilibria[0].water_contact};
  for (const auto* values : {&model.grid.pore_volume, &model.grid.depth, &fluids.dead_oil.x, &curves.water.y,
                             &curves.water_capillary_pressure.y}) {
    all.insert(all.end(), values->begin(), values->end());
  }
  for (const Face& face : model.grid.faces) all.push_back(face.transmissibility);
  return all;
}

void expect_the_sample(const Case& model, double tolerance = 0) {
  const std::vector<double> expected = digest(SampleDeck{}.read());
  const std::vector<double> actual = digest(model);
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t at = 0; at < actual.size(); ++at)
    EXPECT_NEAR(actual[at], expected[at], tolerance * expected[at]) << at;
}

TEST(DeckText, FormsThatUsersSaveGiveTheCleanResult) {
  const std::string clean = SampleDeck{}.text();
  for (const std::string& text : {replaced(clean, "\n", "\r\n"),
                                  replaced(clean, "\n", "\r"),
                                  replaced(clean, " ", "\t"),
                                  "\xEF\xBB\xBF" + clean,
                                  replaced(clean, "GRID\n", "GRID\n-- Bl\xE5 sand, it's / here\n"),
                                  replaced(clean, "PVTW\n", "\uFEFFPVTW\n"),
                                  replaced(clean, "\n", "\n\u00A0"),
                                  replaced(clean, "\n", "\u200B\n"),
                                  replaced(clean, "WCONPROD\n", "-- pasted\rWCONPROD\r"),
                                  replaced(clean, "GRID\n", "GRID\n-- \x81\x8D\x90\n"),
                                  to_lower(clean),
                                  replaced(clean, "/\n", "/ that's all, 1 2 3\n"),
                                  replaced(clean, "4E-5", "4.0D-5"),
                                  replaced(clean, "6*0.25", "0.25 2*0.25\n .25 2*2.5e-1"),
                                  replaced(clean, "4* 50", "3* 1* 50"),
                                  clean.substr(0, clean.size() - 1),
                                  replaced(clean, "6*50 /\n", "6*50 /\n/\n"),
                                  replaced(clean, "1100 /\n", "1100 /\n/\n"),
                                  replaced(clean, " P ", " 'P' "),
                                  replaced(clean, "PROPS\n", "PROPS =========\nSKIP\nNONSENSE 1\nENDSKIP\n"),
                                  clean + "END\nanything",
                                  replaced(clean, "OIL\nWATER", "TITLE\n\nOIL\nWATER"),
                                  replaced(clean, "REGIONS\n", "REGIONS\nEQUALS\n FIPZONE 1 /\n/\n")}) {
    SCOPED_TRACE(text);
    expect_the_sample(load_text(text).model);
  }
}

TEST(DeckText, IncludesNestAndAreRelativeToTheMainFile) {
  const TemporaryFolder folder;
  std::filesystem::create_directories(folder.path() / "parts/rock");
  SampleDeck deck;
  write_file(folder.path() / "parts/grid.inc", "INCLUDE\n '$ROCK/rock.inc' /\n");
  write_file(folder.path() / "parts/rock/rock.inc", deck.grid);
  write_file(folder.path() / "parts/rows.inc", "0.3 0 0.7 1*\n");
  deck.runspec += "PATHS\n ROCK 'parts/rock' /\n/\n";
  deck.grid = "INCLUDE\n 'Parts\\Grid.INC' /\n";
  deck.curves = replaced(deck.curves, " 0.3 0 0.7 1*\n", "INCLUDE\n parts/rows.inc /\n");
  write_file(folder.path() / "A.DATA", deck.text());
  const auto read = [&] { return read_case(folder.path() / "A.DATA"); };
  expect_the_sample(read().model);
  EXPECT_EQ(read().files.size(), 4);

  write_file(folder.path() / "parts/rock/rock.inc", "INCLUDE\n 'parts/grid.inc' /\n");
  EXPECT_TRUE(fails_with(read, {"cycle", "A.DATA:", "grid.inc:2", "rock.inc:2"}));
  std::filesystem::remove(folder.path() / "parts/rock/rock.inc");
  EXPECT_TRUE(fails_with(read, {"cannot find", "rock.inc", "A.DATA:", "grid.inc:2"}));
}

TEST(DeckText, AKeywordBehindAStraySignIsNotLostInTheDataBeforeIt) {
  for (const std::string sign : {"•", "#", "?"}) {
    EXPECT_TRUE(fails_with([&] { load_text(replaced(SampleDeck{}.text(), "PVTW\n", sign + "PVTW\n")); },
                           {"expected a keyword", sign + "PVTW"}));
  }
}

TEST(DeckText, AForgottenSlashIsAnErrorAtItsRecord) {
  const auto without = [](const std::string& end, const std::vector<std::string>& parts) {
    return fails_with([&] { load_text(replaced(SampleDeck{}.text(), end + " /", end)); }, parts);
  };
  EXPECT_TRUE(without("2 1 3", {"A.DATA:3:", "DIMENS", "slash", "OIL"}));
  EXPECT_TRUE(without("6*0.25", {"A.DATA:16:", "PORO", "slash", "PERMX"}));
  EXPECT_TRUE(without("4* 50", {"WCONPROD", "slash", "TSTEP"}));
  EXPECT_TRUE(without("\n 10", {"TSTEP", "slash", "end of the deck"}));
}

TEST(DeckText, AMisspeltArrayGetsTheNearestName) {
  for (const char* operation :
       {"EQUALS\n PREMX 1 /\n/\n", "COPY\n PREMX PERMY /\n/\n", "MULTIPLY\n PREMX 2 /\n/\n"}) {
    SampleDeck deck;
    deck.grid += operation;
    EXPECT_TRUE(deck.is_refused({"A.DATA:24:", "PREMX", "did you mean \"PERMX\""}));
  }
}

TEST(DeckText, BadValuesAreNamedWithTheirPlace) {
  const auto with = [](const std::string& from, const std::string& to,
                       const std::vector<std::string>& parts) {
    return fails_with([&] { load_text(replaced(SampleDeck{}.text(), from, to)); }, parts);
  };
  EXPECT_TRUE(
      with("6*200", "5*200", {"A.DATA:17: PERMX has 5 values, but the grid has 6 cells (2 x 1 x 3)"}));
  EXPECT_TRUE(with("6*0.25", "5*0.25 25", {"A.DATA:15:", "PORO is 25 in cell (2, 1, 3)"}));
  EXPECT_TRUE(with("6*200", "1* 5*200", {"PERMX has no value in cell (1, 1, 1)"}));
  EXPECT_TRUE(with("6*0.25", "6*0,25", {"comma"}));
  EXPECT_TRUE(with("0.7 0.4", "0.25 0.4", {"SWOF", "column 1 must rise from row 2 to row 3"}));
  EXPECT_TRUE(with("P OPEN ORAT", "Q OPEN ORAT", {"WCONPROD", "no well \"Q\""}));
  EXPECT_TRUE(with("ORAT 100", "ORAT 1*", {"ORAT", "defaulted"}));
  EXPECT_TRUE(with("2* 1 3", "2* 1 4", {"COMPDAT", "K runs from 1 to 3"}));
}

TEST(DeckText, AllThatIsUnsupportedIsListedTogetherAndCanBeWaived) {
  SampleDeck deck;
  deck.runspec += "NSTACK\n 20 /\nSURFACT\nALKALINE\nNSTACK\n 30 /\n";
  deck.wells = replaced(deck.wells, "1* OIL", "1* OIL 1* GPP");
  EXPECT_TRUE(deck.is_refused(
      {"A.DATA:8: SURFACT", "A.DATA:9: ALKALINE", "WELSPECS item 8", "GPP", "--allow SURFACT"}));
  EXPECT_TRUE(fails_with([&] { deck.load({{"SURFACT", "WELSPECS"}}); }, {"ALKALINE"}));
  const LoadedDeck waived = deck.load({{"surfact", "ALKALINE", "WELSPECS"}});
  expect_the_sample(waived.model);
  EXPECT_TRUE(has_note(waived, "Skipped NSTACK: "));
  EXPECT_TRUE(has_note(waived, "SURFACT"));
}

TEST(DeckText, AKeywordInAnotherSectionIsRefused) {
  SampleDeck deck;
  deck.steps = "MULTPV\n 6*0.5 /\n" + deck.steps;
  EXPECT_TRUE(deck.is_refused({"MULTPV is read in GRID or EDIT, not in SCHEDULE"}));
}

TEST(DeckText, AnIncludeFileIsNotTakenForADeck) {
  try {
    testing::load_text(SampleDeck().grid);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_NE(std::string(error.what()).find("PORO stands before RUNSPEC"), std::string::npos)
        << error.what();
  }
}

TEST(DeckText, OneModelInThreeSystemsOfUnits) {
  struct System {
    const char* name;
    double metre, bar, cubic_metre, kilogram_per_cubic_metre, day;
  };
  for (const System& in : {System{"FIELD", 3.280839895, 14.50377377, 6.289810770, 0.06242796058, 1},
                           System{"LAB", 100, 0.9869232667, 1e6, 1e-3, 24}}) {
    SampleDeck deck;
    deck.runspec += fmt::format("{}\n", in.name);
    deck.fluids =
        fmt::format("PVTW\n {} 1.0 {} 0.5 /\nPVDO\n {} 1.1 2\n {} 1.05 2.2 /\nDENSITY\n {} /\n", 100 * in.bar,
                    4e-5 / in.bar, 50 * in.bar, 300 * in.bar, 800 * in.kilogram_per_cubic_metre);
    deck.curves = fmt::format("SWOF\n 0.2 0 1 {}\n 0.3 0 0.7 1*\n 0.7 0.4 0 1*\n 1 1 0 {} /\n", 0.5 * in.bar,
                              0.1 * in.bar);
    deck.solution = fmt::format("EQUIL\n {} {} {} /\n", 1000 * in.metre, 100 * in.bar, 1100 * in.metre);
    deck.wells = replaced(replaced(deck.wells, "0.2", fmt::format("{}", 0.2 * in.metre)), "100 4* 50",
                          fmt::format("{} 4* {}", 100 * in.cubic_metre / in.day, 50 * in.bar));
    deck.steps = fmt::format("TSTEP\n {} /\n", 10 * in.day);
    deck.geometry += "GRIDUNIT\n METRES /\n";
    expect_the_sample(deck.read(), 1e-8);
    deck.geometry = fmt::format("DXV\n 2*{} /\nDYV\n {} /\nDZV\n 3*{} /\nTOPS\n 2*{} /\n", 100 * in.metre,
                                50 * in.metre, 10 * in.metre, 1000 * in.metre);
    expect_the_sample(deck.read(), 1e-8);
  }
}

TEST(DeckText, DatesAreExact) {
  SampleDeck deck;
  deck.runspec += "START\n 28 FEB 1900 /\n";
  deck.steps = "DATES\n 1 MAR 1900 /\n 4 'JLY' 1900 12:30:00 /\n 28 FEB 11900 /\n/\n";
  const Case model = deck.read();
  EXPECT_EQ(model.start, -2203977600);  // date -u -d 1900-02-28 +%s
  EXPECT_EQ(model.schedule.report_times[0], 86400);
  EXPECT_EQ(model.schedule.report_times[1], 126 * 86400 + 45000);
  EXPECT_EQ(model.schedule.report_times[2], 3652425 * 86400.0);
  EXPECT_EQ((Date{1900, 2, 28}).after(3652425 * 86400.0).text(), "11900-02-28");
  deck.steps = "DATES\n 29 FEB 1900 /\n/\n";
  EXPECT_TRUE(deck.is_refused({"no such date"}));
  deck.steps = "DATES\n 1 FEB 1900 /\n/\n";
  EXPECT_TRUE(deck.is_refused({"after the one before"}));
}

}  // namespace
}  // namespace fluvia::testing
