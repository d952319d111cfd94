#include "reservoir/output/report_tables.hpp"

#include <fmt/core.h>

#include "base/calendar.hpp"

namespace fluvia::reservoir {

std::string calendar_unit(const Case& model) {
  const Date start = Date().after(static_cast<double>(model.start));
  const auto seconds = static_cast<int>(start.seconds);
  return fmt::format("days since {} {:02}:{:02}:{:02}", start.text(), seconds / 3600, seconds / 60 % 60,
                     seconds % 60);
}

void write_well_cells(run::Folder& folder, const Case& model) {
  formats::CsvWriter table(folder.file(well_cells_name), {"cell", "well", "injects"});
  const auto& wells = model.schedule.last_state->wells;
  for (std::size_t index = 0; index < wells.size(); ++index) {
    if (!wells[index]) continue;
    for (const Connection& connection : wells[index]->connections) {
      table.integer(connection.cell).text(model.schedule.well_names[index]);
      table.integer(wells[index]->producer ? 0 : 1).end_row();
    }
  }
  table.flush();
}

formats::CsvWriter open_time_steps(run::Folder& folder, long long bytes) {
  return {folder.table(time_steps_name),
          {"TIME", "days", "newton_iterations", "linear_iterations", "step_cuts"},
          bytes};
}

long long append_time_step(formats::CsvWriter& table, const StepEffort& step) {
  table.number(step.end / units::day).number(step.length / units::day);
  table.integer(step.newton_iterations).integer(step.linear_iterations).integer(step.cuts).end_row();
  return table.flush();
}

}  // namespace fluvia::reservoir
