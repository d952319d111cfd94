#include <cmath>

#include "reservoir/discretise/rock_tables.hpp"
#include "reservoir/physics/analytic_curves.hpp"
#include "reservoir/physics/hysteresis.hpp"
#include "reservoir/physics/three_phase_oil.hpp"
#include "reservoir/physics/well_flow.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

/// Gas and oil. Region 0 drains along a straight line from 0 to 0.8; region 1 imbibes along one from 0.3.
class Curves : public ::testing::Test {
 protected:
  Curves() {
    features_.phases = {false, true, true};
    for (auto& planes : features_.end_point_planes.data) std::ranges::fill(planes.data, -1);
    const Curve oil_in_gas{{0.2, 0.4, 1}, {0, 0, 1}};
    tables_ = pack_saturation_tables({{.gas = {{0, 0.8}, {0, 0.8}}, .oil_in_gas = oil_in_gas},
                                      {.gas = {{0, 0.3, 0.8}, {0, 0, 0.8}}, .oil_in_gas = oil_in_gas}},
                                     features_, store_);
  }

  auto curves(int region) const {
    return rock_curves(tables_, features_, drainage, region, [this](int plane) { return own_[plane]; });
  }

  void scale(EndPoint point, double value) {
    features_.end_point_planes[drainage][point] = static_cast<int>(own_.size());
    own_.push_back(value);
  }

  Features features_{};

 private:
  ArrayStore store_;
  SaturationTables tables_{};
  std::vector<double> own_;
};

TEST_F(Curves, ScalingMovesTheEndPoints) {
  scale(sgcr, 0.2);
  scale(sgu, 0.7);
  EXPECT_NEAR(curves(0)(gas_permeability, 0.2), 0, 1e-9);
  EXPECT_NEAR(curves(0)(gas_permeability, 0.45), 0.4, 1e-9);
  EXPECT_NEAR(curves(0)(gas_permeability, 0.9), 0.8, 1e-9);
  scale(sogcr, 0.5);
  features_.three_point_scaling = true;
  EXPECT_NEAR(curves(0)(gas_permeability, 0.5), 0.6, 1e-9);
  scale(krg, 1);
  scale(krgr, 0.3);
  EXPECT_NEAR(curves(0)(gas_permeability, 0.35), 0.15, 1e-9);
  EXPECT_NEAR(curves(0)(gas_permeability, 0.6), 0.65, 1e-9);
}

TEST_F(Curves, CarlsonShiftsTheImbibitionCurve) {
  const auto scan = carlson_scan(curves(0), curves(1), gas_permeability, 0.4);
  const auto at = [&](double saturation) { return scan(curves(0), curves(1), gas_permeability, saturation); };
  EXPECT_NEAR(at(0.5), 0.5, 1e-9);
  EXPECT_NEAR(at(0.3), 0.4 - 1.6 * 0.1, 1e-9);
  EXPECT_NEAR(at(0.15), 0, 1e-9);
}

TEST_F(Curves, CarlsonDoesNotShiftFromTheEndOfTheCurve) {
  // Round-off leaves the scaled curves short of each other, and the imbibition curve is flat beyond its end.
  scale(sgu, 0.7);
  for (const double turning_point : {0.7, 0.7 + 1e-15, 0.75}) {
    const auto scan = carlson_scan(curves(0), curves(1), gas_permeability, turning_point);
    EXPECT_NEAR(scan(curves(0), curves(1), gas_permeability, 0.5), 0.4, 1e-6) << turning_point;
  }
}

TEST_F(Curves, KilloughTrapsWhatLandSays) {
  const double trapped = 0.4 / (1 + (1 / 0.3 - 1 / 0.8) * 0.4);
  const auto scan = killough_scan(curves(0), curves(1), gas_permeability, 0.4, 0);
  const auto at = [&](double saturation) { return scan(curves(0), curves(1), gas_permeability, saturation); };
  EXPECT_NEAR(at(trapped), 0, 1e-9);
  EXPECT_NEAR(at((trapped + 0.4) / 2), 0.2, 1e-9);
}

TEST(ThreePhaseOil, StonesModelsGiveTheirFormulas) {
  EXPECT_NEAR(stone1_oil(0.5, 0.4, 0.8, 0.2, 0.5, 1.0), 0.3 / (0.8 * 0.5) * 0.5 * 0.4 / 0.8, 1e-12);
  EXPECT_NEAR(stone2_oil(0.6, 0.4, 0.8, 0.05, 0.1), 0.8 * (0.8 * 0.6 - 0.15), 1e-12);
  EXPECT_EQ(stone2_oil(0.1, 0.1, 0.8, 0.3, 0.3), 0);
}

TEST(AnalyticCurves, PassThroughTheirKnownPoints) {
  EXPECT_NEAR((CoreyCurve{0.2, 0.8, 0.6, 3}(0.5)), 0.075, 1e-12);
  EXPECT_NEAR((LetCurve{0.2, 0.8, 0.6, 2, 3, 2}(0.5)), 0.15, 1e-12);
  EXPECT_NEAR((LetCurve{0.2, 0.8, 0.6, 2, 3, 2}(0.9)), 0.6, 1e-12);
}

TEST(PipeFriction, FollowsPoiseuilleAndMoody) {
  const Pipe pipe{100, 0.1, 1e-4, M_PI * 0.0025};
  const auto loss = [&](double velocity) {
    return friction_loss(pipe, 1000 * velocity * pipe.area, 1000.0, 1e-3);
  };
  EXPECT_NEAR(loss(0.01), 32 * 1e-3 * 100 * 0.01 / 0.01, 1e-9);
  EXPECT_NEAR(loss(-1) / (-0.0222 * 1000 * 500), 1, 0.02);  // Darcy's factor at 1e5 and a roughness of 0.001.
}

}  // namespace
}  // namespace fluvia::reservoir
