#include "flood/observations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/fill_marks.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::flood {
namespace {

/// A table of times, with a column of levels for each gauge.
void read_records(const TomlValue& value, Case& model, std::vector<Observation>& all) {
  const formats::TableSource source = value.rows();
  source.list_in(model.files);
  formats::SeriesTable table(source, "", formats::SeriesTable::Values::measurements);
  const std::vector<double> times = table.times_in("s", model.calendar);
  std::vector<std::string> known;
  for (const Gauge& gauge : model.gauges) known.push_back(gauge.id);
  for (const int column : std::vector(table.columns())) {
    table.select(column);
    const auto gauge = std::ranges::find(model.gauges, table.name(), &Gauge::id);
    if (gauge == model.gauges.end()) {
      throw InputError(table.header_location(), fmt::format("\"{}\" is no gauge of the case{}", table.name(),
                                                            suggestion(table.name(), known)));
    }
    const double factor = table.factor_to(series_metres);
    const std::size_t first = all.size();
    for (int row = 0; row < table.rows(); ++row) {
      if (table.text(row).empty() || times[row] < 0 || times[row] > model.end) continue;
      if (formats::is_fill_mark(table.value(row)))
        throw InputError(table.location(row),
                         fmt::format("{} seems to mean no data; leave the cell empty", table.value(row)));
      all.push_back({*gauge, times[row], factor * table.value(row)});
    }
    if (all.size() == first)
      throw InputError(table.header_location(),
                       fmt::format("{} has no level in the time of the run", gauge->id));
    for (std::size_t k = first; k < all.size(); ++k)
      all[k].weight = 1 / static_cast<double>(all.size() - first);
  }
}

void read_marks(const TomlValue& value, Case& model, std::vector<Observation>& all) {
  const formats::TableSource source = value.rows();
  source.list_in(model.files);
  const formats::CsvTable table(source, formats::CsvTable::Hashes::names);
  const std::vector<Point> places = read_places(table, model);
  const int level = table.column_with_any_unit("level");
  const std::string_view unit = formats::bracketed(table.header()[level]);
  const auto factor = unit.empty() ? 1 : formats::leading_unit_factor(unit, series_metres);
  if (!factor) throw InputError(table.header_location(), fmt::format("\"{}\" is no unit of length", unit));
  const auto ids = table.find_column("id");
  for (int row = 0; row < table.rows(); ++row) {
    const std::string id = ids ? std::string(table.text(row, *ids)) : fmt::format("mark {}", row + 1);
    all.push_back({place_gauge(model, id, places[row], table.location(row)), INFINITY,
                   *factor * table.number(row, level)});
    if (const double ground = model.ground().bed[all.back().gauge.pixel]; all.back().level < ground - 1)
      throw InputError(
          table.location(row),
          fmt::format("this mark lies far below the ground, {:.6g} m; give levels, not depths", ground));
  }
}

}  // namespace

std::vector<Observation> read_observations(const TomlValue& section, Case& model) {
  std::vector<Observation> all;
  if (section["gauges"]) read_records(section["gauges"], model, all);
  if (section["marks"]) read_marks(section["marks"], model, all);
  if (all.empty()) section.fail("needs gauges or marks to fit");
  std::ranges::stable_sort(all, {}, &Observation::time);
  return all;
}

}  // namespace fluvia::flood
