#include "reservoir/deck/schedule/field_requests.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "reservoir/model/names.hpp"

namespace fluvia::reservoir {

void FieldRequests::read(const deck::Record& record) {
  std::string text;
  for (int item = 1; item <= record.size(); ++item) text += record.word(item, "0") + " ";
  std::ranges::replace(text, '=', ' ');
  const std::vector<std::string> tokens = words(text);
  const auto number_at = [&](std::size_t at) {
    return at < tokens.size() ? parse_number(tokens[at]) : std::nullopt;
  };
  // The old form gives numbers by position.
  const auto option = [&](const std::string& name, std::size_t position) -> std::optional<int> {
    const std::size_t at = std::ranges::find(tokens, name) - tokens.begin();
    const auto value = number_at(0)         ? number_at(position)
                       : at < tokens.size() ? number_at(at + 1).value_or(1)
                                            : std::optional<double>();
    return value ? std::optional(static_cast<int>(std::clamp(*value, 0.0, 1e9))) : std::nullopt;
  };
  if (record.keyword() == "RPTRST") {
    basic_ = option("BASIC", 0).value_or(basic_);
    frequency_ = std::max(option("FREQ", 5).value_or(frequency_), 1);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (!number_at(at) && number_at(at + 1) != 0 && tokens[at] != "BASIC" && tokens[at] != "FREQ")
        fields_.insert(tokens[at]);
    }
  } else if (basic_ <= 2) {
    basic_ = std::min(option("RESTART", 6).value_or(basic_), 2);
  }
}

bool FieldRequests::advance(const Date& date) {
  ++step_;
  const int years = date.year - last_written_.year;
  bool wanted = basic_ > 0;
  if (basic_ == 3) wanted = step_ % frequency_ == 0;
  if (basic_ == 4) wanted = years >= frequency_;
  if (basic_ == 5) wanted = 12 * years + date.month - last_written_.month >= frequency_;
  if (wanted) last_written_ = date;
  return wanted;
}

}  // namespace fluvia::reservoir
