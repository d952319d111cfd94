#pragma once

#include <string>

#include "formats/csv_writer.hpp"
#include "reservoir/output/output.hpp"
#include "run/folder.hpp"

// What the report needs beside the summary and the fields.

namespace fluvia::reservoir {

inline constexpr const char* time_steps_name = "time_steps.csv";
inline constexpr const char* well_cells_name = "well_cells.csv";

/// The unit "calendar" of run.json, such as "days since 2030-01-01 06:00:00".
std::string calendar_unit(const Case& model);

/// Lists the cells of each well from heel to toe, by their places in grid.vtu.
void write_well_cells(run::Folder& folder, const Case& model);

/// A run that goes on gives the `bytes` that the table had at its checkpoint.
formats::CsvWriter open_time_steps(run::Folder& folder, long long bytes);
/// Returns the size of the table.
long long append_time_step(formats::CsvWriter& table, const StepEffort& step);

}  // namespace fluvia::reservoir
