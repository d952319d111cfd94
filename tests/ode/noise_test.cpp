#include "ode/kernels/noise.hpp"

#include <cmath>

#include "ode/case_files.hpp"

namespace fluvia::ode {
namespace {

// The known answers that Salmon et al. publish with Random123.
TEST(Threefry, GivesItsKnownAnswers) {
  const auto zeros = threefry(Array<unsigned, 2>{{0, 0}}, 0, 0);
  EXPECT_EQ(zeros[0], 0x6b200159U);
  EXPECT_EQ(zeros[1], 0x99ba4efeU);
  const auto digits = threefry(Array<unsigned, 2>{{0x243f6a88, 0x85a308d3}}, 0x13198a2e, 0x03707344);
  EXPECT_EQ(digits[0], 0xc4923a9cU);
  EXPECT_EQ(digits[1], 0x483df7a0U);
}

class Noises : public testing::DeviceTest {
 protected:
  const Case problem_ = case_of("dx = 0.5 * x * u\ndy = v\ndz = w", R"(
initial = {x = 1, y = 0, z = 0}
noise = {names = ["v", "u", "w"], paths = 4000}
time.end = 1
solver.step = 0.05
)");
};
FLUVIA_ON_EVERY_DEVICE(Noises);

// In Ito's sense x keeps its mean, where Stratonovich's would give 1.13. The limits are four standard errors.
TEST_P(Noises, AreIndependentAndOfUnitIntensity) {
  const Solved solved(device(), problem_);
  const auto mean = [&](const auto& value) {
    double sum = 0;
    for (int run = 0; run < solved.runs; ++run)
      sum += value(solved.state(run, 0), solved.state(run, 1), solved.state(run, 2));
    return sum / solved.runs;
  };
  EXPECT_NEAR(mean([](double x, double, double) { return x; }), 1, 0.034);
  EXPECT_NEAR(mean([](double, double y, double) { return y * y; }), 1, 0.09);
  EXPECT_NEAR(mean([](double x, double y, double) { return x * y; }), 0, 0.072);
  EXPECT_NEAR(mean([](double, double y, double z) { return y * z; }), 0, 0.064);
}

TEST_P(Noises, DependOnlyOnTheSeedThePathAndTheStep) {
  const Solved whole(device(), problem_);
  Chunk part;
  BatchSolver(device(), problem_, 3).solve(1001, 3, part);
  for (int run = 0; run < part.runs; ++run) {
    const unsigned path = 1001 + run;
    double y = 0;
    for (unsigned step = 0; step < 20; ++step) {
      const auto bits = threefry(Array<unsigned, 2>{{path, step}}, 0, 0);
      const auto uniform = [&](int k) { return ((bits[k] >> 1) + 0.5) * 0x1p-31; };
      y += std::sqrt(-2 * std::log(uniform(0)) * 0.05) * std::cos(2 * M_PI * uniform(1));
    }
    EXPECT_NEAR(whole.state(path, 1), y, 1e-12);
    EXPECT_EQ(part.final(run, whole.first_state), whole.state(path, 0));
  }
}

}  // namespace
}  // namespace fluvia::ode
