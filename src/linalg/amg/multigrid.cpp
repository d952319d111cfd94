#include "linalg/amg/multigrid.hpp"

#include <algorithm>

#include "linalg/amg/across_ranks.hpp"
#include "linalg/amg/interpolation.hpp"

namespace fluvia::linalg {
namespace {

constexpr float strength_threshold = 0.25;
constexpr float interpolation_cutoff = 0.3;
constexpr int max_levels = 25;
/// With fewer rows than this on the average rank, they are coarsened across the ranks.
constexpr int joint_rows = 500;

std::vector<float> values_of(const ScalarMatrix& matrix) {
  const std::size_t rows = matrix.diagonal.size();
  std::vector<float> values(rows + matrix.off_diagonal.size());
  matrix.diagonal.download(std::span(values).first(rows));
  matrix.off_diagonal.download(std::span(values).subspan(rows));
  return values;
}

}  // namespace

Multigrid::Multigrid(device::Device& device, ScalarMatrix& matrix, Sharing* rows)
    : device_(device),
      matrix_(matrix),
      rows_(rows != nullptr ? *rows : unshared_),
      simultaneous_(device.traits().massively_parallel),
      right_side_(device::Buffer<float>::zeros(device, matrix.pattern.rows())),
      solution_(device::Buffer<float>::zeros(device, matrix.pattern.rows())),
      inverse_(device, static_cast<std::size_t>(InvertCoarsest::max_rows) * InvertCoarsest::max_rows) {}

std::vector<float> Multigrid::values() const { return values_of(matrix_); }

std::vector<float> Multigrid::coarse_values() const {
  return level_count() > 1 ? values_of(*levels_[1].matrix) : std::vector<float>();
}

bool Multigrid::restore_coarse_levels(const std::vector<float>& values) {
  if (level_count() < 2) return false;
  ScalarMatrix& coarse = *levels_[1].matrix;
  if (rows_.ranks().any(values.size() != coarse.diagonal.size() + coarse.off_diagonal.size())) return false;
  coarse.diagonal.upload(std::span(values).first(coarse.diagonal.size()));
  coarse.off_diagonal.upload(std::span(values).subspan(coarse.diagonal.size()));
  refresh_from(1, true);
  return true;
}

void Multigrid::set_up(const std::vector<float>& values) {
  joint_.reset();
  levels_.clear();
  product_ = {};
  work_ = {};
  HostMatrix matrix{matrix_.pattern.graph()};
  matrix.diagonal.assign(values.begin(), values.begin() + matrix.rows());
  const Workers& workers = device_.workers();
  matrix.values.resize(matrix.columns.size());
  matrix_.pattern.for_each_place(
      matrix, [&](int entry, int place) { matrix.values[entry] = values[matrix.rows() + place]; });

  int product_entries = 0;
  int work_entries = 0;
  std::vector<int> order;
  const comm::Communicator& ranks = rows_.ranks();
  for (add_level(matrix_, rows_); !is_coarse_enough(levels_.back()) && level_count() < max_levels;) {
    Sharing& rows = *levels_.back().rows;
    HostMatrix strong = strong_entries(workers, matrix, strength_threshold);
    const std::vector<int> leaning = cut_off_ghosts(strong, rows);
    const Splitting splitting = choose_coarse_points(workers, strong, leaning, order);
    const double kept = ranks.sum(splitting.coarse_count) / ranks.sum(matrix.rows() - rows.ghost_count());
    if (kept == 0 || kept > (ranks.alone() ? 0.9 : 0.7)) break;
    HostMatrix weights =
        interpolation(workers, matrix, strong, splitting, max_interpolation_entries, interpolation_cutoff);
    strong = {};
    auto& below = levels_.back().below;
    below = std::make_unique<CoarseSpace>(device_, matrix, std::move(weights), splitting.coarse_count, rows);
    order = std::move(below->rows_by_position);
    product_entries = std::max(product_entries, below->product_entries);
    work_entries = std::max(work_entries, below->work_entries);
    add_level(*below->coarse, below->sharing);
  }
  if (!ranks.alone())
    joint_ = std::make_unique<JointLevel>(device_, *levels_.back().matrix, *levels_.back().rows);
  product_ = {device_, static_cast<std::size_t>(product_entries)};
  work_ = {device_, static_cast<std::size_t>(work_entries)};
}

bool Multigrid::is_coarse_enough(const Level& level) const {
  const comm::Communicator& ranks = rows_.ranks();
  if (ranks.alone()) return is_dense(level);
  return ranks.sum(level.matrix->pattern.rows() - level.rows->ghost_count()) <
         1.0 * joint_rows * ranks.size();
}

void Multigrid::add_level(ScalarMatrix& matrix, Sharing& sharing) {
  const int rows = matrix.pattern.rows();
  const int stride = (rows + slice_height - 1) / slice_height * slice_height;
  const bool finest = levels_.empty();
  Level& level = levels_.emplace_back(Level{&matrix, &sharing});
  level.vectors =
      device::Buffer<float>::zeros(device_, stride * (std::size_t{finest ? 2U : 4U} + simultaneous_));
  int used = 0;
  const auto next = [&] { return level.vectors.view().slice(stride * used++, rows); };
  level.right_side = finest ? right_side_.view() : next();
  level.solution = finest ? solution_.view() : next();
  level.factors = next();
  level.residual = next();
  level.guess = simultaneous_ ? next() : level.solution;
}

void Multigrid::refresh(bool coarse_levels) { refresh_from(0, coarse_levels); }

void Multigrid::refresh_from(std::size_t depth, bool coarse_levels) {
  for (const Level& level : std::span(levels_).subspan(depth)) {
    if (joint_ && !level.below) return joint_->refresh();
    if (is_dense(level)) return invert_coarsest_(1, {level.matrix->view(), inverse_});
    method_->find_factors(level);
    if (!coarse_levels) return;
    if (level.below) method_->recompute_coarse_matrix(level, product_, work_);
  }
}

void Multigrid::cycle(std::size_t depth) {
  const Level& level = levels_[depth];
  if (is_dense(level))
    return solve_coarsest_(level.solution.size, {inverse_, level.right_side, level.solution});
  if (joint_ && !level.below) {
    joint_->solve(level.right_side, level.solution);
    return level.rows->halo().exchange({level.solution});
  }
  method_->smooth_from_zero(level);
  if (level.below) {
    const Level& next = levels_[depth + 1];
    const auto& interpolation = *level.below->interpolation;
    method_->restrict_residual(level, next.right_side);
    cycle(depth + 1);
    transfer_(level.guess.size,
              {interpolation.pattern.view().lower, interpolation.weights, next.solution, level.guess, true});
  }
  method_->smooth_again(level);
  level.rows->halo().exchange({level.solution});
}

}  // namespace fluvia::linalg
