#include <cmath>
#include <numbers>

#include "expr/derivative.hpp"
#include "expr/emit.hpp"
#include "expr/evaluator.hpp"
#include "expr/functions.hpp"
#include "expr/scope.hpp"
#include "support/support.hpp"

namespace fluvia::expr {
namespace {

using testing::fails_with;

class Formula : public ::testing::Test {
 protected:
  Formula() { scope.bind("x", x); }

  Expr parse(const std::string& text) { return scope.parse(text, {"f.txt", 3, 1}); }
  double at(Expr formula, double value) { return Evaluator({formula}, {x})({{value}})[0]; }

  Graph graph;
  Scope scope{graph};
  Expr x = graph.variable("u[0]");
};

TEST_F(Formula, FollowsPythonsPrecedence) {
  const std::pair<const char*, double> cases[] = {
      {"-x**2", -9},         {"2**x**2", 512},      {"2^-x", 0.125},         {"1 - x - 1", -3},
      {"18/x/2", 3},         {"1/2*x", 1.5},        {"-7 % x", 2},           {"fmod(-7, x)", -1},
      {"1 < x < 2", 0},      {"5*(x >= 3)", 5},     {"min(5, x, 4)", 3},     {"not x < 1 and x != 2", 1},
      {"x < 1 || x > 2", 1}, {"where(x, 1, 2)", 1}, {".5e1 − x # c", 2},     {"(x + 1)**-1.5", 0.125},
      {"sign(-x)", -1},      {"round(-x/2)", -2},   {"pi", std::numbers::pi}};
  for (const auto& [text, value] : cases) EXPECT_DOUBLE_EQ(at(parse(text), 3), value) << text;
}

TEST_F(Formula, EveryDerivativeMatchesAFiniteDifference) {
  std::vector<std::string> texts = {"x**x",         "2**x",        "x**2.3",         "atan2(x, 1 - x*x)",
                                    "min(x, x*x)",  "max(x, x*x)", "x/(1 + x)",      "where(x < 1, x*x, x)",
                                    "acosh(1 + x)", "hypot(x, 2)", "mod(5*x, 1 + x)"};
  for (const std::string& name : function_names()) {
    if (fails_with([&] { call(name, {x}, {}); }, {"takes"}) || name == "acosh") continue;
    texts.push_back(name + "(x*x)");
  }
  for (const std::string& text : texts) {
    const Expr f = parse(text);
    EXPECT_NEAR(at(derivative(f, x), 0.6), (at(f, 0.6 + 1e-6) - at(f, 0.6 - 1e-6)) / 2e-6, 1e-8) << text;
  }
}

TEST_F(Formula, EmitsASharedPartOnceAndNoNameOfTheUsers) {
  scope.define("mine", "exp(x + 1)", {});
  const std::string code = emit("out", {parse("mine * 2"), parse("exp(1 + x) + 3*4")});
  EXPECT_EQ(code.find("exp("), code.rfind("exp("));
  EXPECT_EQ(code.find("mine"), std::string::npos);
  EXPECT_NE(code.find("Scalar(12.0)"), std::string::npos);
}

TEST_F(Formula, DefinitionsComeInAnyOrderAndAnyNumber) {
  for (int i = 0; i < 20000; ++i) scope.define("a" + std::to_string(i), "1 + a" + std::to_string(i + 1), {});
  scope.define("a20000", "x", {});
  EXPECT_EQ(at(scope.get("a0"), 5), 20005);
}

TEST_F(Formula, FaultsPointAtLineAndColumn) {
  scope.bind("sigma", 10);
  const std::pair<std::string, std::vector<std::string>> cases[] = {
      {"x + sigam", {"f.txt:3:5", "did you mean \"sigma\""}},
      {"1 +\n  sqr(x)", {"f.txt:4:3", "unknown function"}},
      {"2 x", {"f.txt:3:3", "needs *"}},
      {"2*(x + 1", {"f.txt:3:3", "never closed"}},
      {"x)", {"f.txt:3:2", "closes nothing"}},
      {"0,5*x", {"f.txt:3:2", "point"}},
      {"pow(x)", {"takes 2 arguments, not 1"}},
      {"x +", {"f.txt:3:4", "ends"}},
      {"x; exit(1)", {"f.txt:3:2", "no meaning"}},
      {"1e999", {"range"}},
      {std::string(100000, '('), {"deeper than 200"}}};
  for (const auto& fault : cases) EXPECT_TRUE(fails_with([&] { parse(fault.first); }, fault.second));
}

TEST_F(Formula, RefusesCyclesAndSecondDefinitions) {
  scope.define("a", "b + 1", {"f.txt", 1, 5});
  scope.define("b", "2*a", {"f.txt", 2, 5});
  EXPECT_TRUE(fails_with([&] { scope.check_definitions(); }, {"f.txt:2:7", "a -> b -> a"}));
  EXPECT_TRUE(fails_with([&] { scope.define("a", "1", {"f.txt", 9}); }, {"f.txt:9", "f.txt:1"}));
}

}  // namespace
}  // namespace fluvia::expr
