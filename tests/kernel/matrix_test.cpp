#include "kernel/matrix.hpp"

#include <gtest/gtest.h>

namespace fluvia {
namespace {

TEST(Matrix, InvertsWhereTheFirstPivotIsZero) {
  const Matrix<double, 3> a = {{{{0, 1, 2}}, {{1, 0, 3}}, {{4, -3, 8}}}};
  const Matrix<double, 3> by_hand = {{{{-4.5, 7, -1.5}}, {{-2, 4, -1}}, {{1.5, -2, 0.5}}}};
  const auto result = inverse(a);
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) EXPECT_NEAR(result[i][j], by_hand[i][j], 1e-14);
  }
}

TEST(Matrix, InvertsALargeOneWhoseRowsAreOutOfOrder) {
  // The second difference has the inverse min(i, j) (n + 1 - max(i, j)) / (n + 1), counting from 1.
  constexpr int n = 10;
  const auto place = [](int row) { return (3 * row + 4) % n; };
  Matrix<double, n> a{};
  for (int i = 0; i < n; ++i) {
    for (int j = std::max(i - 1, 0); j < std::min(i + 2, n); ++j) a[place(i)][j] = i == j ? 2 : -1;
  }
  const auto result = inverse(a);
  for (int i = 1; i <= n; ++i) {
    for (int j = 1; j <= n; ++j)
      EXPECT_NEAR(result[i - 1][place(j - 1)], std::min(i, j) * (n + 1.0 - std::max(i, j)) / (n + 1), 1e-13);
  }
}

TEST(Matrix, MultipliesRectangularMatricesAndVectors) {
  const Matrix<double, 1, 2> row = {{{{1, 2}}}};
  const Matrix<double, 2, 3> wide = {{{{1, 2, 3}}, {{4, 5, 6}}}};
  EXPECT_EQ(multiply(row, wide)[0][2], 15);
  EXPECT_EQ(multiply(wide, Array<double, 3>{{1, 0, -1}})[1], -2);
}

}  // namespace
}  // namespace fluvia
