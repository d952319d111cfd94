#include <fmt/format.h>

#include <map>

#include "reference_page.hpp"
#include "reservoir/simulation/deck_run.hpp"
#include "run/session.hpp"

// A run says which settings it takes, with their defaults and ranges. This file adds their meanings.

namespace fluvia::testing {
namespace {

const std::map<std::string, std::string> setting_meanings{
    {"checkpoint.seconds", "Wall time between checkpoints"},
    {"checkpoint.at_end", "Leave a checkpoint at the end, so that the run can be extended"},
    {"report", "Write the [report](../report.md)"},
    {"profile",
     "Wait for the device after each phase, so that a GPU's times by phase are true. `run.json` then "
     "has the figures `device_seconds` and `shared_host_seconds`, the time on all host threads"},
    {"algorithms",
     "`gpu` or `cpu` takes that kind of device's orderings and smoothers, whatever the device is"},
    {"tuning", "Apply the deck's `TUNING` and `NEXTSTEP`"},
    {"grid.changes", "A file of keywords that act at the end of the deck's GRID section"},
    {"step.tolerance", "The share of a field total by which the length of the steps may move it"},
    {"step.first_days",
     "The first time step, unless the deck's is shorter. Without it, `step.tolerance` days"},
    {"step.max_days",
     "The longest step. Without it, a year or a twentieth of the way to the report time, whichever is"
     " longer"},
    {"step.target_iterations",
     "Steps grow, by at most 3 times, while Newton's method needs fewer iterations"},
    {"step.extrapolate",
     "Start each step from the trend of the last. It saves iterations, and moves results within the "
     "tolerances"},
    {"newton.max_iterations", "After this many iterations, the step is cut"},
    {"newton.cell_tolerance", "CNV: the error of any cell over a step, as a saturation"},
    {"newton.relaxed_share",
     "The share of the pore volume whose error may exceed `newton.cell_tolerance`, up to an error of "
     "1"},
    {"newton.balance_tolerance",
     "Each component's net error over a step, as a share of the pore volume. The hydrocarbons of a "
     "compositional model share it equally. Here and in `relaxed_share`, no cell counts for more than"
     " 100 times the lower quartile of the cells' pore volumes"},
    {"newton.flow_tolerance",
     "Each component's net error since the start, as a share of what has entered and left of it"},
    {"newton.max_pressure_change", "The share by which one iteration may change a cell's pressure"},
    {"newton.max_saturation_change", "How far one iteration may change a saturation"},
    {"linear.reduction",
     "What each linear solve leaves of its residual; up to ten times this where that should meet the "
     "tolerances"},
    {"linear.max_iterations", "The most iterations in one linear solve"},
    {"linear.preconditioner", "`auto` chooses by size and difficulty"},
    {"output.fields",
     "When cell fields are written. `deck` means at the start, at the end, and where `BASIC` and "
     "`FREQ` of `RPTRST` or `RESTART` of `RPTSCHED` ask"},
    {"output.vtk", "Write the files for ParaView"},
    {"output.eclipse", "Write the ECLIPSE files"},
    {"properties.print", "Print the properties of a cell, in the order in which they are computed"},
};

std::string settings_table(std::span<const run::Settings::Known> settings) {
  std::string table = "| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
  for (const auto& [key, fallback, values] : settings) {
    EXPECT_TRUE(setting_meanings.contains(key)) << key << " has no meaning here";
    table += fmt::format("| `{}` | {} | {} | {} |\n", key, fallback, values, setting_meanings.at(key));
  }
  return table;
}

TEST(ReferencePages, ListTheSettings) {
  const std::filesystem::path deck = project_file("examples/reservoir/DEMO.DATA");
  RunOptions options;
  options.check = true;
  run::Session session("reservoir", deck, options);
  const std::size_t shared = session.settings().known().size();
  const reservoir::DeckRun run(session, deck);
  const std::span all(session.settings().known());
  EXPECT_EQ(all.size(), setting_meanings.size());
  const std::string head = R"(# Settings

Give a setting as `--set KEY=VALUE`, or in the `settings` of Python and C++. In [flood](../flood.md), [ode](../ode.md), [cfd](../cfd.md) and
[mhd](../mhd.md), `--set` also overrides any key of the case file. Studies have [two more settings](../adjoint.md#options).

## Every solver

)";
  expect_reference_page("settings.md", head + settings_table(all.first(shared)) + "\n## Reservoirs\n\n" +
                                           settings_table(all.subspan(shared)));
}

}  // namespace
}  // namespace fluvia::testing
