#include <cmath>

#include "ode/case_files.hpp"

// What is done to each run: its doses, its driver, its end, its clamps and its pacing.

namespace fluvia::ode {
namespace {

Case treated(const std::string& doses,
             const std::string& feed = "t,patient,feed\n0,7,1\n9,7,1\n0,8,0\n9,8,9\n0,9,0\n9,9,0") {
  return case_in({{"model.txt", "dx = -x\ndfed = feed"},
                  {"runs.csv", "patient,stay\n8,4\n7,3\n9,1\n"},
                  {"doses.csv", doses},
                  {"feed.csv", feed},
                  {"case.toml", R"(model.equations = "model.txt"
initial = {x = 0, fed = 0}
sweep.table = "runs.csv"
doses.x = {file = "doses.csv", by = "patient", scale = 0.5}
drivers.feed = {file = "feed.csv", by = "patient", interpolation = "linear"}
time = {end = "stay", unit = "h"}
solver = {method = "tsit5", rtol = 1e-9}
)"}});
}

const char* const plain_doses = "patient,time,amount,duration\n7,0,2,\n8,1,6,2\n7,2,4,\n";

class Protocols : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(Protocols);

TEST_P(Protocols, EachRunHasItsOwnDosesDriverAndEnd) {
  const Solved solved(device(), treated(plain_doses));
  const double ends[] = {4, 3, 1};
  const double x[] = {1.5 * (1 - std::exp(-2)) * std::exp(-1), std::exp(-3) + 2 * std::exp(-1), 0};
  const double fed[] = {8, 3, 0};
  for (int run = 0; run < 3; ++run) {
    EXPECT_EQ(solved.status(run), Status::ok);
    EXPECT_NEAR(solved.final(run, FinalColumn::time), ends[run], 1e-12);
    EXPECT_NEAR(solved.state(run, 0), x[run], 1e-8);
    EXPECT_NEAR(solved.state(run, 1), fed[run], 1e-8);
  }
}

TEST(TablesByRun, ReadAsSpreadsheetsSaveThem) {
  const std::vector<Piece> expected = treated(plain_doses).model.drivers[1].pieces;
  for (const char* doses : {"\xEF\xBB\xBFThe ward;;;\r\nPatient;Time (min);Amount;Duration "
                            "(min)\r\n7;120;4,0;\r\n8;60;6;120\r\n7;0;2;\r\n",
                            "patient,time,amount,duration\n,min,mg,h\n7,0,2,\n8,60,6,2\n7,120,4,\n"})
    EXPECT_EQ(treated(doses).model.drivers[1].pieces, expected) << doses;
}

TEST(TablesByRun, FaultsNameTheLineOfTheFile) {
  using testing::fails_with;
  EXPECT_TRUE(fails_with([] { treated("patient,t,amount\n7,0,1\n8,0,1\n8,-1,1\n"); },
                         {"doses.csv:4", "before the start"}));
  EXPECT_TRUE(
      fails_with([] { treated("patient,t,amount\n7,0,1\n8,0,lots\n"); }, {"doses.csv:3", "not a number"}));
  EXPECT_TRUE(fails_with([] { treated("subject,t,amount\n7,0,1\n"); }, {"doses.csv:1", "\"patient\""}));
  EXPECT_TRUE(fails_with([] { treated(plain_doses, "t,patient,feed\n0,7,1\n0,8,1\n"); },
                         {"feed.csv:1", "patient = 9"}));
  EXPECT_TRUE(fails_with([] { treated(plain_doses, "t,patient,feed\n0,7,1\n0,9,1\n1,8,1\n0,8,1\n"); },
                         {"feed.csv:5", "rise"}));
}

// The clamp rises within 0.1 and then decays, so it is 90% back at 0.1 + ln(10) / 2, and has its steepest
// rise at 0.05. Each cycle doses c with 1, so a steady one ends at 1 / (exp(k T) - 1).
TEST_P(Protocols, PacingEndsOnASteadyCycleWhoseActionPotentialIsMeasured) {
  const Solved solved(device(), case_of("dv = 0\ndc = -k * c", R"toml(
initial = {v = 0, c = 0}
clamps.v = "-80 + 100 * where(t < 0.1, sin(5 * pi * t)**2, exp(-2 * (t - 0.1)))"
doses.c = {times = [0], amount = 1}
sweep.k = [0.1, 0.5, 1e-4]
pacing = {max_cycles = 100}
time.end = 4
solver = {method = "tsit5", rtol = 1e-8}
summaries.v = ["apd50", "apd90"]
)toml"));
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(solved.status(run), Status::ok);
    EXPECT_NEAR(solved.state(run, 0), 1 / std::expm1(4 * solved.swept(run, 0)), 1e-6);
    EXPECT_NEAR(solved.summaries_of(run)[0], 0.05 + std::log(2) / 2, 2e-3);
    EXPECT_NEAR(solved.summaries_of(run)[1], 0.05 + std::log(10) / 2, 2e-3);
  }
  EXPECT_EQ(solved.status(2), Status::not_steady);
}

}  // namespace
}  // namespace fluvia::ode
