#include <fmt/core.h>

#include <cmath>

#include "device/open_device.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

/// Buckley and Leverett (1942) for quadratic curves, water of 1 cP and oil of 2 cP. `speed` is the distance
/// over the pore volumes injected, both as shares of the whole.
double exact_saturation(double speed) {
  constexpr double ratio = 0.5;
  const auto slope = [](double s) {
    return 2 * ratio * s * (1 - s) / std::pow(s * s + ratio * (1 - s) * (1 - s), 2);
  };
  double low = std::sqrt(ratio / (1 + ratio));  // Welge's tangent.
  double high = 1;
  if (speed > slope(low)) return 0;
  while (high - low > 1e-12) (slope(0.5 * (low + high)) > speed ? low : high) = 0.5 * (low + high);
  return low;
}

double displacement_error(device::Device& device, int cells) {
  const std::string ends = std::to_string(cells);
  const RowDeck deck{
      .cells = cells,
      .schedule = "WELSPECS\nI G 1 1 1* WATER /\nP G " + ends + " 1 1* OIL /\n/\n" +
                  "COMPDAT\n* 2* 1 1 OPEN 1* 100 /\n/\n"
                  "WCONINJE\nI WATER OPEN RATE 10 /\n/\nWCONPROD\nP OPEN BHP 5* 200 /\n/\nTSTEP\n125 /"};
  SimulatorOptions options = strict_options(125.0 / cells);
  options.properties = {{"water_relative_permeability", Corey{}},
                        {"left_over", "1 - water_saturation"},
                        {"oil_relative_permeability", "left_over ** 2"}};
  TestRun simulation(device, deck.text(), options);
  simulation.finish();
  const std::vector<double> saturation = simulation.field(CellField::water_saturation);
  double error = 0;
  for (int cell = 0; cell < cells; ++cell) {
    for (int k = 0; k < 20; ++k)
      error += std::abs(saturation[cell] - exact_saturation((cell + (k + 0.5) / 20) / cells / 0.5));
  }
  return error / (20 * cells);
}

TEST(BuckleyLeverett, ConvergesAtNearlyFirstOrder) {
  const auto cpu = device::open_device("cpu", 1);
  const double coarse = displacement_error(*cpu, 50);
  const double fine = displacement_error(*cpu, 200);
  EXPECT_LT(fine, 0.02);
  EXPECT_NEAR(std::log2(coarse / fine) / 2, 0.85, 0.15);  // The rarefaction's corner costs a logarithm.
}

TEST(RegionFlows, AreWhatTheWellsPushThrough) {
  const auto cpu = device::open_device("cpu", 1);
  std::string deck = RowDeck{.solution = "SUMMARY\nROFT\n1 2 /\n/",
                             .schedule =
                                 "WELSPECS\nI G 1 1 1* WATER /\nP G 10 1 1* OIL /\n/\n"
                                 "COMPDAT\n* 2* 1 1 OPEN 1* 100 /\n/\nWCONINJE\nI WATER OPEN RATE 10 /\n/\n"
                                 "WCONPROD\nP OPEN BHP 5* 200 /\n/\nTSTEP\n125 /"}
                         .text();
  deck.insert(deck.find("SOLUTION"), "REGIONS\nFIPNUM\n3*1 7*2 /\n");
  const auto [along, against] = TestRun(*cpu, deck, strict_options()).finish().region_flows.at(0).total;
  EXPECT_NEAR(along[water] + along[oil], 1250, 1e-3);
  EXPECT_EQ(against[water] + against[oil], 0);
}

/// One model in any units. `in` holds the size of the deck's units in metric ones.
struct Units {
  const char* name;
  double length, pressure, volume, density;
};

Readings run_in(device::Device& device, const Units& in) {
  const auto f = [](double value) { return fmt::format(" {:.17g} ", value); };
  const std::string p0 = f(200 / in.pressure);
  const std::string c = f(1e-4 * in.pressure);
  const std::string deck =
      std::string("RUNSPEC\nDIMENS\n4 1 2 /\nOIL\nWATER\n") + in.name + "\nSTART\n1 JAN 2020 /\nGRID\n" +
      "DXV\n" + fmt::format("4*{:.17g} /\n", 30 / in.length) + "DYV\n" + f(40 / in.length) + "/\nDZV\n" +
      f(5 / in.length) + f(9 / in.length) + fmt::format("/\nTOPS\n4*{:.17g} /\n", 1000 / in.length) +
      "PORO\n8*0.2 /\nPERMX\n8*100 /\nPERMY\n8*100 /\nPERMZ\n8*30 /\n" +
      "PROPS\nSWOF\n0.1 0 1 0\n0.5 0.2 0.2 0\n1 1 0 0 /\nPVTW\n" + p0 + "1.01" + c + "0.5 0 /\nPVCDO\n" + p0 +
      "1.2" + c + "2 0 /\nROCK\n" + p0 + c + "/\nDENSITY\n" + f(800 / in.density) + f(1000 / in.density) +
      "1 /\nSOLUTION\nEQUIL\n" + f(1000 / in.length) + p0 + f(1200 / in.length) +
      "/\nSCHEDULE\nWELSPECS\nI G 1 1 1* WATER /\nP G 4 1 1* OIL /\n/\nCOMPDAT\n* 2* 1 2 OPEN 2*" +
      f(0.2 / in.length) + "/\n/\nWCONINJE\nI WATER OPEN RATE" + f(80 / in.volume) +
      "/\n/\nWCONPROD\nP OPEN BHP 5*" + f(180 / in.pressure) + "/\n/\nTSTEP\n100 /\n";
  return TestRun(device, deck, strict_options(5)).finish();
}

TEST(UnitSystems, GiveOneAnswer) {
  const auto cpu = device::open_device("cpu", 1);
  const Readings metric = run_in(*cpu, {"METRIC", 1, 1, 1, 1});
  const Readings field =
      run_in(*cpu, {"FIELD", 0.3048, 0.06894757293168361, 0.158987294928, 16.01846337396014});
  const Flows& produced = metric.groups[0].produced.total;
  EXPECT_GT(produced.surface[water], 100);
  for (const Phase phase : {water, oil}) {
    EXPECT_NEAR(field.groups[0].produced.total.surface[phase] / produced.surface[phase], 1, 1e-7);
  }
  EXPECT_NEAR(field.wells[0].bottom_hole_pressure, metric.wells[0].bottom_hole_pressure, 1);
}

}  // namespace
}  // namespace fluvia::reservoir
