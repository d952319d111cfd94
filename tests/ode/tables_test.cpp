// The order conditions, from Butcher's series: a method has order p if, for each rooted tree of up to p
// nodes, its weight is one over the tree's density.

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "ode/methods/method.hpp"

namespace fluvia::ode {
namespace {

struct Tree {
  int order;
  double density;
  std::vector<int> children;  ///< Earlier trees, in descending order.
};

std::vector<Tree> trees_up_to(int highest) {
  std::vector<Tree> trees = {{1, 1, {}}};
  for (int order = 2; order <= highest; ++order) {
    const int known = trees.size();
    for (int trunk = 0; trunk < known; ++trunk) {
      for (int branch = 0; branch < known; ++branch) {
        Tree tree = trees[trunk];
        if (tree.order + trees[branch].order != order) continue;
        if (!tree.children.empty() && branch > tree.children.back()) continue;
        tree.density *= trees[branch].density * order / tree.order;
        tree.order = order;
        tree.children.push_back(branch);
        trees.push_back(tree);
      }
    }
  }
  return trees;
}

double dot(const Row& weights, const Row& stages) {
  return std::inner_product(weights.begin(), weights.begin() + std::min(weights.size(), stages.size()),
                            stages.begin(), 0.0);
}

/// For each tree, its weight in each stage.
Rows stage_weights(const Method& method, const std::vector<Tree>& trees) {
  Rows weights;
  for (const Tree& tree : trees) {
    Row k;
    for (std::size_t s = 0; s < method.a.size(); ++s) {
      double value = 1;
      for (const int child : tree.children)
        value *= method.family == Family::radau ? weights[child][s] : dot(method.a[s], weights[child]);
      if (method.family == Family::rosenbrock) {
        if (tree.children.size() == 1) value += weights[tree.children[0]][s];
        value = method.time_weights[0] * (value + dot(method.coupling[s], k));
      }
      k.push_back(value);
    }
    if (method.family == Family::radau) k = {dot(method.a[0], k), dot(method.a[1], k), dot(method.a[2], k)};
    weights.push_back(k);
  }
  return weights;
}

double result(const Method& method, const Row& k) {
  if (method.family == Family::radau) return k[2];
  return dot(method.family == Family::rosenbrock ? method.b : method.a[method.stages - 1], k);
}

TEST(Trees, AreAsManyAsCayleyCounted) { EXPECT_EQ(trees_up_to(8).size(), 1 + 1 + 2 + 4 + 9 + 20 + 48 + 115); }

class Table : public ::testing::TestWithParam<std::string> {
 protected:
  const Method& method = find_method(GetParam());
  const std::vector<Tree> trees = trees_up_to(method.order + 1);
  const Rows weights = stage_weights(method, trees);
};

TEST_P(Table, HasExactlyItsOrder) {
  double beyond = 0;
  for (std::size_t t = 0; t < trees.size(); ++t) {
    const double fault = std::abs(result(method, weights[t]) - 1 / trees[t].density);
    if (trees[t].order <= method.order) {
      EXPECT_LT(fault, 1e-12) << "tree " << t;
    }
    beyond = std::max(beyond, fault);
  }
  EXPECT_GT(beyond, 1e-7);
}

TEST_P(Table, TakesEachStageAtItsTime) {
  for (std::size_t s = 0; s < method.a.size(); ++s) {
    EXPECT_NEAR(method.c[s], method.family == Family::radau ? weights[0][s] : dot(method.a[s], weights[0]),
                1e-12);
    if (method.family == Family::rosenbrock) {
      EXPECT_NEAR(s < method.time_weights.size() ? method.time_weights[s] : 0, weights[0][s], 1e-12);
    }
  }
}

TEST_P(Table, InterpolatesToItsDenseOrder) {
  for (std::size_t t = 0; t < trees.size() && trees[t].order <= method.dense_order; ++t) {
    for (const double s : {0.2, 0.5, 0.9}) {
      double value = s * result(method, weights[t]);
      for (std::size_t p = 0; p < method.dense.size(); ++p)
        value += s * (1 - s) * std::pow(s, p) * dot(method.dense[p], weights[t]);
      EXPECT_NEAR(value, std::pow(s, trees[t].order) / trees[t].density, 1e-10) << "tree " << t;
    }
  }
}

TEST_P(Table, EstimatesItsErrorToItsOrder) {
  const auto leading_order = [&](const Row& estimate) {
    for (std::size_t t = 0; t < trees.size(); ++t) {
      const double slope = method.family == Family::radau && t == 0 ? 1 : 0;
      if (std::abs(slope + dot(estimate, weights[t])) > 1e-10) return trees[t].order;
    }
    return 0;
  };
  const int fine = leading_order(method.error);
  EXPECT_EQ(method.coarse_error.empty() ? fine : 2 * fine - leading_order(method.coarse_error),
            method.error_order);
}

INSTANTIATE_TEST_SUITE_P(Methods, Table, ::testing::ValuesIn(method_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace fluvia::ode
