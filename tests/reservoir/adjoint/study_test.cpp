#include <cmath>

#include "base/files.hpp"
#include "fluvia/adjoint.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {

namespace {

/// The sum of the squares of all curves at the report times.
double sum_of_squares(const Response& response, Curves& slopes) {
  double sum = 0;
  for (const auto& [label, curve] : response.curves) {
    for (const int step : response.reports) {
      sum += curve[step] * curve[step];
      slopes[label][step] = 2 * curve[step];
    }
  }
  return sum;
}

class StudyTest : public testing::DeviceTest {
 protected:
  Study study_of(const std::string& deck, const std::vector<Parameters>& parameters,
                 const std::vector<std::string>& vectors) {
    write_file(folder_.path() / "TEST.DATA", deck);
    const RunOptions options{.device = GetParam(),
                             .threads = 1,
                             .settings = {{"newton.cell_tolerance", "1e-9"},
                                          {"newton.balance_tolerance", "1e-12"},
                                          {"adjoint.reduction", "1e-10"}}};
    return {folder_.path() / "TEST.DATA", parameters, {vectors, sum_of_squares}, options};
  }

  /// Moves the parameters whose labels start so, each by its own share.
  static void expect_second_order(Study& study, const std::vector<std::string>& kinds) {
    std::vector<double> gradient(study.start().size());
    const double value = study.evaluate(study.start(), gradient);
    for (const std::string& kind : kinds) {
      const auto remainder = [&](double step) {
        std::vector<double> values = study.start();
        double expected = 0;
        for (int k = 0; k < std::ssize(values); ++k) {
          const double change =
              study.labels()[k].starts_with(kind) ? step * values[k] * (0.4 + std::sin(k)) : 0;
          values[k] += change;
          expected += gradient[k] * change;
        }
        return std::abs(study.evaluate(values) - value - expected);
      };
      EXPECT_NEAR(remainder(4e-4) / remainder(1e-4), 16, 3) << kind;
    }
  }

 private:
  TemporaryFolder folder_;
};

TEST_P(StudyTest, AWaterfloodHasRemaindersOfSecondOrder) {
  const RowDeck deck{
      .compressibility = 1e-4,
      .water_saturation = 0.1,
      .schedule =
          "WELSPECS\nI G 1 1 990 WATER /\nP G 10 1 990 OIL /\n/\nCOMPDAT\n'*' 2* 1 1 OPEN 2* 0.2 /\n/\n"
          "WCONINJE\nI WATER OPEN RATE 10 /\n/\nWCONPROD\nP OPEN BHP 5* 190 /\n/\nTSTEP\n3*40 /\n"};
  Study study = study_of(deck.text(), {{"arrays", {"PERMX"}}, {"arrays", {"PORO"}}, {"controls", {"I"}}},
                         {"WBHP:I", "FOPR", "FPR"});
  expect_second_order(study, {"PERMX", "PORO", "WRAT"});
}

FLUVIA_ON_EVERY_DEVICE(StudyTest);

}  // namespace

}  // namespace fluvia::reservoir
