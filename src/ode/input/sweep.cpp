#include "ode/input/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "formats/csv_reader.hpp"
#include "ode/input/named_values.hpp"
#include "ode/kernels/sweep.hpp"

namespace fluvia::ode {
namespace {

constexpr long long max_runs = 1'000'000'000'000;

Sweep::Axis read_axis(const formats::TomlValue& value) {
  if (!value.is_table()) {
    const std::vector<double> values = value.numbers();
    if (values.empty()) value.fail("holds no value");
    return {.count = std::ssize(values), .values = values};
  }
  value.allow_only({"from", "to", "count", "scale"});
  const bool logarithmic = value["scale"].choice({"linear", "log"}, "linear") == "log";
  const auto bound = [&](const char* key) {
    return logarithmic ? value[key].positive() : value[key].number();
  };
  return {.count = value["count"].integer(1, max_runs),
          .from = bound("from"),
          .to = bound("to"),
          .logarithmic = logarithmic};
}

/// The known name that a column's header means: in this letter case or else in any.
std::string meaning_of(const std::string& header, const std::vector<std::string>& known,
                       const Location& where) {
  if (std::ranges::binary_search(known, header)) return header;
  std::vector<std::string> alike;
  std::ranges::copy_if(known, std::back_inserter(alike),
                       [&](const std::string& name) { return to_lower(name) == to_lower(header); });
  if (alike.size() == 1) return alike[0];
  const std::vector<std::string> labels = {"",       "run",     "id",         "index",   "name",
                                           "label",  "note",    "notes",      "comment", "comments",
                                           "remark", "remarks", "description"};
  if (std::ranges::count(labels, to_lower(header)) > 0) return "";
  throw InputError(where, fmt::format("the column \"{}\" is no parameter or state of the model{}", header,
                                      suggestion(header, known)));
}

void add_table(Sweep& sweep, const formats::TableSource& source, const std::vector<std::string>& known,
               std::vector<std::string>& notes) {
  const std::filesystem::path& path = source.name;
  const formats::CsvTable table(source);
  if (table.header().empty() || table.rows() == 0) {
    throw InputError({path.string(), 1}, "a table of runs needs a header of names, and a row for each run");
  }
  std::vector<std::string> names;
  std::vector<int> columns;
  for (int column = 0; column < std::ssize(table.header()); ++column) {
    const std::string& header = table.header()[column];
    if (std::string name = meaning_of(header, known, table.header_location()); !name.empty()) {
      names.push_back(std::move(name));
      columns.push_back(column);
    } else {
      notes.push_back(fmt::format("{}: the column \"{}\" is taken for a label", path.string(), header));
      const int last = table.rows() - 1;
      if (const std::string label = to_lower(table.text(last, column)); label == "total" || label == "sum")
        notes.push_back(fmt::format("{}: the row \"{}\" is run like the others", table.location(last).text(),
                                    table.text(last, column)));
    }
  }
  if (names.empty()) throw InputError(table.header_location(), "no column names a parameter or a state");
  Sweep::Axis axis{.width = static_cast<int>(names.size()), .count = table.rows()};
  for (int row = 0; row < table.rows(); ++row) {
    for (const int column : columns) axis.values.push_back(table.number(row, column));
  }
  sweep.add(names, std::move(axis), table.header_location());
}

}  // namespace

void Sweep::add(const std::vector<std::string>& names, Axis axis, const Location& where) {
  for (const std::string& name : names) {
    if (!places_.emplace(name, width()).second)
      throw InputError(where, fmt::format("\"{}\" is swept twice", name));
    names_.push_back(name);
  }
  if (axis.count > max_runs / runs_) throw InputError(where, "the sweep has more than 10^12 runs");
  runs_ *= axis.count;
  axes_.push_back(std::move(axis));
}

Sweep Sweep::with_rows(std::vector<double> values) const {
  Sweep table = *this;
  if (width() == 0) return table;
  table.runs_ = std::ssize(values) / width();
  table.axes_ = {{.width = width(), .count = table.runs_, .values = std::move(values)}};
  return table;
}

std::optional<int> Sweep::place_of(const std::string& name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

double Sweep::Axis::value(long long point, int name) const {
  if (!values.empty()) return values[point * width + name];
  if (!logarithmic || point == 0 || point == count - 1) return evenly_spaced(from, to, point, count);
  return std::pow(10.0, evenly_spaced(std::log10(from), std::log10(to), point, count));
}

std::vector<double> Sweep::values_of(long long run) const {
  std::vector<double> values;
  for (int name = 0; name < width(); ++name) values.push_back(column(name, run, 1)[0]);
  return values;
}

std::pair<const Sweep::Axis*, int> Sweep::axis_of(int name) const {
  const Axis* axis = axes_.data();
  for (; name >= axis->width; ++axis) name -= axis->width;
  return {axis, name};
}

std::vector<double> Sweep::column(int name, long long first_run, int count) const {
  auto axis = axes_.begin();
  long long stride = runs_ / axis->count;
  while (name >= axis->width) {
    name -= axis->width;
    ++axis;
    stride /= axis->count;
  }
  std::vector<double> values;
  values.reserve(count);
  long long point = first_run / stride % axis->count;
  for (long long stay = stride - first_run % stride; std::ssize(values) < count; stay = stride) {
    values.insert(values.end(), std::min<long long>(stay, count - std::ssize(values)),
                  axis->value(point, name));
    if (++point == axis->count) point = 0;
  }
  return values;
}

Sweep read_sweep(const formats::TomlValue& section, const std::vector<std::string>& known,
                 std::vector<std::filesystem::path>& files, std::vector<std::string>& notes) {
  Sweep sweep;
  for (const auto& [name, value] : named_values(section)) {
    if (name == "table" && value.has_rows()) {
      value.rows().list_in(files);
      add_table(sweep, value.rows(), known, notes);
    } else if (!std::ranges::binary_search(known, name)) {
      value.fail("is no parameter or state of the model" + suggestion(name, known));
    } else {
      sweep.add({name}, read_axis(value), value.location());
    }
  }
  return sweep;
}

}  // namespace fluvia::ode
