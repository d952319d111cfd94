#include <gtest/gtest.h>

#include <cmath>

#include "reservoir/solve/newton_progress.hpp"
#include "reservoir/solve/stream_trend.hpp"

namespace fluvia::reservoir {
namespace {

TEST(StreamTrend, ATankYieldsItsRateTimesItsTimeConstant) {
  const StreamTrend tank{.rate = 3, .slope = -0.3};
  EXPECT_NEAR(tank.yield(1e4), 30, 1e-12);
  EXPECT_NEAR(tank.yield(10), 30 * (1 - std::exp(-1.0)), 1e-12);
}

TEST(StreamTrend, FollowsHarmonicAndLinearFlow) {
  // q = 1 / t and q = 1 / sqrt(t), each from t = 1 to 100.
  EXPECT_NEAR((StreamTrend{.rate = 1, .slope = -1, .slowing = 1}.yield(99)), std::log(100.0), 1e-12);
  EXPECT_NEAR((StreamTrend{.rate = 1, .slope = -0.5, .slowing = 2}.yield(99)), 18, 1e-12);
}

TEST(StreamTrend, ARiseTendsToItsCeiling) {
  // q = 2 - 1 / t, from t = 1 to 100.
  EXPECT_NEAR((StreamTrend{.rate = 1, .slope = 1, .ceiling = 2}.yield(99)), 198 - std::log(100.0), 1e-12);
  EXPECT_EQ((StreamTrend{.rate = 1, .slope = 1}.yield(99)), 99);
}

TEST(BookKeeper, NeverAcceptsASetback) {
  BookKeeper books;
  for (const double excess : {300.0, 700.0, 35.0, 8.0}) EXPECT_FALSE(books.accepts(excess, false));
  EXPECT_FALSE(books.accepts(700, false));
  EXPECT_FALSE(books.accepts(700, true));
  EXPECT_TRUE(books.accepts(0.5, false));
}

TEST(BookKeeper, GivesUpOnlyOnceTheImbalanceStalls) {
  BookKeeper books;
  for (const double excess : {1e6, 1e5, 1e4, 1e3, 100.0, 10.0}) EXPECT_FALSE(books.accepts(excess, false));
  EXPECT_TRUE(books.accepts(9, false));
}

TEST(CycleBreaker, DampsACycleUntilItIsLeft) {
  CycleBreaker breaker;
  EXPECT_EQ(breaker.damping_after(5), 1);
  EXPECT_EQ(breaker.damping_after(8), 1);
  const double in_cycle = breaker.damping_after(5);
  EXPECT_LT(in_cycle, 1);
  EXPECT_GT(breaker.damping_after(1), in_cycle);
}

}  // namespace
}  // namespace fluvia::reservoir
