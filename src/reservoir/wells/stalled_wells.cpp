#include <algorithm>

#include "reservoir/wells/well_operator.hpp"

// Wells that are open but stand still: how they are started again, and when they are given up.

namespace fluvia::reservoir {
namespace {

/// Up to this Newton iteration, a well that could not flow tries again. After it the well rests, so that the
/// iteration can end, and `find_idle_wells` judges whether it may.
constexpr int last_revival = 8;

/// A well whose static pressure lies no further than this inside its limit has nothing to give.
constexpr double negligible_drawdown = 1e3;

}  // namespace

// A rate limit does not feel the cell's pressure, so one iteration can take the cell past the well's pressure
// limit, and the next, without flow, all the way back. Held to its pressure limit alone, the well finds the
// solution between the two.
bool WellOperator::solve_reviving(int iteration) {
  const bool may_revive = iteration <= last_revival;
  std::vector<std::pair<int, WellSetting>> freed;
  for (int w = 0; w < layout_.well_count() && iteration > 0 && may_revive; ++w) {
    if (!is_stalled(w) || revivals_[w] == 2) continue;
    WellSetting& setting = system_.setting(w);
    freed.emplace_back(w, setting);
    // Segments that stand still fill with the reservoir's fluid, whose weight may then keep them still.
    if (setting.segment_count > 1) system_.restart(w);
    for (int control = 0; control < control_count; ++control) {
      if ((pressure_limits >> control & 1) == 0) setting.limit[control] = unlimited;
    }
  }
  if (!freed.empty()) system_.upload_settings();
  reports_ = system_.solve(may_revive);
  bool settled = true;
  // A segmented well that has only now stopped has yet to be started anew.
  for (int w = 0; w < layout_.well_count() && iteration < last_revival; ++w) {
    const bool was_freed = std::ranges::count(freed, w, &std::pair<int, WellSetting>::first) > 0;
    if (is_stalled(w) && system_.setting(w).segment_count > 1 && !was_freed && revivals_[w] < 2)
      settled = false;
  }
  for (const auto& [w, setting] : freed) {
    system_.setting(w) = setting;
    if (reports_[w].mode == no_flow) continue;
    ++revivals_[w];
    settled = false;
  }
  if (!freed.empty()) system_.upload_settings();
  return settled;
}

bool WellOperator::is_stalled(int index) const {
  return statuses_[index] == WellStatus::open && reports_[index].mode == no_flow &&
         system_.setting(index).stopped == 0;
}

bool WellOperator::any_stalled() const {
  for (int w = 0; w < std::ssize(reports_); ++w) {
    if (is_stalled(w)) return true;
  }
  return false;
}

WellOperator::Idle WellOperator::find_idle_wells() {
  Idle idle;
  dying_.clear();
  if (!any_stalled()) return idle;
  const std::vector<WellReport> retried = system_.try_with(WellSystem::all_limits);
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (!is_stalled(w) || !retried[w].converged || retried[w].mode == no_flow) continue;
    const WellSetting& setting = system_.setting(w);
    if (setting.direction > 0 && setting.limit[tubing_head_pressure] < unlimited) {
      dying_.push_back(w);
    } else if (setting.direction * (reports_[w].pressure - setting.limit[bottom_hole_pressure]) >
               negligible_drawdown) {
      idle.well = w;
    }
  }
  idle.dying = !dying_.empty();
  return idle;
}

void WellOperator::close_dead_wells(const std::vector<int>& candidates, double time) {
  std::vector<WellReport> retried;
  for (const int w : candidates) {
    if (!is_stalled(w)) continue;
    const Well& well = *field_->wells[w];
    if (well.history || !well.producer || surface_.could_lift_more(w)) continue;
    if (retried.empty()) retried = system_.try_with(own_limits);
    if (retried[w].mode == no_flow || std::ranges::count(dying_, w) > 0)
      closures_.close(w, Closures::physical, time, "it cannot flow at its pressure limits");
  }
}

}  // namespace fluvia::reservoir
