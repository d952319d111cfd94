#include "run/destination.hpp"

#include <cmath>

namespace fluvia::run {

TableWriter& TableWriter::number(double value) {
  if (file_) {
    file_->number(value);
  } else {
    held_->columns.at(column_++).numbers.push_back(value);
  }
  return *this;
}

TableWriter& TableWriter::integer(long long value) {
  if (!file_) return number(static_cast<double>(value));
  file_->integer(value);
  return *this;
}

TableWriter& TableWriter::text(std::string_view value) {
  if (file_) {
    file_->text(value);
    return *this;
  }
  DataColumn& column = held_->columns.at(column_);
  if (column.texts.empty() && (value.empty() || !column.numbers.empty())) return number(NAN);
  column.texts.emplace_back(value);
  ++column_;
  return *this;
}

void TableWriter::end_row() {
  if (file_) file_->end_row();
  column_ = 0;
}

long long TableWriter::flush() {
  return file_ ? file_->flush() : 1 + static_cast<long long>(held_->columns.front().size());
}

TableWriter Destination::growing_table(const std::string& name, const std::vector<std::string>& columns,
                                       long long mark, bool with_header) {
  if (folder == nullptr)
    return mark > 0 ? TableWriter(recording.tables.at(name)) : whole_table(name, columns);
  return TableWriter(
      formats::CsvWriter(folder->table(name), with_header ? columns : std::vector<std::string>(), mark));
}

TableWriter Destination::whole_table(const std::string& name, const std::vector<std::string>& columns) {
  if (folder != nullptr) return TableWriter(formats::CsvWriter(folder->file(name), columns));
  DataTable& table = recording.tables[name] = {};
  for (const std::string& column : columns) table.columns.push_back({.name = column});
  return TableWriter(table);
}

}  // namespace fluvia::run
