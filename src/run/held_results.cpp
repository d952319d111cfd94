#include <algorithm>
#include <cmath>

#include "formats/csv_writer.hpp"
#include "run/folder.hpp"
#include "run/report/report.hpp"
#include "run/result_source.hpp"

namespace fluvia::run {
namespace {

void write_cell(formats::CsvWriter& file, const DataColumn& column, std::size_t row) {
  constexpr double largest_count = 1e15;
  if (!column.texts.empty()) {
    file.text(column.texts[row]);
  } else if (const double value = column.numbers[row]; std::isnan(value)) {
    file.text("");
  } else if (value == std::round(value) && std::abs(value) < largest_count) {
    file.integer(std::llround(value));
  } else {
    file.number(value);
  }
}

void write_held_table(const std::filesystem::path& path, const DataTable& table) {
  std::vector<std::string> names;
  for (const DataColumn& column : table.columns) names.push_back(column.name);
  formats::CsvWriter file(path, names);
  for (std::size_t row = 0; row < table.columns.front().size(); ++row) {
    for (const DataColumn& column : table.columns) write_cell(file, column, row);
    file.end_row();
  }
  file.flush();
}

class HeldResults final : public ResultSource {
 public:
  HeldResults(Record run_record, Recording recording)
      : ResultSource(std::move(run_record)), recording_(std::move(recording)) {}

  std::string record_text() const override { return record.text(); }

  std::vector<std::string> table_files() const override {
    std::vector<std::string> files;
    for (const auto& [file, table] : recording_.tables) files.push_back(file);
    return files;
  }

  DataTable table(const std::string& file) const override { return recording_.tables.at(file); }

  std::vector<double> times() const override {
    std::vector<double> all;
    for (const Frame& frame : recording_.frames()) all.push_back(frame.time);
    return all;
  }

  std::vector<std::string> field_names(int frame) const override {
    std::vector<std::string> names;
    for (const auto* named : fields_at(frame)) names.push_back(named->first);
    return names;
  }

  NumberArray field(const std::string& name, int frame) const override {
    const auto fields = fields_at(frame);
    return (*std::ranges::find(fields, name, &Fields::value_type::first))->second;
  }

  void save(Folder& folder) const override {
    for (const auto& [file, table] : recording_.tables) write_held_table(folder.file(file), table);
    if (recording_.write_fields) recording_.write_fields(recording_, folder);
    Record saved = record;
    saved.files = folder.names();
    saved.write(folder.path() / record_name);
    report::write(folder.path());
  }

 private:
  std::vector<const Fields::value_type*> fields_at(int frame) const {
    std::vector<const Fields::value_type*> fields;
    if (frame >= 0) {
      for (const auto& named : *recording_.frames()[frame].fields) fields.push_back(&named);
    }
    for (const auto& named : *recording_.timeless) fields.push_back(&named);
    return fields;
  }

  Recording recording_;
};

}  // namespace

Results held_results(Record record, Recording recording) {
  return Results(std::make_shared<const HeldResults>(std::move(record), std::move(recording)));
}

}  // namespace fluvia::run
