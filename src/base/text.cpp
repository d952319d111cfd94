#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace fluvia {
namespace {

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  constexpr std::string_view typeset_minus = "−";
  if (text.starts_with(typeset_minus))
    return parse_whole_text<Number>("-" + std::string(text.substr(typeset_minus.size())));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || !std::isfinite(value)) return {};
  const std::size_t used = end - text.data();
  if (used == text.size()) return value;
  if (text[used] != 'D' && text[used] != 'd') return {};
  return parse_whole_text<Number>(std::string(text).replace(used, 1, "e"));
}

}  // namespace

std::optional<double> parse_number(std::string_view text) { return parse_whole_text<double>(text); }

std::optional<long long> parse_integer(std::string_view text) { return parse_whole_text<long long>(text); }

std::string to_upper(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return result;
}

std::string to_lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) result.append(i > 0 ? separator : "").append(parts[i]);
  return result;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
  std::string result;
  std::size_t nearest = std::max<std::size_t>(2, name.size() / 3) + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance = edit_distance(to_lower(name), to_lower(candidate));
    if (distance >= nearest) continue;
    nearest = distance;
    result = fmt::format("; did you mean \"{}\"?", candidate);
  }
  return result;
}

std::string format_bytes(double bytes) {
  if (bytes >= 1e9) return fmt::format("{:.2f} GB", bytes / 1e9);
  if (bytes >= 1e6) return fmt::format("{:.1f} MB", bytes / 1e6);
  return fmt::format("{:.1f} kB", bytes / 1e3);
}

}  // namespace fluvia
