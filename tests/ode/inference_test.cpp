#include <cmath>

#include "ode/case_files.hpp"
#include "ode/inference/numerics.hpp"
#include "ode/resident_solver.hpp"

namespace fluvia::ode {
namespace {

Case observed(const std::string& data, const std::string& keys = "", const std::string& section = "fit") {
  return case_in(
      {{"model.txt", "dx = -k * x\ny = 2 * x"},
       {"data.csv", data},
       {"case.toml", "model.equations = 'model.txt'\ninitial.x = 1\nsolver.method = 'tsit5'\n[" + section +
                         "]\ndata = 'data.csv'\nparameters.k = {min = 0, max = 9}\n" + keys}});
}

TEST(MeasuredData, ReadAsPeopleSaveThem) {
  for (const char* text :
       {"t,x,y,y_sigma\n1,0.5,,\n2,0.25,3,4\n",
        "\xEF\xBB\xBFLab book;;;;\r\nx (mM);Time;y;y_sigma;note\r\n0,5;1;NA;;cloudy\r\n0,25;2;3;4;\r\n",
        ",t,x,y,y_sigma\n0,1,0.5,nan,nan\n1,2,0.25,3,4\n"}) {
    const Case problem = observed(text, "sigma.x = 0.1");
    const Data& data = problem.inference.data.at(0);
    EXPECT_EQ(problem.end, 2);
    std::vector<std::array<double, 4>> found;
    for (const Measurement& each : data.measurements)
      found.push_back({data.times[each.time], 1.0 * each.quantity, each.value, each.sigma});
    EXPECT_EQ(found, (decltype(found){{1, 0, 0.5, 0.1}, {2, 0, 0.25, 0.1}, {2, 1, 3, 4}})) << text;
  }
}

TEST(MeasuredData, FaultsNameTheirPlace) {
  using testing::fails_with;
  EXPECT_TRUE(fails_with([] { observed("t,yy\n1,1\n"); }, {"data.csv:1", "\"y\""}));
  EXPECT_TRUE(fails_with([] { observed("x,y\n1,2\n"); }, {"data.csv:1", "\"time\""}));
  EXPECT_TRUE(fails_with([] { observed("t,x\n1,1\n-1,1\n"); }, {"data.csv:3", "time.start"}));
  EXPECT_TRUE(fails_with([] { observed("t,x\n1,1\n2,<0.1\n"); }, {"data.csv:3", "not a number"}));
  EXPECT_TRUE(fails_with([] { observed("t,x\n1,1\n2,-9999\n"); }, {"data.csv:3", "no data"}));
  EXPECT_TRUE(fails_with([] { observed("t,x,y\n1,1,1\n", "sigma.x = 1"); }, {"case.toml:7", "for y"}));
  EXPECT_TRUE(fails_with([] { observed("t,x\n1,1\n", "parameters.kk = 1"); }, {"case.toml:7", "\"k\""}));
}

// Abramowitz and Stegun, tables 26.5 and 26.10.
TEST(Quantiles, AreThoseOfTheTables) {
  EXPECT_NEAR(two_sided_quantile(0.95, {}), 1.95996, 1e-5);
  EXPECT_NEAR(two_sided_quantile(0.95, 1), 12.706, 1e-3);
  EXPECT_NEAR(two_sided_quantile(0.95, 10), 2.228, 1e-3);
  EXPECT_NEAR(two_sided_quantile(0.99, 7), 3.499, 1e-3);
}

class OdeInference : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(OdeInference);

TEST_P(OdeInference, TheKernelSumsTheDistanceAndEndsAHopelessRun) {
  const Case problem = observed("t,x\n1,0\n2,0\n", "", "abc");
  BatchSolver solver(device(), problem);
  solver.set_save_times({1, 2});
  solver.set_measurements({4, 0.5, 9, 0.25});
  solver.set_largest_sum(0.5);
  Chunk chunk;
  solver.solve(std::vector{1.0, 0.01}, 2, chunk);
  EXPECT_NEAR(chunk.series[0], 4 * std::pow(std::exp(-1) - 0.5, 2) + 9 * std::pow(std::exp(-2) - 0.25, 2),
              1e-6);
  EXPECT_EQ(chunk.final(0, FinalColumn::samples), 2);
  EXPECT_GT(chunk.series[1], 0.5);
}

TEST_P(OdeInference, AResidentSolverTakesAnyNumberOfRows) {
  const TemporaryFolder folder;
  write_file(folder.path() / "case.toml", R"(model.text = "dx = k * x * x"
initial.x = 0
sweep = {k = 0, x = 0}
time.end = 1
solver = {method = "tsit5", rtol = 1e-9}
output.times = [0.25, 1]
)");
  ResidentSolver solver(folder.path() / "case.toml", {.device = GetParam()});
  EXPECT_NEAR(solver.solve(std::vector{-1.0, 3.0}, 1)[1], 0.75, 1e-8);
  const std::vector<double> series = solver.solve(std::vector{0.5, 1.0, 2.0, 1.0}, 2);
  EXPECT_NEAR(series[1], 2, 1e-7);
  EXPECT_NEAR(series[2], 2, 1e-7);
  EXPECT_TRUE(std::isnan(series[3]));
}

}  // namespace
}  // namespace fluvia::ode
