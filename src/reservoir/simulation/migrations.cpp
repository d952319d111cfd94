#include "reservoir/simulation/migrations.hpp"

#include <utility>

namespace fluvia::reservoir {

void rename_stored_brine(const Case& model, const WellLayout& layout, const run::StateSet& state) {
  if (!model.storage || !model.phases[water]) return;
  state.edit<int>("well_modes",
                  [](std::span<int> modes) { std::ranges::replace(modes, int{oil_rate}, int{water_rate}); });
  // A role is four times the number of segments, plus the phase that is injected.
  state.edit<int>("connection_roles", [](std::span<int> roles) {
    for (int& role : roles) role -= role % 4 == oil ? oil - water : 0;
  });
  state.edit<double>("well_totals", [&](std::span<double> totals) {
    std::size_t next = 0;
    const auto swap_phases = [&](int times) {
      for (int k = 0; k < times; ++k, next += phase_count)
        std::swap(totals[next + water], totals[next + oil]);
    };
    // Each of four streams has its surface and reservoir volumes, its dissolved gas and its vaporised oil.
    const auto swap_streams = [&] {
      for (int stream = 0; stream < 4; ++stream, next += 2) {
        swap_phases(2);
        totals[next + 1] = 0;
      }
      next += std::size_t{2} * model.solute_count();
    };
    for (int well = 0; well < layout.well_count(); ++well) {
      swap_streams();
      // A connection has what it has produced and injected, phase by phase.
      for (int slot = layout.first_slot(well); slot < layout.end_slot(well);
           ++slot, next += std::size_t{2} * phase_count)
        std::swap_ranges(&totals[next], &totals[next + 2], &totals[next + 2]);
    }
    while (next < totals.size()) swap_streams();
  });
}

}  // namespace fluvia::reservoir
