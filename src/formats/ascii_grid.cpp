#include "formats/ascii_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "fluvia/error.hpp"

namespace fluvia::formats {
namespace {

/// Takes the next word off a line; empty at its end. GRASS ends a key with a colon.
std::string_view take_word(std::string_view& line) {
  const auto parts = [](char letter) { return static_cast<unsigned char>(letter) <= ' ' || letter == ':'; };
  const auto* const start = std::ranges::find_if_not(line, parts);
  const auto* const end = std::find_if(start, line.end(), parts);
  line = {end, line.end()};
  return {start, end};
}

std::optional<double> grid_number(std::string_view word) {
  if (const auto value = parse_number(word)) return value;
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  return parse_number(with_point);
}

class AsciiGridReader {
 public:
  AsciiGridReader(const std::filesystem::path& path, int columns, int rows)
      : where_{path.string()}, columns_(columns), rows_(rows) {
    values_.reserve(std::size_t(columns) * rows);
  }

  void read_line(std::string_view line) {
    ++where_.line;
    const std::size_t before = values_.size();
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      if (values_.empty() && is_key(to_lower(word))) {
        read_key(to_lower(word), take_word(line));
      } else {
        values_.push_back(value_of(word));
      }
    }
    const auto count = static_cast<long long>(values_.size() - before);
    if (count == 0) return;
    ++lines_;
    if (count != columns_ && !first_odd_) first_odd_ = {where_, count};
  }

  /// A row may be wrapped over lines, so the count of a line shows only where a wrong total may stem from.
  std::vector<double> finish() {
    const bool turned =
        first_odd_ && first_odd_->second == rows_ && lines_ == columns_ && std::min(rows_, columns_) > 1;
    if (values_.size() == std::size_t(columns_) * rows_ && !turned) return std::move(values_);
    std::string what =
        fmt::format("the header promises {} columns and {} rows, but the grid has {} values on {} lines",
                    columns_, rows_, values_.size(), lines_);
    if (first_odd_) what += fmt::format(", {} of them on this one", first_odd_->second);
    throw InputError(first_odd_ ? first_odd_->first : where_, what);
  }

 private:
  static bool is_key(const std::string& word) {
    constexpr std::array keys = {"ncols",    "nrows", "xllcorner", "yllcorner",    "xllcenter", "yllcenter",
                                 "cellsize", "dx",    "dy",        "nodata_value", "north",     "south",
                                 "east",     "west",  "rows",      "cols",         "null",      "type"};
    return std::ranges::count(keys, word) > 0;
  }

  void read_key(const std::string& key, std::string_view value) {
    if (key == "north" && nodata_word_.empty()) nodata_word_ = "*";  // GRASS's default.
    if (key != "nodata_value" && key != "null") return;
    nodata_word_ = value;
    nodata_ = grid_number(value).value_or(NAN);
  }

  double value_of(std::string_view word) const {
    if (const auto value = grid_number(word)) {
      // The extremes of single precision are printed with more digits or fewer.
      const double slack = std::abs(nodata_) > 1e20 ? 1e-5 * std::abs(nodata_) : 0;
      return std::abs(*value - nodata_) <= slack ? NAN : *value;
    }
    const std::string plain = to_lower(word.substr(word.starts_with('-') ? 1 : 0));
    if (word == nodata_word_ || plain == "nan" || plain == "inf") return NAN;
    throw InputError(
        where_, fmt::format("\"{}\" is not a number; where there is no data, write the header's NODATA_value",
                            word.substr(0, 40)));
  }

  Location where_;
  int columns_;
  int rows_;
  std::string nodata_word_;
  double nodata_ = NAN;
  std::vector<double> values_;
  long long lines_ = 0;
  std::optional<std::pair<Location, long long>>
      first_odd_;  ///< The first line without a row's count of values.
};

}  // namespace

std::vector<double> read_ascii_grid_values(const std::filesystem::path& path, int columns, int rows) {
  AsciiGridReader reader(path, columns, rows);
  std::ifstream stream(path, std::ios::binary);
  for (std::string line; std::getline(stream, line);) reader.read_line(plain_spacing(line));
  return reader.finish();
}

}  // namespace fluvia::formats
