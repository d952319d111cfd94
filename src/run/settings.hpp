#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fluvia::run {

/// The pairs of `--set KEY=VALUE`. Each reader takes its keys; one that nobody takes is an error.
class Settings {
 public:
  /// A key that a reader has asked for, in words for the manual.
  struct Known {
    std::string key;
    std::string fallback;
    std::string values;
  };

  explicit Settings(std::map<std::string, std::string> values) : values_(std::move(values)) {}

  double number(const std::string& key, double fallback, double lowest, double highest);
  int integer(const std::string& key, int fallback, int lowest, int highest);
  std::string text(const std::string& key) { return take({.key = key}).value_or(""); }
  bool flag(const std::string& key, bool fallback);
  /// One of `choices`; the first is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& choices);

  /// Takes all that is left, for a reader that overrides keys of a case file and checks them itself.
  std::map<std::string, std::string> take_rest();

  void require_all_taken() const;
  const std::vector<Known>& known() const { return known_; }

 private:
  std::optional<std::string> take(const Known& setting);

  std::map<std::string, std::string> values_;
  std::vector<Known> known_;
};

}  // namespace fluvia::run
