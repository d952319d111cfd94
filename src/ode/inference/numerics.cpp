#include "ode/inference/numerics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace fluvia::ode {
namespace {

/// The probability that |t| is below sqrt(freedom) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.
double student_probability(double angle, int freedom) {
  const bool odd = freedom % 2 == 1;
  const double cosine = std::cos(angle);
  double term = odd ? cosine : 1;
  double sum = 0;
  for (int power = odd ? 1 : 0; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return odd ? 2 / std::numbers::pi * (angle + std::sin(angle) * sum) : std::sin(angle) * sum;
}

}  // namespace

std::optional<Cholesky> Cholesky::of(std::vector<double> matrix, int size) {
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j <= i; ++j) {
      double rest = matrix[i * size + j];
      for (int k = 0; k < j; ++k) rest -= matrix[i * size + k] * matrix[j * size + k];
      if (i == j && !(rest > 0)) return {};
      matrix[i * size + j] = i == j ? std::sqrt(rest) : rest / matrix[j * size + j];
    }
  }
  return Cholesky(std::move(matrix), size);
}

std::vector<double> Cholesky::times_factor(const std::vector<double>& x) const {
  std::vector<double> product(size_);
  for (int i = 0; i < size_; ++i) {
    for (int j = 0; j <= i; ++j) product[i] += lower_[i * size_ + j] * x[j];
  }
  return product;
}

std::vector<double> Cholesky::over_factor(std::vector<double> x) const {
  for (int i = 0; i < size_; ++i) {
    for (int j = 0; j < i; ++j) x[i] -= lower_[i * size_ + j] * x[j];
    x[i] /= lower_[i * size_ + i];
  }
  return x;
}

std::vector<double> Cholesky::solve(std::vector<double> x) const {
  x = over_factor(std::move(x));
  for (int i = size_ - 1; i >= 0; --i) {
    for (int j = i + 1; j < size_; ++j) x[i] -= lower_[j * size_ + i] * x[j];
    x[i] /= lower_[i * size_ + i];
  }
  return x;
}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

HaltonPoints::HaltonPoints(int dimensions, std::uint64_t seed) {
  constexpr double resolution = 1e12;
  Random random(seed);
  std::vector<int> primes;
  for (int base = 2; std::ssize(primes) < dimensions; ++base) {
    if (std::ranges::any_of(primes, [&](int prime) { return base % prime == 0; })) continue;
    primes.push_back(base);
    auto& digits =
        permutations_.emplace_back(static_cast<std::size_t>(std::log(resolution) / std::log(base)) + 1);
    for (std::vector<int>& permutation : digits) {
      permutation.resize(base);
      std::iota(permutation.begin(), permutation.end(), 0);
      for (int k = base - 1; k > 0; --k)
        std::swap(permutation[k], permutation[static_cast<int>(random.uniform() * (k + 1))]);
    }
  }
}

double HaltonPoints::operator()(long long point, int dimension) const {
  double share = 0;
  double weight = 1;
  for (const std::vector<int>& permutation : permutations_[dimension]) {
    const long long base = std::ssize(permutation);
    weight /= static_cast<double>(base);
    share += weight * permutation[point % base];
    point /= base;
  }
  return share;
}

double two_sided_quantile(double probability, std::optional<int> freedom) {
  const double scale = std::sqrt(freedom.value_or(2));
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 60; ++halving) {
    const double angle = (low + high) / 2;
    const double reached = freedom ? student_probability(angle, *freedom) : std::erf(std::tan(angle));
    (reached < probability ? low : high) = angle;
  }
  return scale * std::tan(low);
}

}  // namespace fluvia::ode
