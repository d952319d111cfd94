#include "run/report/table.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "base/text.hpp"

namespace fluvia::run::report {
namespace {

void split(const std::string& line, std::vector<std::string>& cells) {
  cells.assign(1, {});
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') {
      quoted = !quoted;
      if (quoted && at > 0 && line[at - 1] == '"') cells.back() += '"';
    } else if (line[at] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[at];
    }
  }
}

double to_number(const std::string& text) { return parse_number(text).value_or(NAN); }

class Reader {
 public:
  explicit Reader(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
    if (!next()) return;
    size_ = static_cast<long long>(std::filesystem::file_size(file));
    split(line_, table.names);
    table.columns.resize(table.names.size());
    if (std::isnan(to_number(table.names[0]))) return;
    for (std::size_t k = 0; k < table.names.size(); ++k) table.names[k] = "column " + std::to_string(k + 1);
    stream_.seekg(0);
  }

  long long size() const { return size_; }
  long long position() { return stream_.tellg(); }
  long long line_size() const { return std::ssize(line_) + 1; }
  std::string first_cell() const { return line_.substr(0, line_.find(',')); }

  /// A last line without its end is still being written.
  bool next() { return std::getline(stream_, line_) && !stream_.eof(); }

  /// Goes past the line that holds this byte, unless that is behind. False at the end.
  bool skip_to(long long offset) {
    if (offset <= position()) return stream_.good();
    stream_.seekg(offset);
    return next();
  }

  void keep() {
    split(line_, cells_);
    if (cells_.size() != table.names.size()) return;
    for (std::size_t k = 0; k < cells_.size(); ++k) table.columns[k].push_back(to_number(cells_[k]));
    table.keys.push_back(cells_.size() > 1 ? cells_[1] : "");
  }

  Table table;

 private:
  std::ifstream stream_;
  long long size_ = 0;
  std::string line_;
  std::vector<std::string> cells_;
};

}  // namespace

int Table::find(const std::string& name) const {
  const auto at = std::ranges::find(names, name);
  return at == names.end() ? -1 : static_cast<int>(at - names.begin());
}

Table sample_table(const std::filesystem::path& file, long long bytes) {
  Reader reader(file);
  const double stride = static_cast<double>(reader.size()) / static_cast<double>(bytes);
  for (double offset = 0; reader.next();) {
    reader.keep();
    offset += stride * static_cast<double>(reader.line_size());
    if (stride > 1 && !reader.skip_to(std::llround(offset))) break;
  }
  return std::move(reader.table);
}

Table sample_runs(const std::filesystem::path& file, int runs) {
  Reader reader(file);
  bool has_line = reader.next();
  for (int k = 1; k <= runs && has_line; ++k) {
    const std::string run = reader.first_cell();
    for (; has_line && reader.first_cell() == run; has_line = reader.next()) reader.keep();
    const long long target = reader.size() * k / runs;
    if (!has_line || target <= reader.position()) continue;
    // A jump lands inside a run, so the next whole one is taken.
    has_line = reader.skip_to(target) && reader.next();
    const std::string landed = reader.first_cell();
    while (has_line && reader.first_cell() == landed) has_line = reader.next();
  }
  return std::move(reader.table);
}

}  // namespace fluvia::run::report
