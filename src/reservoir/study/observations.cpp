#include "reservoir/study/observations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "base/text.hpp"
#include "formats/fill_marks.hpp"
#include "formats/series.hpp"
#include "reservoir/adjoint/watched_vectors.hpp"

namespace fluvia::reservoir {
namespace {

/// Finds the vector that a column's name means: one that the deck reports, or else one that it could.
class VectorFinder {
 public:
  explicit VectorFinder(const Case& model) : model_(model) { add(Summary(model)); }

  const SummaryVector& find(const std::string& name, const Location& where) {
    static const std::regex colon(" *: *");
    const std::string label = std::regex_replace(name, colon, ":");
    for (const std::string& request : {label, label.substr(0, label.find(':'))}) {
      if (lookup(label) != nullptr) break;
      try {
        add(watched_vectors(model_, {request}));
      } catch (const InputError&) {
        continue;  // The message below names the column.
      }
    }
    if (const SummaryVector* vector = lookup(label)) return *vector;
    std::vector<std::string> labels;
    for (const auto& entry : vectors_) labels.push_back(entry.first);
    throw InputError(where, fmt::format("the column \"{}\" is no summary vector of this deck{}", name,
                                        suggestion(label, labels)));
  }

 private:
  void add(const Summary& summary) {
    for (const SummaryVector& vector : summary.vectors()) vectors_.emplace(vector.label, vector);
  }

  /// In this letter case if there is one, or else in any.
  const SummaryVector* lookup(const std::string& label) const {
    auto found = vectors_.find(label);
    if (found == vectors_.end())
      found = std::ranges::find(vectors_, to_upper(label),
                                [](const auto& entry) { return to_upper(entry.first); });
    return found != vectors_.end() ? &found->second : nullptr;
  }

  const Case& model_;
  std::map<std::string, SummaryVector> vectors_;
};

std::vector<double> observed_days(formats::SeriesTable& table, const Case& model) {
  if (!table.names_time())
    throw InputError(table.header_location(), "observations need a column TIME, in days, or one of dates");
  formats::CaseStart start{.seconds = static_cast<double>(model.start)};
  return table.times_in("days", start);
}

}  // namespace

bool is_gap(std::string_view cell) {
  const std::string word = to_upper(cell);
  return word.empty() || word == "NA" || word == "N/A" || word == "#N/A" || word == "NAN";
}

bool is_missing(double value) { return formats::is_fill_mark(value) && (value < 0 || value > 1e19); }

ObservedTable read_observations(const std::filesystem::path& path, const Case& model,
                                std::vector<std::string>& notes) {
  formats::SeriesTable table(path, "", formats::SeriesTable::Values::measurements);
  const std::vector<double> days = observed_days(table, model);
  const double last_day = model.schedule.end() / units::day;
  VectorFinder finder(model);
  ObservedTable observed;
  int marks = 0;
  for (const int column : table.columns()) {
    table.select(column);
    const SummaryVector& vector = finder.find(table.name(), table.header_location());
    if (observed.contains(vector.label))
      throw InputError(table.header_location(), "two columns hold " + vector.label);
    std::vector<Measurement>& measurements = observed[vector.label];
    const double factor = table.factor_to(vector.unit.name.empty() ? "1" : vector.unit.name);
    for (int row = 0; row < table.rows(); ++row) {
      if (is_gap(table.text(row)) || days[row] == 0) continue;
      if (days[row] < 0 || days[row] > last_day * (1 + 1e-9)) {
        throw InputError(
            table.location(row),
            fmt::format("TIME must be from 0 to the deck's {:.8g} days, but is {:.8g}", last_day, days[row]));
      }
      const double value = table.value(row);
      if (is_missing(value)) {
        ++marks;
      } else {
        measurements.push_back({days[row], value * factor});
      }
    }
  }
  std::ranges::copy(table.notes(), std::back_inserter(notes));
  if (marks > 0)
    notes.push_back(
        fmt::format("{}: {} marks for missing data, such as -999.25, are skipped", path.string(), marks));
  if (std::ranges::count(days, 0) > 0)
    notes.push_back(path.string() + ": the row at the start is skipped, since no step ends there");
  return observed;
}

}  // namespace fluvia::reservoir
