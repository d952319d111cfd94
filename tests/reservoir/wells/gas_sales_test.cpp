#include "reservoir/field/group_allocation.hpp"
#include "reservoir/field/ledger.hpp"
#include "reservoir/simulation/decks.hpp"
#include "reservoir/summary/quantities.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

Case field_with(const std::string& groups) {
  return case_of(layered_deck(
      "WELSPECS\nP PLANT 1 1 1* OIL /\nI PLANT 3 2 1* GAS /\n/\nCOMPDAT\n* 2* 1 1 OPEN 1* 5 /\n/\n"
      "WCONPROD\nP OPEN GRUP 5* 50 /\n/\nWCONINJE\nI GAS OPEN GRUP 2* 500 /\n/\n" +
      groups + "\nTSTEP\n1 /\n"));
}

/// The producer could give 1,000 m³/day of gas, and the injector could take 600.
void expect_gas_rates(const std::string& groups, double produced, double injected) {
  const Case model = field_with(groups);
  run::StateSet state;
  const StoredLayout stored(model, WellLayout(model), state);
  const GuideRates guides(model, stored, state);
  const Rates production{0, 10 / day, 1000 / day};
  const Rates injection{0, 0, 600 / day};
  std::vector<Offer> offers{{.rates = production, .potential = production},
                            {.rates = injection, .potential = injection}};
  allocate(*model.schedule.first_state, guides, offers);
  EXPECT_NEAR(offers[0].rates[gas] * day, produced, 1e-4) << groups;
  EXPECT_NEAR(offers[1].rates[gas] * day, injected, 1e-4) << groups;
}

TEST(GasSales, ReinjectionCountsConsumptionAndImports) {
  const std::string half = "GCONINJE\nFIELD GAS REIN 2* 0.5 /\n/\n";
  expect_gas_rates(half + "GCONSUMP\nPLANT 300 100 /\n/", 1000, 400);
  expect_gas_rates(half + "GCONSUMP\nPLANT -0.1 /\nFIELD 200 /\n/", 1000, 350);
}

TEST(GasSales, WhatIsNotSoldIsInjected) {
  expect_gas_rates("GCONSUMP\nPLANT 100 /\n/\nGCONSALE\nPLANT 500 /\n/", 1000, 400);
  expect_gas_rates("GCONSALE\nPLANT 2000 /\n/", 1000, 0);
  expect_gas_rates("GCONSALE\nPLANT 500 /\n/\nGCONSALE\nPLANT -1 /\n/", 1000, 600);
}

TEST(GasSales, ProductionIsCutOnlyBeyondTheGreatestSales) {
  expect_gas_rates("GCONSALE\nPLANT 100 450 1* RATE /\n/", 1000, 600);
  expect_gas_rates("GCONSALE\nPLANT 100 150 1* RATE /\n/", 700, 600);
  expect_gas_rates("GCONSALE\nPLANT 100 150 /\n/", 1000, 600);
  expect_gas_rates("GCONINJE\nPLANT GAS REIN 2* 0.5 /\n/\nGCONSALE\nPLANT 100 150 1* RATE /\n/", 200, 100);
}

TEST(GasSales, ALimitOnProductionGivesWayToTheLeastSales) {
  expect_gas_rates(
      "GCONPROD\nPLANT GRAT 2* 200 /\n/\nGCONSUMP\nPLANT 100 /\n/\nGCONSALE\nPLANT 500 1* 300 /\n/", 400, 0);
}

TEST(GasSales, TheSummaryTellsWhereTheGasWent) {
  const Case model = field_with("GCONSUMP\nPLANT -0.1 30 /\n/\nGEFAC\nPLANT 0.5 /\n/");
  run::StateSet state;
  const WellLayout layout(model);
  const StoredLayout stored(model, layout, state);
  Ledger ledger(model, layout, stored, state);
  std::vector<WellResult> wells(2);
  for (WellResult& well : wells) well.status = WellStatus::open;
  wells[0].produced.rate.surface[gas] = 1000 / day;
  wells[1].injected.rate.surface[gas] = 600 / day;
  const std::vector<GroupResult> groups = ledger.book(*model.schedule.first_state, 10 * day, wells);
  const auto value = [&](int group, const char* name) { return group_quantity(name)->value(groups[group]); };
  EXPECT_NEAR(value(1, "GSR") * day, 330, 1e-9);
  EXPECT_NEAR(value(0, "GSR") * day, 165, 1e-9);
  EXPECT_NEAR(value(0, "GST"), 1650, 1e-9);
  EXPECT_NEAR(value(0, "GCT"), 500, 1e-9);
  EXPECT_NEAR(value(0, "GIMT"), 150, 1e-9);
}

}  // namespace
}  // namespace fluvia::reservoir
