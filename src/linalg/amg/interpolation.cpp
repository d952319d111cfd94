#include "linalg/amg/interpolation.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::linalg {
namespace {

struct Weight {
  int point;
  double value;
};

/// Computes the weights of one fine point after another.
class RowBuilder {
 public:
  RowBuilder(const HostMatrix& matrix, const HostMatrix& strong, const Splitting& splitting)
      : matrix_(matrix), strong_(strong), splitting_(splitting), role_(matrix.rows(), outside) {}

  std::vector<Weight>& weights(int i) {
    collect_points(i);
    double diagonal = matrix_.diagonal[i];
    for (int e = matrix_.starts[i]; e < matrix_.starts[i + 1]; ++e) {
      const int j = matrix_.columns[e];
      if (role_[j] >= 0) {
        weights_[role_[j]].value += matrix_.values[e];
      } else {
        diagonal += role_[j] == strong_fine ? distribute(i, j, matrix_.values[e]) : matrix_.values[e];
      }
    }
    for (const int j : strong_.row(i)) role_[j] = outside;
    for (Weight& weight : weights_) {
      role_[weight.point] = outside;
      weight.value = diagonal > 0 ? -weight.value / diagonal : 0;
    }
    return weights_;
  }

 private:
  static constexpr int outside = -1;
  static constexpr int strong_fine = -2;

  /// The coarse points within two strong steps.
  void collect_points(int i) {
    weights_.clear();
    const auto add_if_coarse = [&](int j) {
      if (splitting_.coarse_index[j] < 0) return false;
      if (role_[j] < 0) {
        role_[j] = static_cast<int>(weights_.size());
        weights_.push_back({j, 0});
      }
      return true;
    };
    for (const int j : strong_.row(i)) {
      if (add_if_coarse(j)) continue;
      role_[j] = strong_fine;
      for (const int k : strong_.row(j)) add_if_coarse(k);
    }
  }

  /// Shares the coupling of `i` to the fine point `j` among the points that `j` is coupled to, and
  /// returns the share of `i` itself.
  double distribute(int i, int j, double coupling) {
    double total = 0;
    double own = 0;
    shares_.clear();
    for (int e = matrix_.starts[j]; e < matrix_.starts[j + 1]; ++e) {
      const int k = matrix_.columns[e];
      const double value = std::min(matrix_.values[e], 0.0F);
      if (k == i) own = value;
      if (role_[k] < 0) continue;
      shares_.push_back({role_[k], value});
      total += value;
    }
    total += own;
    if (total == 0) return coupling;
    for (const Weight& share : shares_) weights_[share.point].value += share.value * (coupling / total);
    return coupling * own / total;
  }

  const HostMatrix& matrix_;
  const HostMatrix& strong_;
  const Splitting& splitting_;
  std::vector<int> role_;  ///< For each point: its index in `weights_`, `outside` or `strong_fine`.
  std::vector<Weight> weights_;
  std::vector<Weight> shares_;
};

void truncate(std::vector<Weight>& weights, int max_entries, float cutoff) {
  const auto total = [&] {
    double sum = 0;
    for (const Weight& weight : weights) sum += weight.value;
    return sum;
  };
  const double whole = total();
  int kept = std::min(max_entries, static_cast<int>(weights.size()));
  std::partial_sort(weights.begin(), weights.begin() + kept, weights.end(),
                    [](const Weight& a, const Weight& b) { return a.value > b.value; });
  while (kept > 0 && !(weights[kept - 1].value > cutoff * std::abs(weights[0].value))) --kept;
  weights.resize(kept);
  const double scale = whole / total();
  for (Weight& weight : weights) weight.value *= scale;
}

}  // namespace

HostMatrix interpolation(const Workers& workers, const HostMatrix& matrix, const HostMatrix& strong,
                         const Splitting& splitting, int max_entries, float cutoff) {
  return build_rows(workers, matrix.rows(), [&](int begin, int end, HostMatrix& result) {
    RowBuilder builder(matrix, strong, splitting);
    for (int i = begin; i < end; ++i) {
      if (splitting.coarse_index[i] >= 0) {
        result.add(splitting.coarse_index[i], 1);
      } else {
        std::vector<Weight>& weights = builder.weights(i);
        truncate(weights, max_entries, cutoff);
        for (const Weight& weight : weights) {
          result.add(splitting.coarse_index[weight.point], static_cast<float>(weight.value));
        }
      }
      result.end_row();
    }
  });
}

}  // namespace fluvia::linalg
