// Tanks of oil, whose decline is known in closed form, under default settings.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "device/open_device.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

/// One cell that gives 100 m³ for each bar that it falls from 200 bar, with a well W that gives `index`
/// m³/day for each bar of drawdown.
std::string tank(double index, const std::string& schedule) {
  return RowDeck{
      .cells = 1,
      .length = 4e7,
      .compressibility = 1e-7,
      .schedule = fmt::format("WELSPECS\nW G 1 1 1* OIL /\n/\nCOMPDAT\nW 2* 1 1 OPEN 1* {} /\n/\n{}",
                              2 * index, schedule)}
      .text();
}

double oil_total(const Readings& results) { return results.groups[0].produced.total.surface[oil]; }
double oil_rate_of(const Readings& results) { return results.groups[0].produced.rate.surface[oil] * day; }

class TimeSteps : public testing::DeviceTest {};

TEST_P(TimeSteps, YearlyReportsFollowAnExponentialDecline) {
  // The time constant is 400 days.
  TestRun simulation(device(), tank(0.25, "WCONPROD\nW OPEN BHP 5* 100 /\n/\nTSTEP\n3*365 /"));
  double rate_error = 0;
  double rates = 0;
  double total_error = 0;
  for (int year = 1; year <= 3; ++year) {
    const Readings results = simulation.next_report();
    const double left = std::exp(-year * 365.0 / 400);
    total_error = std::abs(oil_total(results) / (1e4 * (1 - left)) - 1);
    EXPECT_LT(total_error, 0.01) << year;
    rate_error += std::abs(oil_rate_of(results) - 25 * left);
    rates += 25 * left;
  }
  EXPECT_LT(rate_error / rates, 0.03);
  EXPECT_GT(simulation.simulator.time_errors().totals, total_error);
  EXPECT_LT(simulation.simulator.results().time_steps, 150);
}

FLUVIA_ON_EVERY_DEVICE(TimeSteps);

class TankTest : public ::testing::Test {
 protected:
  const std::unique_ptr<device::Device> cpu_ = device::open_device("cpu", 1);
};

TEST_F(TankTest, AWellFlowsUntilItReachesItsPressureLimit) {
  for (const double index : {20, 2000}) {
    for (const double tolerance : {0.01, 1.0}) {
      // The plateau lasts for 100 days, and the tank then gives the rest of its 9000 m³ within days.
      TestRun simulation(*cpu_, tank(index, "WCONPROD\nW OPEN ORAT 90 4* 110 /\n/\nTSTEP\n2*60 /"),
                         {.steps = {.tolerance = tolerance}});
      EXPECT_NEAR(oil_total(simulation.next_report()), 5400, 1);
      EXPECT_NEAR(oil_total(simulation.next_report()), 9000, tolerance < 1 ? 45 : 450) << index;
    }
  }
}

TEST_F(TankTest, AWellClosesWhenItReachesAnEconomicLimit) {
  // The rate falls from 25 to 10 m³/day as the tank loses 60 bar.
  for (const char* limit : {"WECON\nW 10 /\n/", "WECON\nW 10 7* POTN /\n/", "GECON\nFIELD 10 /\n/"}) {
    TestRun simulation(*cpu_,
                       tank(0.25, fmt::format("WCONPROD\nW OPEN BHP 5* 100 /\n/\n{}\nTSTEP\n1000 /", limit)),
                       {.steps = {.tolerance = 1}});
    EXPECT_NEAR(oil_total(simulation.finish()), 6000, 5) << limit;
    EXPECT_EQ(simulation.simulator.take_events().size(), 1);
  }
}

TEST_F(TankTest, AWellThatCouldNotFlowTriesAgainWithANewLimit) {
  TestRun simulation(
      *cpu_,
      tank(0.25, "WCONPROD\nW OPEN BHP 5* 260 /\n/\nTSTEP\n2*10 /\nWELTARG\nW BHP 100 /\n/\nTSTEP\n1 /"));
  EXPECT_NEAR(oil_rate_of(simulation.finish()), 25, 0.1);
  EXPECT_EQ(simulation.simulator.take_events(),
            (std::vector<std::string>{"well W is closed: it cannot flow at its pressure limits",
                                      "well W flows after its test"}));
}

TEST_F(TankTest, TuningAndNextstepBoundTheSteps) {
  TestRun simulation(*cpu_,
                     tank(1,
                          "WCONPROD\nW OPEN ORAT 1 /\n/\nTUNING\n0.5 4 2* 2 /\n/\n/\nTSTEP\n19.5 /\n"
                          "NEXTSTEP\n1 YES /\nTSTEP\n2*3 /"),
                     {.steps = {.first = day}});
  std::vector<double> steps;
  while (!simulation.simulator.finished()) {
    simulation.simulator.step();
    steps.push_back(simulation.simulator.results().step_length / day);
  }
  EXPECT_EQ(steps, (std::vector<double>{0.5, 1, 2, 4, 4, 4, 4, 1, 2, 1, 2}));
}

TEST_F(TankTest, AHugeCellHidesNoImbalance) {
  std::string deck = layered_deck(layered_wells() + "TSTEP\n6*30 /");
  deck.insert(deck.find("PROPS\n"), "MULTPV\n35*1 1e7 /\n");
  TestRun simulation(*cpu_, deck);
  const Readings end = simulation.finish();
  const auto gas_in = [](const RegionResult& field) { return field.free[gas] + field.dissolved_gas; };
  const double produced = end.groups[0].produced.total.surface[gas];
  const double injected = end.groups[0].injected.total.surface[gas];
  EXPECT_NEAR(gas_in(end.field) - gas_in(end.initial_field), injected - produced,
              1e-4 * (injected + produced));
}

TEST_F(TankTest, ACellThatLeavesATableIsNamed) {
  TestRun simulation(*cpu_, layered_deck("WELSPECS\nP G 1 1 1* GAS /\n/\nCOMPDAT\nP 2* 1 1 OPEN 2* 0.2 /\n/\n"
                                         "WCONPROD\nP OPEN BHP /\n/\nTSTEP\n3000 /"));
  // The tables start at 40 bar.
  EXPECT_LT(simulation.finish().field.pressure, 20 * bar);
  const std::vector<std::string> events = simulation.simulator.take_events();
  EXPECT_TRUE(std::ranges::any_of(events, [](const std::string& event) {
    return event.starts_with("cell (1, 1, 1)") &&
           event.find("has left PVTG (40 bar to 450 bar)") != std::string::npos;
  }));
}

TEST_F(TankTest, AFailureNamesTheCell) {
  // No step can meet these tolerances.
  const NewtonOptions impossible{.max_iterations = 1, .cell_tolerance = 1e-30, .relaxed_share = 0};
  TestRun simulation(*cpu_, tank(1, "WCONPROD\nW OPEN BHP 5* 100 /\n/\nTSTEP\n1 /"), {.newton = impossible});
  EXPECT_TRUE(testing::fails_with([&] { simulation.finish(); },
                                  {"cell (1, 1, 1), at 200 bar", "newton.max_iterations"}));
}

}  // namespace
}  // namespace fluvia::reservoir
