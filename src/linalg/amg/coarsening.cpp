#include "linalg/amg/coarsening.hpp"

#include <algorithm>

namespace fluvia::linalg {
namespace {

/// The undecided points, by how useful they would be as coarse points. Ties go to the longest waiting,
/// which makes the coarse grid grow as a regular front.
class Candidates {
 public:
  explicit Candidates(int points) : measure_(points, decided) {}

  bool undecided(int i) const { return measure_[i] != decided; }
  void decide(int i) { measure_[i] = decided; }
  void change(int i, int by) { set(i, measure_[i] + by); }

  void set(int i, int measure) {
    measure_[i] = measure;
    if (measure >= std::ssize(queues_)) queues_.resize(measure + 1);
    queues_[measure].points.push_back(i);
    top_ = std::max(top_, measure);
  }

  /// The best candidate, or -1 once no undecided point influences another.
  int take() {
    for (; top_ > 0; --top_) {
      for (Queue& queue = queues_[top_]; queue.next < queue.points.size();) {
        const int i = queue.points[queue.next++];
        if (measure_[i] == top_) return i;  // Otherwise the entry is stale.
      }
    }
    return -1;
  }

 private:
  struct Queue {
    std::vector<int> points;
    std::size_t next = 0;
  };
  static constexpr int decided = -1;

  std::vector<int> measure_;
  std::vector<Queue> queues_;
  int top_ = 0;
};

}  // namespace

HostMatrix strong_entries(const Workers& workers, const HostMatrix& matrix, float threshold) {
  constexpr float dominant_row_sum = 0.9F;
  return build_rows(workers, matrix.rows(), [&](int begin, int end, HostMatrix& strong) {
    for (int i = begin; i < end; ++i) {
      float least = 0;
      float sum = matrix.diagonal[i];
      for (int e = matrix.starts[i]; e < matrix.starts[i + 1]; ++e) {
        least = std::min(least, matrix.values[e]);
        sum += matrix.values[e];
      }
      if (sum < dominant_row_sum * matrix.diagonal[i]) {
        for (int e = matrix.starts[i]; e < matrix.starts[i + 1]; ++e) {
          if (matrix.values[e] < threshold * least) strong.add(matrix.columns[e], matrix.values[e]);
        }
      }
      strong.end_row();
    }
  });
}

Splitting choose_coarse_points(const Workers& workers, const HostMatrix& strong, std::span<const int> given,
                               std::span<const int> order) {
  const int points = strong.rows();
  const HostMatrix influenced = transpose(workers, strong, points);
  Candidates candidates(points);
  std::vector<bool> coarse(points, false);
  const auto make_fine = [&](int i) {
    candidates.decide(i);
    for (const int k : strong.row(i)) {
      if (candidates.undecided(k)) candidates.change(k, 1);
    }
  };
  const auto point = [&](int k) { return order.empty() ? k : order[k]; };
  for (int k = 0; k < points; ++k) {
    const int i = point(k);
    if (!strong.row(i).empty()) candidates.set(i, static_cast<int>(influenced.row(i).size()));
  }
  for (int k = 0; k < points; ++k) {
    const int i = point(k);
    if (influenced.row(i).empty()) make_fine(i);
  }
  const auto make_coarse = [&](int i) {
    coarse[i] = true;
    candidates.decide(i);
    for (const int j : influenced.row(i)) {
      if (candidates.undecided(j)) make_fine(j);
    }
    for (const int k : strong.row(i)) {
      if (candidates.undecided(k)) candidates.change(k, -1);
    }
  };
  for (const int i : given) make_coarse(i);
  for (int i = candidates.take(); i >= 0; i = candidates.take()) make_coarse(i);

  // A point that is left over becomes coarse if no coarse point lies within two strong steps of it.
  const auto beside_coarse = [&](int i) {
    return std::any_of(strong.row(i).begin(), strong.row(i).end(), [&](int j) { return coarse[j]; });
  };
  Splitting splitting{std::vector(points, -1)};
  for (int k = 0; k < points; ++k) {
    const int i = point(k);
    const auto row = strong.row(i);
    if (!coarse[i] && !row.empty() && !beside_coarse(i))
      coarse[i] = std::none_of(row.begin(), row.end(), beside_coarse);
    if (coarse[i]) splitting.coarse_index[i] = splitting.coarse_count++;
  }
  return splitting;
}

}  // namespace fluvia::linalg
