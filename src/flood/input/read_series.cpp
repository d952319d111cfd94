#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "flood/input/sections.hpp"
#include "formats/fill_marks.hpp"

namespace fluvia::flood {
namespace {

void check_values(const formats::SeriesTable& table, const TomlValue& key, const SeriesRules& rules) {
  const std::vector<double> written = table.values();
  const bool height = rules.unit == series_metres;
  for (int row = 0; row < table.rows(); ++row) {
    const double value = written[row];
    if (value < 0 && !rules.signed_values)
      throw InputError(table.location(row),
                       fmt::format("{} cannot be negative, but is {}", key.name(), value));
    if (formats::is_fill_mark(value) && (value < 0 || height || value > 1e19))
      throw InputError(table.location(row),
                       fmt::format("{} seems to mean no data; delete the row, or fill it in", value));
  }
}

}  // namespace

TimeSeries read_series(const TomlValue& value, const TomlValue& owner, const SeriesRules& rules,
                       Case& model) {
  const bool stepped = owner["interpolation"].choice({"linear", "step"}, "linear") == "step";
  if (!value.has_rows()) return rules.signed_values ? value.number() : value.non_negative();
  const formats::TableSource source = value.rows();
  const std::filesystem::path& file = source.name;
  source.list_in(model.files);
  formats::SeriesTable table(source);
  std::vector<double> times = table.times_in("s", model.calendar);
  check_values(table, value, rules);
  std::vector<double> values = rules.unit.empty() ? table.values() : table.values_in(rules.unit);
  std::ranges::copy(table.notes(), std::back_inserter(model.notes));
  if (times.front() > 0 && values.front() != 0) {
    model.notes.push_back(fmt::format("{} starts at {} s; its first value, {}, holds until then",
                                      file.string(), times.front(), values.front()));
  }
  if (times.back() < model.end && values.back() != 0) {
    model.notes.push_back(fmt::format("{} ends at {} s; its last value, {}, holds from then on",
                                      file.string(), times.back(), values.back()));
  }
  using enum TimeSeries::Interpolation;
  const TimeSeries series(std::move(times), std::move(values), stepped ? step : linear);
  return model.series_files
      .emplace_back(SeriesFile{.key = value.name(), .file = source.held ? "" : file, .series = series})
      .series;
}

std::vector<TimeSeries> read_concentrations(const TomlValue& owner, Case& model) {
  const TomlValue given = owner["concentration"];
  if (given && model.solutes.empty()) given.fail("needs a [[solute]]");
  if (given && !given.is_table() && model.solutes.size() == 1) return {read_series(given, owner, {}, model)};
  std::vector<std::string> names;
  for (const Solute& solute : model.solutes) names.push_back(solute.name);
  given.allow_only(names);
  std::vector<TimeSeries> all;
  for (const std::string& name : names) {
    all.push_back(given[name] ? read_series(given[name], owner, {}, model) : TimeSeries(0));
  }
  return all;
}

TomlValue one_of(const TomlValue& table, const std::vector<std::string>& keys, const std::string& what) {
  std::vector<std::string> found;
  std::ranges::copy_if(keys, std::back_inserter(found), [&](const auto& key) { return table[key].exists(); });
  if (found.empty()) table.fail(fmt::format("has no {}; give one of {}", what, join(keys, ", ")));
  if (found.size() > 1) table.fail(fmt::format("has more than one {}: {}", what, join(found, " and ")));
  return table[found.front()];
}

}  // namespace fluvia::flood
