#include "reservoir/adjoint/periods.hpp"

#include <algorithm>

#include "reservoir/field/timeline.hpp"

namespace fluvia::reservoir {

std::vector<Period> periods_of(const Case& model, std::span<const OwnCommands> own_commands) {
  std::vector<Period> periods;
  Timeline timeline(model);
  auto next = own_commands.begin();
  for (int step = 0; step < model.schedule.step_count(); ++step) {
    timeline.advance();
    periods.push_back({step, timeline.state()});
    for (; next != own_commands.end() && next->step == step; ++next) {
      timeline.apply(next->commands);
      periods.push_back({step, timeline.state()});
    }
  }
  return periods;
}

int period_at(int report_step, double time, std::span<const OwnCommands> own_commands) {
  const auto later = std::ranges::upper_bound(own_commands, time, {}, &OwnCommands::time);
  return report_step + static_cast<int>(later - own_commands.begin());
}

}  // namespace fluvia::reservoir
