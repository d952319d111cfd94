#include "formats/csv_writer.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::formats {

bool CsvWriter::ends_a_row(const std::filesystem::path& path, long long bytes) {
  std::ifstream stream(path, std::ios::binary);
  stream.seekg(bytes - 2);
  return stream.get() != '\r' && stream.get() == '\n';
}

CsvWriter::CsvWriter(std::filesystem::path path, const std::vector<std::string>& columns,
                     std::optional<long long> resume_bytes)
    : path_(std::move(path)), bytes_(resume_bytes.value_or(0)) {
  if (bytes_ > 0) {
    if (!std::filesystem::exists(path_) || std::filesystem::file_size(path_) < bytes_) {
      throw InputError({path_.string()},
                       "rows from before the checkpoint are missing; run again with --force");
    }
    if (!ends_a_row(path_, bytes_))
      throw InputError(
          {path_.string()},
          "the rows have changed since the checkpoint; restore the file, or run again with --force");
    std::filesystem::resize_file(path_, bytes_);
    stream_.open(path_, std::ios::binary | std::ios::app);
    return;
  }
  stream_.open(path_, std::ios::binary);
  for (const std::string& column : columns) text(column);
  if (!columns.empty()) end_row();
  flush();
}

CsvWriter::~CsvWriter() { stream_ << pending_; }

void CsvWriter::start_field() {
  if (in_row_) pending_ += ',';
  in_row_ = true;
}

CsvWriter& CsvWriter::number(double value) {
  start_field();
  std::array<char, 32> digits{};
  pending_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  return *this;
}

CsvWriter& CsvWriter::integer(long long value) { return text(std::to_string(value)); }

CsvWriter& CsvWriter::text(std::string_view value) {
  start_field();
  const bool quoted = value.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (quoted) pending_ += '"';
  // A spreadsheet would run such a name as a formula.
  if (value.find_first_of("=+-@\t\r") == 0 && !parse_number(value)) pending_ += '\'';
  for (const char letter : value) pending_.append(letter == '"' ? 2 : 1, letter);
  if (quoted) pending_ += '"';
  return *this;
}

void CsvWriter::end_row() {
  pending_ += '\n';
  in_row_ = false;
  if (pending_.size() > (1 << 16)) flush();
}

long long CsvWriter::flush() {
  if (!(stream_ << pending_ << std::flush)) {
    throw Error(
        fmt::format("{}: cannot write {} bytes: {}", path_.string(), pending_.size(), std::strerror(errno)));
  }
  bytes_ += std::ssize(pending_);
  pending_.clear();
  return bytes_;
}

}  // namespace fluvia::formats
