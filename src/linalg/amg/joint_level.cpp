#include "linalg/amg/joint_level.hpp"

#include <numeric>

namespace fluvia::linalg {

JointLevel::JointLevel(device::Device& device, const ScalarMatrix& matrix, const Sharing& rows)
    : device_(device),
      matrix_(matrix),
      ranks_(rows.ranks()),
      staging_(device, matrix.pattern.rows()),
      single_(matrix.pattern.rows()) {
  const Graph graph = matrix.pattern.graph();
  for (int i = 0; i < graph.rows(); ++i) {
    if (!rows.is_ghost(i)) own_rows_.push_back(i);
  }
  values_.resize(own_rows_.size());
  const std::vector<long long> counts = ranks_.each(std::ssize(own_rows_));
  rows_.first = static_cast<int>(std::accumulate(counts.begin(), counts.begin() + ranks_.rank(), 0LL));
  std::vector<int> numbers(graph.rows());
  for (int k = 0; k < std::ssize(own_rows_); ++k) numbers[own_rows_[k]] = rows_.first + k;
  std::ranges::copy(ask_owners(ranks_, rows.ghosts(), [&](int row) { return numbers[row]; }),
                    numbers.begin() + rows.ghost_rows().first);

  const std::vector<int> places = matrix.pattern.places_of(graph);
  for (const int i : own_rows_) {
    rows_.lengths.push_back(1 + static_cast<int>(graph.row(i).size()));
    rows_.columns.push_back(numbers[i]);
    for (int e = graph.starts[i]; e < graph.starts[i + 1]; ++e) {
      rows_.columns.push_back(numbers[graph.columns[e]]);
      places_.push_back(places[e]);
    }
  }
}

void JointLevel::refresh() {
  // A sealed incompressible reservoir has a singular matrix. This shift is below its rounding errors.
  constexpr double shift = 1 + 1e-7;
  const std::vector<float> diagonal = matrix_.diagonal.download();
  const std::vector<float> off_diagonal = matrix_.off_diagonal.download();
  rows_.values.clear();
  auto place = places_.begin();
  for (std::size_t k = 0; k < own_rows_.size(); ++k) {
    rows_.values.push_back(diagonal[own_rows_[k]] == 0 ? 1 : shift * diagonal[own_rows_[k]]);
    for (int e = 1; e < rows_.lengths[k]; ++e) rows_.values.push_back(off_diagonal[*place++]);
  }
  solver_ = std::make_unique<comm::BoomerAmg>(ranks_, rows_);
}

void JointLevel::solve(View<const float> right_side, View<float> solution) {
  if (!staging_.empty()) device_.copy(staging_.address(), right_side.data, staging_.bytes());
  staging_.download(single_);
  for (std::size_t k = 0; k < own_rows_.size(); ++k) values_[k] = single_[own_rows_[k]];
  solver_->cycle(values_);
  for (std::size_t k = 0; k < own_rows_.size(); ++k) single_[own_rows_[k]] = static_cast<float>(values_[k]);
  staging_.upload(single_);
  if (!staging_.empty()) device_.copy(solution.data, staging_.address(), staging_.bytes());
}

}  // namespace fluvia::linalg
