#include <cmath>

#include "ode/case_files.hpp"

namespace fluvia::ode {
namespace {

class Sensitivities : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(Sensitivities);

// x decays from x0 until it meets the level at T = ln(x0 / level) / k, and is then set to 2 x0 = 4. So it
// ends at 4 exp(-k (1 - T)) = 4 x0 exp(-k) / level. z grows at the rate k from the time `on`.
TEST_P(Sensitivities, PassAnEventOnAStateAndASwitchInTime) {
  const char* keys = R"(
parameters = {level = 1, on = 0.25}
initial = {x = 2, z = 0}
sweep.k = [0.8, 1.5]
events = [{when = "x < level", set = {x = "4"}}]
time.end = 1
sensitivities.by = ["k", "level", "x", "on"]
output.save = ["x", "z"]
solver.rtol = 1e-9
)";
  for (const char* method : {"tsit5", "rodas5p"}) {
    const Solved solved(device(),
                        case_of("dx = -k * x\ndz = where(t > on, k, 0)", keys, {{"solver.method", method}}));
    for (int run = 0; run < solved.runs; ++run) {
      const double k = solved.swept(run, 0);
      const double x = 8 * std::exp(-k);
      const double expected[] = {x, 0.75 * k, -x, 0.75, -x, 0, x / 2, 0, 0, -k};
      for (int i = 0; i < 10; ++i)
        EXPECT_NEAR(solved.series_of(run)[i], expected[i], 1e-7) << method << ' ' << i;
    }
  }
}

// The constraint makes z = k x^2, so x = 1 / (1 + k t). The guess for z is far off.
TEST_P(Sensitivities, FollowAConstraintFromAConsistentStart) {
  const Solved solved(device(), case_of("dx = -z\n0 = exp(z) - exp(k * x * x)", R"(
initial = {x = 1, z = 9}
sweep.k = [0.5, 3]
time.end = 2
sensitivities.by = ["k"]
output = {save = ["x", "z"], every = 0.5}
solver.rtol = 1e-8
)"));
  for (int run = 0; run < solved.runs; ++run) {
    ASSERT_EQ(solved.status(run), Status::ok);
    const double k = solved.swept(run, 0);
    for (int sample = 0; sample <= 4; ++sample) {
      const double t = 0.5 * sample;
      const double x = 1 / (1 + k * t);
      const double expected[] = {x, k * x * x, -t * x * x, x * x * (1 - 2 * k * t * x)};
      for (int i = 0; i < 4; ++i) EXPECT_NEAR(solved.series_of(run)[4 * sample + i], expected[i], 1e-6) << t;
    }
  }
}

}  // namespace
}  // namespace fluvia::ode
