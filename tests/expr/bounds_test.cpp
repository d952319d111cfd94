#include "expr/bounds.hpp"

#include <gtest/gtest.h>

#include "expr/evaluator.hpp"
#include "expr/scope.hpp"

namespace fluvia::expr {
namespace {

TEST(Bounds, MissNoJumpAndClearMostShortIntervals) {
  for (const char* text :
       {"1 < t <= 1.2", "mod(t, 0.7) < 0.1", "sin(3*t) > 0.9", "cos(t*t) < -0.8", "tan(t) > 2",
        "1 / (t - 1.03) > 4", "(t - 2)**2 < 0.01", "abs(t)**2.3 < 0.1", "log(t) > -1", "acos(t / 6) < 1.2",
        "floor(t) == 2", "ceil(exp(-t))", "where(t < 0, -t, cosh(t - 2)) < 1.1", "atan2(t, -1) > 2"}) {
    Graph graph;
    Scope scope(graph);
    const Expr t = graph.variable("t");
    const Expr until = graph.variable("until");
    scope.bind("t", t);
    const Expr formula = scope.parse(text, {});
    Evaluator value({formula}, {t});
    Evaluator may({may_jump({formula}, t, until)}, {t, until});
    int jumps = 0;
    int alarms = 0;
    for (double from = -3.001; from < 3; from += 0.01) {
      alarms += may(std::array{from, from + 1e-3})[0] != 0;
      const double first = value(std::array{from})[0];
      bool jumped = false;
      for (double to = from; to < from + 2; to += 0.02) {
        jumped = jumped || value(std::array{to})[0] != first;
        jumps += jumped;
        ASSERT_TRUE(!jumped || may(std::array{from, to})[0] != 0) << text << " from " << from << " to " << to;
      }
    }
    EXPECT_GT(jumps, 0) << text;
    EXPECT_LT(alarms, 30) << text;
  }
}

}  // namespace
}  // namespace fluvia::expr
