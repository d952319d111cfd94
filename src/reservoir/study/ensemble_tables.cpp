#include "reservoir/study/ensemble_tables.hpp"

#include <algorithm>
#include <cmath>

#include "formats/csv_writer.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::array percents{10, 50, 90};

void number_or_gap(formats::CsvWriter& table, double value) {
  std::isnan(value) ? table.text("") : table.number(value);
}

/// Of n ascending values, the k-th stands at k / (n + 1), so that a further draw of the same kind falls below
/// a percentile with just that probability (Hyndman and Fan 1996, definition 6).
double percentile(const std::vector<double>& sorted, int percent) {
  if (sorted.empty()) return NAN;
  const auto count = static_cast<double>(sorted.size());
  const double place = std::clamp(percent * (count + 1) / 100 - 1, 0.0, count - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

}  // namespace

void MemberResult::pack(Parcel& parcel) const {
  parcel.failure = failure;
  parcel.numbers = {{first_mismatch, mismatch, 1.0 * evaluations}, values};
  parcel.texts.clear();
  for (const Forecast::Run& run : runs) {
    parcel.numbers.front().push_back(static_cast<double>(run.time_steps));
    parcel.numbers.push_back(run.rows);
    parcel.texts.push_back(run.failure);
  }
}

MemberResult MemberResult::unpack(const Parcel& parcel) {
  if (!parcel.failure.empty()) return {.failure = parcel.failure};
  const std::vector<double>& figures = parcel.numbers.at(0);
  MemberResult result{.values = parcel.numbers.at(1),
                      .first_mismatch = figures.at(0),
                      .mismatch = figures.at(1),
                      .evaluations = static_cast<int>(figures.at(2))};
  for (std::size_t k = 0; k < parcel.texts.size(); ++k)
    result.runs.push_back({.rows = parcel.numbers.at(2 + k),
                           .failure = parcel.texts[k],
                           .time_steps = std::llround(figures.at(3 + k))});
  return result;
}

void EnsembleTables::write_rows(run::Folder& folder) const {
  std::vector<std::string> header{"member", "branch"};
  for (const SummaryVector& column : columns) header.push_back(column.label);
  formats::CsvWriter table(folder.file(names[0]), header);
  for (const auto& [member, result] : members) {
    for (std::size_t branch = 0; branch < result.runs.size(); ++branch) {
      const std::vector<double>& rows = result.runs[branch].rows;
      for (std::size_t first = 0; first < rows.size(); first += columns.size()) {
        table.integer(member + 1).text(plan.branches[branch].name);
        for (std::size_t k = 0; k < columns.size(); ++k) number_or_gap(table, rows[first + k]);
        table.end_row();
      }
    }
  }
  table.flush();
}

bool EnsembleTables::write_percentiles(run::Folder& folder) const {
  std::vector<std::string> header{"TIME", "branch", "members"};
  for (std::size_t k = 1; k < columns.size(); ++k) {
    for (const int percent : percents) header.push_back(columns[k].label + ":P" + std::to_string(percent));
  }
  formats::CsvWriter table(folder.file(names[1]), header);
  bool is_uneven = false;
  for (std::size_t branch = 0; branch < plan.branches.size(); ++branch) {
    std::map<double, std::vector<const double*>> rows_by_time;
    for (const auto& entry : members) {
      if (entry.second.runs.empty()) continue;
      const std::vector<double>& rows = entry.second.runs[branch].rows;
      for (std::size_t first = 0; first < rows.size(); first += columns.size())
        rows_by_time[rows[first]].push_back(&rows[first]);
    }
    for (const auto& [time, rows] : rows_by_time) {
      is_uneven |= rows.size() != rows_by_time.begin()->second.size();
      table.number(time).text(plan.branches[branch].name).integer(std::ssize(rows));
      for (std::size_t k = 1; k < columns.size(); ++k) {
        std::vector<double> values;
        for (const double* row : rows) {
          if (!std::isnan(row[k])) values.push_back(row[k]);
        }
        std::ranges::sort(values);
        for (const int percent : percents) number_or_gap(table, percentile(values, percent));
      }
      table.end_row();
    }
  }
  table.flush();
  return is_uneven;
}

void EnsembleTables::write_members(run::Folder& folder) const {
  std::vector<std::string> header{"member", "file", "failure", "first_mismatch", "mismatch", "evaluations"};
  header.insert(header.end(), labels.begin(), labels.end());
  formats::CsvWriter table(folder.file(names[2]), header);
  for (const auto& [member, result] : members) {
    std::string failure = result.failure;
    for (std::size_t branch = 0; branch < result.runs.size() && failure.empty(); ++branch) {
      if (!result.runs[branch].failure.empty())
        failure = "branch " + plan.branches[branch].name + ": " + result.runs[branch].failure;
    }
    table.integer(member + 1)
        .text(plan.realisations.empty() ? "" : plan.realisations[member].string())
        .text(failure);
    number_or_gap(table, result.first_mismatch);
    number_or_gap(table, result.mismatch);
    table.integer(result.evaluations);
    for (std::size_t k = 0; k < labels.size(); ++k)
      number_or_gap(table, k < result.values.size() ? result.values[k] : NAN);
    table.end_row();
  }
  table.flush();
}

}  // namespace fluvia::reservoir
