#include "formats/deck/writer.hpp"

#include <fmt/core.h>
#include <cmath>

#include "base/text.hpp"

namespace fluvia::deck {

namespace {

std::string record_text(const Record& record) {
  std::string text;
  for (int item = 1; item <= record.size(); ++item) {
    text += !record.has(item)                 ? " 1*"
            : parse_number(record.text(item)) ? " " + record.text(item)
                                              : " '" + record.text(item) + "'";
  }
  return text + " /\n";
}

std::string numbers_text(const Numbers& numbers) {
  constexpr int per_line = 4;  // Other programs read 132 columns.
  const std::vector<double> values = numbers.expand();
  std::string text;
  for (std::size_t at = 0, written = 0; at < values.size();) {
    const double value = values[at];
    std::size_t count = 0;
    for (; at < values.size() && (values[at] == value || (std::isnan(value) && std::isnan(values[at]))); ++at)
      ++count;
    text += std::isnan(value) ? fmt::format(" {}*", count)
            : count > 1       ? fmt::format(" {}*{}", count, value)
                              : fmt::format(" {}", value);
    if (++written % per_line == 0) text += '\n';
  }
  return text + " /\n";
}

}  // namespace

std::string keyword_text(const Keyword& keyword, Shape shape) {
  if (shape == Shape::opaque)
    return fmt::format("-- {} is left out: Fluvia does not read it.\n\n", keyword.name);
  std::string text = keyword.name + "\n";
  for (const Record& record : keyword.records) {
    if (shape == Shape::line) {
      text += record.text(1) + "\n";
    } else if (shape == Shape::formulas) {
      text += " " + record.text(1) + " /\n";
    } else {
      text += record_text(record);
    }
  }
  for (const Numbers& numbers : keyword.tables) text += numbers_text(numbers);
  return text + (shape == Shape::list || shape == Shape::formulas ? "/\n\n" : "\n");
}

}  // namespace fluvia::deck
