#include "run/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::run {
namespace {

[[noreturn]] void refuse_setting(const Settings::Known& setting, const std::string& text) {
  throw InputError(fmt::format("--set {}={}: give {}", setting.key, text, setting.values));
}

template <class T>
Settings::Known describe_range(const std::string& key, T fallback, const char* kind, T lowest, T highest) {
  // A fallback outside the range stands for no value.
  return {.key = key,
          .fallback = fallback >= lowest ? fmt::format("{}", fallback) : "",
          .values = fmt::format("{} from {} to {}", kind, lowest, highest)};
}

template <class T>
T parse(const Settings::Known& setting, const std::string& text, T lowest, T highest) {
  const std::optional<double> value = parse_number(text);
  if (!value || *value < lowest || *value > highest || static_cast<T>(*value) != *value)
    refuse_setting(setting, text);
  return static_cast<T>(*value);
}

}  // namespace

std::optional<std::string> Settings::take(const Known& setting) {
  known_.push_back(setting);
  const auto pair = values_.extract(setting.key);
  return pair ? std::optional(pair.mapped()) : std::nullopt;
}

double Settings::number(const std::string& key, double fallback, double lowest, double highest) {
  const Known setting = describe_range(key, fallback, "a number", lowest, highest);
  const auto text = take(setting);
  return text ? parse(setting, *text, lowest, highest) : fallback;
}

int Settings::integer(const std::string& key, int fallback, int lowest, int highest) {
  const Known setting = describe_range(key, fallback, "a whole number", lowest, highest);
  const auto text = take(setting);
  return text ? parse(setting, *text, lowest, highest) : fallback;
}

bool Settings::flag(const std::string& key, bool fallback) {
  return choice(key, {fallback ? "true" : "false", fallback ? "false" : "true"}) == "true";
}

std::string Settings::choice(const std::string& key, const std::vector<std::string>& choices) {
  const Known setting{.key = key, .fallback = choices.front(), .values = "one of " + join(choices, ", ")};
  std::string value = to_lower(take(setting).value_or(setting.fallback));
  if (std::ranges::count(choices, value) == 0) refuse_setting(setting, value);
  return value;
}

std::map<std::string, std::string> Settings::take_rest() { return std::exchange(values_, {}); }

void Settings::require_all_taken() const {
  if (values_.empty()) return;
  const std::string& key = values_.begin()->first;
  std::vector<std::string> keys;
  for (const Known& setting : known_) keys.push_back(setting.key);
  const std::string hint = suggestion(key, keys);
  throw InputError(fmt::format("--set: unknown setting \"{}\"{}", key,
                               hint.empty() ? "; the settings are " + join(keys, ", ") : hint));
}

}  // namespace fluvia::run
