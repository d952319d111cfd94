#include "run/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::run {
namespace {

template <class T>
T parse(const std::string& key, const std::string& text, const char* kind, T lowest, T highest) {
  const std::optional<double> value = parse_number(text);
  if (!value || *value < lowest || *value > highest || static_cast<T>(*value) != *value) {
    throw InputError(fmt::format("--set {}={}: give {} from {} to {}", key, text, kind, lowest, highest));
  }
  return static_cast<T>(*value);
}

}  // namespace

std::optional<std::string> Settings::take(const std::string& key) {
  known_.push_back(key);
  const auto pair = values_.extract(key);
  return pair ? std::optional(pair.mapped()) : std::nullopt;
}

double Settings::number(const std::string& key, double fallback, double lowest, double highest) {
  const auto text = take(key);
  return text ? parse(key, *text, "a number", lowest, highest) : fallback;
}

int Settings::integer(const std::string& key, int fallback, int lowest, int highest) {
  const auto text = take(key);
  return text ? parse(key, *text, "a whole number", lowest, highest) : fallback;
}

bool Settings::flag(const std::string& key, bool fallback) {
  return choice(key, {fallback ? "true" : "false", fallback ? "false" : "true"}) == "true";
}

std::string Settings::choice(const std::string& key, const std::vector<std::string>& choices) {
  std::string value = to_lower(take(key).value_or(choices.front()));
  if (std::find(choices.begin(), choices.end(), value) == choices.end()) {
    throw InputError(fmt::format("--set {}={}: give one of {}", key, value, join(choices, ", ")));
  }
  return value;
}

std::map<std::string, std::string> Settings::take_rest() { return std::exchange(values_, {}); }

void Settings::require_all_taken() const {
  if (values_.empty()) return;
  const std::string& key = values_.begin()->first;
  const std::string hint = suggestion(key, known_);
  throw InputError(fmt::format("--set: unknown setting \"{}\"{}", key,
                               hint.empty() ? "; the settings are " + join(known_, ", ") : hint));
}

}  // namespace fluvia::run
