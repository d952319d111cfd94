#include "ode/scheme/factorization.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace fluvia::ode {
namespace {

Factorization factorize_coupled(int n, const std::function<bool(int, int)>& coupled) {
  expr::Graph graph;
  std::vector<expr::Expr> states;
  for (int i = 0; i < n; ++i) states.push_back(graph.variable(std::to_string(i)));
  std::vector<expr::Expr> rates = states;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) rates[i] = coupled(i, j) ? rates[i] + states[i] * states[j] : rates[i];
  }
  return factorize(rates, states, LinearSolver::automatic, false);
}

TEST(Factorization, AnArrowGetsNoFill) {
  const Factorization lu = factorize_coupled(200, [](int i, int j) { return i == 0 || j == 0; });
  EXPECT_FALSE(lu.krylov);
  EXPECT_EQ(lu.real.factors.size(), 200 + 2 * 199);
}

TEST(Factorization, ALargeGridGetsIncompleteFactors) {
  const Factorization lu =
      factorize_coupled(256, [](int i, int j) { return std::abs(i - j) == 1 || std::abs(i - j) == 16; });
  EXPECT_TRUE(lu.krylov);
  EXPECT_EQ(lu.real.factors.size(), 256 + 2 * 255 + 2 * 240);
}

TEST(Factorization, ALargeDenseSystemKeepsItsDiagonal) {
  const Factorization lu = factorize_coupled(40, [](int, int) { return true; });
  EXPECT_TRUE(lu.krylov);
  EXPECT_EQ(lu.real.factors.size(), 40);
}

}  // namespace
}  // namespace fluvia::ode
