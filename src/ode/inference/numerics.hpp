#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

namespace fluvia::ode {

/// The factor L of a small symmetric matrix L L^T.
class Cholesky {
 public:
  /// `matrix` is by rows. There is no factor unless it is positive definite.
  static std::optional<Cholesky> of(std::vector<double> matrix, int size);

  std::vector<double> times_factor(const std::vector<double>& x) const;
  std::vector<double> over_factor(std::vector<double> x) const;
  std::vector<double> solve(std::vector<double> x) const;

 private:
  Cholesky(std::vector<double> lower, int size) : lower_(std::move(lower)), size_(size) {}

  std::vector<double> lower_;
  int size_;
};

/// Random numbers that are the same with every standard library, as those of its distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  double normal();

 private:
  std::mt19937_64 engine_;
};

/// Halton's points in the unit cube, with each digit permuted at random (Owen 2017). Any first few of them
/// are spread more evenly than random ones.
class HaltonPoints {
 public:
  HaltonPoints(int dimensions, std::uint64_t seed);

  double operator()(long long point, int dimension) const;

 private:
  std::vector<std::vector<std::vector<int>>> permutations_;  ///< [dimension][digit]
};

/// The x for which Student's t lies between -x and x with that probability. Without `freedom`, it is normal.
double two_sided_quantile(double probability, std::optional<int> freedom);

}  // namespace fluvia::ode
