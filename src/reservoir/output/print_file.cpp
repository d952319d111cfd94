#include "reservoir/output/print_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/calendar.hpp"
#include "fluvia/version.hpp"
#include "reservoir/model/names.hpp"
#include "reservoir/summary/quantities.hpp"

namespace fluvia::reservoir {
namespace {

std::string table_of_volumes(const Case& model, double time, const RegionResult& field,
                             const std::vector<RegionResult>& regions) {
  const std::vector<std::string> columns = words("PR RPV OIP WIP GIP");
  const auto unit = [&](const std::string& column) {
    return result_unit(region_quantity(column)->measure, model.reporting.units);
  };
  std::string text = fmt::format("\nFluids in place on {}\n{:>8}{:>16}{:>16}{:>16}{:>16}{:>16}\n{:8}",
                                 Date{}.after(static_cast<double>(model.start) + time).text(), "Region",
                                 "Pressure", "Pore volume", "Oil", "Water", "Gas", "");
  for (const std::string& column : columns) text += fmt::format("{:>16}", unit(column).name);
  const auto add_row = [&](const std::string& name, const RegionResult& region) {
    text += fmt::format("\n{:>8}", name);
    for (const std::string& column : columns)
      text += fmt::format("{:16.8g}", region_quantity(column)->value(region) / unit(column).size);
  };
  add_row("Field", field);
  const int numbered = std::ranges::max(model.regions.fluid_in_place) + 1;
  for (int number = 0; number < numbered; ++number) {
    if (regions[number].pore_volume > 0) add_row(std::to_string(number + 1), regions[number]);
  }
  return text + "\n";
}

}  // namespace

std::string print_file_text(const Case& model, const std::vector<std::string>& notes, const Readings& now,
                            const std::string& failure) {
  std::string text = fmt::format("Fluvia {}\nTitle: {}\n\n", version(), model.title);
  for (const std::string& note : notes) text += fmt::format("Note: {}\n", note);
  text += table_of_volumes(model, model.schedule.begin, now.initial_field, now.initial_regions);
  text += failure.empty() ? table_of_volumes(model, now.time, now.field, now.regions)
                          : fmt::format("\nError: {}\n", failure);
  return text +
         fmt::format("\nError summary:\nWarnings {:10}\nErrors   {:10}\nBugs     {:10}\nProblems {:10}\n",
                     notes.size(), failure.empty() ? 0 : 1, 0, 0);
}

}  // namespace fluvia::reservoir
