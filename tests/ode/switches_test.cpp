#include <cmath>

#include "ode/case_files.hpp"

// Things that happen within one step of an easy solution.

namespace fluvia::ode {
namespace {

class OdeSwitches : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(OdeSwitches);

TEST_P(OdeSwitches, AnEventFiresHoweverBrieflyItsConditionHolds) {
  const Solved solved(device(), case_of("dx = v\ndv = -9.81\ndy = 3*t*t - 4*t - 5", R"(
initial = {x = 0, v = 100, y = -129744}
sweep.height = [500, 509.5, 509.68399, 509.684]
events = [{when = "x > height"}, {when = "y > 0"}, {when = "x > 100 and x < 100.000001"}]
time = {start = -50, end = 50}
solver.method = "tsit5"
)"));
  for (int run = 0; run < 3; ++run) {
    EXPECT_EQ(solved.final(run, FinalColumn::events), 1);
    const double flight = (100 - std::sqrt(1e4 - 2 * 9.81 * solved.swept(run, 0))) / 9.81;
    EXPECT_NEAR(solved.final(run, FinalColumn::events + 1), flight - 50, 1e-7);
  }
  EXPECT_EQ(solved.final(3, FinalColumn::events), 0) << "the stone rises to 509.683996";
  // y = (t + 2) (t - 1) (t - 3)
  EXPECT_EQ(solved.final(0, FinalColumn::events + 2), 2);
  EXPECT_NEAR(solved.final(0, FinalColumn::events + 3), 3, 1e-8);
  EXPECT_EQ(solved.final(0, FinalColumn::events + 4), 2);
}

TEST_P(OdeSwitches, NoSwitchOrPulseOnAStateIsSteppedOver) {
  const Solved solved(device(), case_of(R"(
dc = -0.1 * c
dinside = c > 9.5 and c < 10
dtimer = 1
dcharge = timer > 100 and timer < 102
dtriangle = max(0, 1 - abs(timer - 300))
dbell = exp(-(timer - 500)**2) / sqrt(pi)
dband = (tanh(20 * (timer - 700)) - tanh(20 * (timer - 701))) / 2
dcrests = ((1 - cos(2 * pi * t / 240)) / 2)**100
)",
                                        R"(
initial = {inside = 0, timer = 0, charge = 0, triangle = 0, bell = 0, band = 0, crests = 0}
sweep.c = {from = 20, to = 100, count = 11}
events = [{when = "timer >= 1000", set.timer = "0"}]
time.end = 4800
solver.method = "tsit5"
)"));
  for (int run = 0; run < solved.runs; ++run) {
    ASSERT_EQ(solved.status(run), Status::ok);
    EXPECT_NEAR(solved.state(run, 1), std::log(10 / 9.5) / 0.1, 1e-5);
    EXPECT_NEAR(solved.state(run, 3), 10, 1e-8);
    EXPECT_NEAR(solved.state(run, 4), 5, 1e-8);
    EXPECT_NEAR(solved.state(run, 5), 5, 1e-4);
    EXPECT_NEAR(solved.state(run, 6), 5, 2e-4);
    // The mean of sin^200 is C(200, 100) / 2^200.
    EXPECT_NEAR(solved.state(run, 7) / 4800, 0.0563484790092564, 1e-5);
  }
}

TEST_P(OdeSwitches, ASolutionMaySlideAlongASwitchOrBeGuardedByOne) {
  const Solved solved(device(),
                      case_of(R"(
dT = where(T < 20, 3, 0) - 0.1 * T
dx = -1
droot = where(x > 0, sqrt(x), 0)
)",
                              "initial = {T = 0, x = 4, root = 0}\ntime.end = 13\nsolver.method = 'tsit5'"));
  ASSERT_EQ(solved.status(0), Status::ok);
  EXPECT_NEAR(solved.state(0, 0), 20, 5e-3);
  EXPECT_NEAR(solved.state(0, 2), 16.0 / 3, 1e-4);
}

}  // namespace
}  // namespace fluvia::ode
