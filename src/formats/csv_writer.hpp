#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fluvia::formats {

/// Writes a CSV file with one header row and numbers that read back exactly.
class CsvWriter {
 public:
  /// Without `columns` there is no header. With `resume_bytes`, an earlier result of `flush`, the file is cut
  /// to that size and continued.
  CsvWriter(std::filesystem::path path, const std::vector<std::string>& columns,
            std::optional<long long> resume_bytes = std::nullopt);
  CsvWriter(CsvWriter&&) = default;
  CsvWriter& operator=(CsvWriter&&) = default;
  /// Cannot report a failure: call `flush` first.
  ~CsvWriter();

  CsvWriter& number(double value);
  CsvWriter& integer(long long value);
  CsvWriter& text(std::string_view value);
  void end_row();

  /// Hands the finished rows to the system and returns the size of the file. Throws if the disk is full.
  long long flush();

 private:
  /// Whether one of our own line ends comes right before that place in a file.
  static bool ends_a_row(const std::filesystem::path& path, long long bytes);
  void start_field();

  std::filesystem::path path_;
  std::ofstream stream_;
  std::string pending_;
  long long bytes_ = 0;
  bool in_row_ = false;
};

}  // namespace fluvia::formats
