#include "formats/word_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace fluvia::formats {
namespace {

bool is_space(char byte) { return static_cast<unsigned char>(byte) <= ' '; }

}  // namespace

WordReader::WordReader(const std::filesystem::path& path, std::string bytes, bool comments)
    : file_(path.string()), bytes_(std::move(bytes)), comments_(comments) {}

bool WordReader::at_end() {
  while (at_ < bytes_.size()) {
    if (comments_ && bytes_[at_] == '#') {
      rest_of_line();
    } else if (is_space(bytes_[at_])) {
      ++at_;
    } else {
      return false;
    }
  }
  return true;
}

std::string_view WordReader::word() {
  if (at_end()) fail_at_end();
  const std::size_t first = at_;
  while (at_ < bytes_.size() && !is_space(bytes_[at_]) && !(comments_ && bytes_[at_] == '#')) ++at_;
  return std::string_view(bytes_).substr(first, at_ - first);
}

std::string_view WordReader::rest_of_line() {
  const std::size_t first = at_;
  const std::size_t end = std::min(bytes_.find('\n', at_), bytes_.size());
  at_ = std::min(end + 1, bytes_.size());
  return trim(std::string_view(bytes_).substr(first, end - first));
}

long long WordReader::integer() {
  const std::string_view text = word();
  const auto value = parse_integer(text);
  if (!value) fail(fmt::format("\"{}\" stands where a whole number belongs", text.substr(0, 40)));
  return *value;
}

double WordReader::real() {
  const std::string_view text = word();
  const auto value = parse_number(text);
  if (!value) fail(fmt::format("\"{}\" stands where a number belongs", text.substr(0, 40)));
  return *value;
}

void WordReader::skip_past(std::string_view text) {
  const std::size_t found = bytes_.find(text, at_);
  if (found == std::string::npos) fail(fmt::format("{} is missing", text));
  at_ = found + text.size();
}

int WordReader::count(long long value) const {
  if (value < 0 || value > std::min<long long>(bytes_.size() - at_, 0x7fffffff)) {
    fail(fmt::format("a count of {} does not fit this file; it may have been cut short", value));
  }
  return static_cast<int>(value);
}

Location WordReader::location() const {
  return {file_, 1 + static_cast<int>(std::count(bytes_.data(), bytes_.data() + at_, '\n'))};
}

}  // namespace fluvia::formats
