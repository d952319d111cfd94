#include <cmath>

#include "device/open_device.hpp"
#include "fluvia/error.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

/// A level well that takes 100 m³/day of liquid from a cell so large that it stays at 200 bar, with 4 bar of
/// drawdown for oil alone. Its only connection, of 30 m, lies behind segment 3, whose outlet is 60 m long.
std::string deck_with(const std::string& devices, double water_saturation = 0) {
  return RowDeck{.cells = 1,
                 .length = 3e12,
                 .water_saturation = water_saturation,
                 .schedule =
                     "WELSPECS\nA G 1 1 1005 OIL /\n/\nCOMPDAT\nA 2* 1 1 OPEN 1* 50 /\n/\n"
                     "WELSEGS\nA 1005 0 1* INC HF- /\n2 2 1 1 60 0 1 0 /\n3 3 2 2 0.1 0 1 0 /\n/\n"
                     "COMPSEGS\nA /\n1 1 1 2 60 90 /\n/\nWCONPROD\nA OPEN LRAT 3* 100 1* 50 /\n/\n" +
                     devices + "\nTSTEP\n1 /"}
      .text();
}

WellResult well_with(const std::string& devices, double water_saturation = 0) {
  static const auto cpu = device::open_device("cpu", 1);
  return TestRun(*cpu, deck_with(devices, water_saturation)).finish().wells[0];
}

/// In bar.
double loss_through(const std::string& devices, double water_saturation = 0) {
  const auto pressure = [&](const std::string& fitted) {
    return well_with(fitted, water_saturation).bottom_hole_pressure;
  };
  return (pressure("") - pressure(devices)) / bar;
}

TEST(FlowDevices, AValveTakesTheVelocityHeadOfItsOpening) {
  const double speed = 100 / day / 5e-5;
  EXPECT_NEAR(loss_through("WSEGVALV\nA 3 0.7 5e-5 /\n/"), 800 * speed * speed / (2 * 0.49) / bar, 1e-3);
}

TEST(FlowDevices, AValveAddsThePoiseuilleLossOfItsPipe) {
  const double poiseuille = 128 * 2e-3 * 1e6 * (100 / day) / (M_PI * std::pow(0.5, 4));
  EXPECT_NEAR(loss_through("WSEGVALV\nA 3 1 1 1e6 0.5 0 0.19634954 /\n/"), poiseuille / bar, 1e-4);
}

TEST(FlowDevices, AShutValveStopsTheFlowUntilItOpens) {
  const std::string shut = "WSEGVALV\nA 3 0.7 5e-5 4* SHUT /\n/\n";
  EXPECT_NEAR(well_with(shut).produced.rate.surface[oil] * day, 0, 0.002);
  const std::string opened = shut + "TSTEP\n1 /\nWSEGVALV\nA 3 0.7 5e-5 /\n/";
  EXPECT_NEAR(well_with(opened).produced.rate.surface[oil] * day, 100, 1e-6);
}

TEST(FlowDevices, ASpiralTakesItsStrengthTimesTheSquareOfItsOwnRate) {
  // The oil is the fluid of calibration. 12 m of 60 take 20 m³/day, and 12 m of 30 take 40.
  EXPECT_NEAR(loss_through("WSEGSICD\nA 3 3 0.01 12 800 2 /\n/"), 4, 1e-3);
  EXPECT_NEAR(loss_through("WSEGSICD\nA 3 3 0.01 12 800 2 3* 2 /\n/"), 16, 1e-3);
  EXPECT_NEAR(loss_through("WSEGSICD\nA 3 3 0.01 -0.3 800 2 /\n/"), 9, 1e-3);
  EXPECT_NEAR(loss_through("WSEGSICD\nA 3 3 0.01 12 800 32 /\n/"), 2, 1e-3);
}

TEST(FlowDevices, AnEmulsionThickensWhatPassesASpiral) {
  // Two thirds of the flow is water, of 1 cP, in which the oil is dispersed.
  const double viscosity = std::pow(1 - 0.939 / 3, -2.5);
  const double expected = 4 * std::pow(2800.0 / 3 / 1000, 0.75) * std::pow(viscosity, 0.25);
  EXPECT_NEAR(loss_through("WSEGSICD\nA 3 3 0.01 12 1000 1 /\n/", 0.5), expected, 2e-3);
}

TEST(FlowDevices, AnAutonomousDeviceChokesThinFluids) {
  const double expected = 800.0 * 800 / 1000 * std::sqrt(8.0 / 2) * 1e-6 * std::pow(20, 3);
  EXPECT_NEAR(loss_through("WSEGAICD\nA 3 3 1e-6 12 1000 8 5* 3 0.5 /\n/"), expected, 1e-3);
}

TEST(FlowDevices, ADeviceNeedsItsSegment) {
  EXPECT_THROW(case_of(deck_with("WSEGVALV\nA 4 0.7 5e-5 /\n/")), InputError);
  EXPECT_THROW(case_of(deck_with("WSEGVALV\nA 1 0.7 5e-5 /\n/")), InputError);
  EXPECT_THROW(case_of(deck_with("WSEGSICD\nA 2 2 0.01 /\n/")), InputError);
}

}  // namespace
}  // namespace fluvia::reservoir
