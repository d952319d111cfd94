#pragma once

#include <array>
#include <vector>

#include "reservoir/adjoint/coordination.hpp"

namespace fluvia::reservoir {

/// Where limits follow the wells' rates and the rates follow the limits, the two are one linear system. This
/// eliminates it: it is small and dense, with a row for each limit of a `Coordination`.
class Feedback {
 public:
  /// Differences the limits by what the wells show. `slots` are those of this rank.
  Feedback(const Coordination& coordination, const std::vector<SlotSetting>& slots);

  /// Whether any limit depends on that element of a `Showing`.
  bool depends_on(int shown) const { return depends_[shown]; }
  /// Adds what a pull back through a solution has given, where each well had a bar of 1 in that element.
  void add_response(int shown, const std::vector<WellReport>& reports, const std::vector<double>& limit_bars,
                    const std::vector<double>& by_cell);
  /// Call after the last response.
  void factor();

  /// For each limit, the bar of its well if it holds that well; else 0.
  std::vector<double> of_limits(const std::vector<WellReport>& reports,
                                const std::vector<double>& limit_bars) const;

  struct Bars {
    std::vector<double> limits;
    std::vector<Showing> shown;
  };
  /// All the bars, from those that the limits would have without the feedback.
  Bars close(const std::vector<double>& direct) const;
  /// What those give the cells, as `WellAdjoint::by_cell` lists them.
  std::vector<double> by_cell(const std::vector<Showing>& shown) const;

 private:
  static constexpr int width = std::tuple_size_v<Showing>;

  std::vector<Coordination::Limit> limits_;
  int wells_;
  std::vector<int> well_of_slot_;
  std::array<bool, width> depends_{};
  std::vector<double> slopes_;      ///< Of each limit by each well's `Showing`; the limit changes fastest.
  std::vector<Showing> responses_;  ///< For each limit, the slopes by it of what its well shows.
  std::array<std::vector<double>, width> by_cell_;
  std::vector<double> inverse_;
};

}  // namespace fluvia::reservoir
