#include "reservoir/output/summary_files.hpp"

#include <cmath>
#include <map>

#include "base/files.hpp"
#include "fluvia/error.hpp"
#include "formats/csv_reader.hpp"
#include "reservoir/output/eclipse_files.hpp"

namespace fluvia::reservoir {
namespace {

/// The size of the header and the first rows of an earlier run's table.
std::size_t bytes_of_rows(const std::filesystem::path& path, int rows) {
  const std::string text = read_file(path);
  std::size_t end = 0;
  for (int line = 0; line <= rows; ++line) {
    end = text.find('\n', end) + 1;
    if (end == 0)
      throw InputError({path.string()},
                       "rows from before the checkpoint are missing; run again with --force");
  }
  return end;
}

void write_row(formats::CsvWriter& table, const std::vector<double>& values) {
  for (const double value : values) table.number(value);
  table.end_row();
}

}  // namespace

SummaryFiles::SummaryFiles(const Case& model, const Summary& summary, run::Folder& folder, int rows)
    : model_(model), summary_(summary), folder_(folder), path_(folder.table("summary.csv")), rows_(rows) {
  std::vector<std::string> columns;
  for (const SummaryVector& vector : summary.vectors()) columns.push_back(vector.label);
  if (rows == 0) {
    table_.emplace(path_, columns);
    return;
  }
  keep_rows(columns);
  table_.emplace(path_, columns, std::filesystem::file_size(path_));
}

void SummaryFiles::keep_rows(const std::vector<std::string>& columns) {
  std::filesystem::resize_file(path_, bytes_of_rows(path_, rows_));
  has_new_columns_ = formats::CsvTable(path_).header() != columns;
  if (!has_new_columns_) return;
  const std::filesystem::path partial = path_.string() + ".partial";
  formats::CsvWriter rewritten(partial, columns);
  for_each_row([&](const std::vector<double>& values) { write_row(rewritten, values); });
  rewritten.flush();
  std::filesystem::rename(partial, path_);
}

void SummaryFiles::for_each_row(const std::function<void(std::vector<double>&)>& visit) const {
  const formats::CsvTable table(path_);
  std::map<std::string, int> by_label;
  for (int column = 0; column < std::ssize(table.header()); ++column)
    by_label[table.header()[column]] = column;
  std::vector<int> columns;
  for (const SummaryVector& vector : summary_.vectors())
    columns.push_back(by_label.contains(vector.label) ? by_label.at(vector.label) : -1);

  for (int row = 0; row < table.rows(); ++row) {
    std::vector<double> values(columns.size());
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (columns[k] >= 0) values[k] = table.is_number(row, columns[k]) ? table.number(row, columns[k]) : NAN;
    }
    visit(values);
  }
}

void SummaryFiles::write_eclipse_files(const std::string& name, bool goes_on) {
  write_summary_index(folder_.file(name + ".SMSPEC"), model_, summary_);
  vectors_.emplace(folder_.file(name + ".UNSMRY"));
  if (rows_ > 0) {
    int row = 0;
    for_each_row([&](std::vector<double>& values) {
      values.front() *= units::day / summary_.vectors().front().unit.size;
      append_summary(*vectors_, ++row, values);
    });
  }
  if (!goes_on) vectors_.reset();
}

void SummaryFiles::add_row(const Readings& readings) {
  std::vector<double> values = summary_.values(readings);
  ++rows_;
  if (vectors_) append_summary(*vectors_, rows_, values);
  values.front() = readings.time / units::day;  // Whatever the deck's unit.
  write_row(*table_, values);
  table_->flush();
}

}  // namespace fluvia::reservoir
