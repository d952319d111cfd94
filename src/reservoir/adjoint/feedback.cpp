#include "reservoir/adjoint/feedback.hpp"

#include <Eigen/LU>
#include <algorithm>

namespace fluvia::reservoir {

Feedback::Feedback(const Coordination& coordination, const std::vector<SlotSetting>& slots)
    : limits_(coordination.limits()),
      wells_(static_cast<int>(coordination.shown().size())),
      slopes_(limits_.size() * wells_ * width),
      responses_(limits_.size()) {
  for (const SlotSetting& slot : slots) well_of_slot_.push_back(slot.well);
  constexpr double relative_step = 1e-7;
  std::vector<Showing> shown = coordination.shown();
  const std::vector<double> here = coordination.evaluate(shown);
  for (int w = 0; w < wells_; ++w) {
    const Showing own = shown[w];
    const double largest_rate = std::max({own[water], own[oil], own[gas]});
    for (int k = 0; k < width; ++k) {
      if (own[k] <= 0 || (k == headroom && coordination.is_free(w))) continue;
      const double step = relative_step * (k == headroom ? own[k] : std::max(own[k], 1e-3 * largest_rate));
      shown[w][k] += step;
      const std::vector<double> moved = coordination.evaluate(shown);
      shown[w] = own;
      for (std::size_t j = 0; j < limits_.size(); ++j) {
        const double size = limits_[j].kind == group_share ? coordination.share_of(limits_[j].well) : here[j];
        const bool is_round_off = std::abs(moved[j] - here[j]) <= 1e-14 * size;
        if (is_round_off) continue;
        slopes_[(w * width + k) * limits_.size() + j] = (moved[j] - here[j]) / step;
        depends_[k] = true;
      }
    }
  }
}

std::vector<double> Feedback::of_limits(const std::vector<WellReport>& reports,
                                        const std::vector<double>& limit_bars) const {
  std::vector<double> bars;
  for (const auto& [well, kind] : limits_) bars.push_back(reports[well].mode == kind ? limit_bars[well] : 0);
  return bars;
}

void Feedback::add_response(int shown, const std::vector<WellReport>& reports,
                            const std::vector<double>& limit_bars, const std::vector<double>& by_cell) {
  const std::vector<double> slopes = of_limits(reports, limit_bars);
  for (std::size_t j = 0; j < limits_.size(); ++j) responses_[j][shown] += slopes[j];
  by_cell_[shown].resize(by_cell.size());
  std::ranges::transform(by_cell_[shown], by_cell, by_cell_[shown].begin(), std::plus());
}

void Feedback::factor() {
  const Eigen::Index count = std::ssize(limits_);
  const auto slopes = Eigen::MatrixXd::Map(slopes_.data(), count, Eigen::Index{wells_} * width);
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Identity(count, count);
  for (Eigen::Index j = 0; j < count; ++j) {
    for (int k = 0; k < width; ++k)
      matrix.row(j) -= responses_[j][k] * slopes.col(limits_[j].well * width + k).transpose();
  }
  inverse_.resize(matrix.size());
  Eigen::MatrixXd::Map(inverse_.data(), count, count) = matrix.inverse();
}

Feedback::Bars Feedback::close(const std::vector<double>& direct) const {
  const std::size_t count = limits_.size();
  Bars bars{std::vector<double>(count), std::vector<Showing>(wells_)};
  for (std::size_t column = 0; column < count; ++column) {
    for (std::size_t j = 0; j < count; ++j) bars.limits[j] += inverse_[column * count + j] * direct[column];
  }
  for (int column = 0; column < wells_ * width; ++column) {
    for (std::size_t j = 0; j < count; ++j)
      bars.shown[column / width][column % width] += slopes_[column * count + j] * bars.limits[j];
  }
  return bars;
}

std::vector<double> Feedback::by_cell(const std::vector<Showing>& shown) const {
  std::vector<double> sums;
  for (int k = 0; k < width; ++k) {
    sums.resize(std::max(sums.size(), by_cell_[k].size()));
    for (std::size_t at = 0; at < by_cell_[k].size(); ++at) {
      const int well = well_of_slot_[at * well_of_slot_.size() / by_cell_[k].size()];
      if (well >= 0) sums[at] += shown[well][k] * by_cell_[k][at];
    }
  }
  return sums;
}

}  // namespace fluvia::reservoir
