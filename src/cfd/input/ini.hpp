#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fluvia/error.hpp"
#include "fluvia/keys.hpp"

namespace fluvia::cfd {

/// A section of a configuration file. It remembers which keys were asked for.
class Section {
 public:
  Section(std::string name, Location where) : name_(std::move(name)), where_(std::move(where)) {}

  const std::string& name() const { return name_; }
  /// The place of a key's value, or of the section if it lacks the key.
  Location where(const std::string& key = "") const;
  [[noreturn]] void fail(const std::string& key, const std::string& what) const;

  bool has(const std::string& key);
  std::vector<std::string> keys(const std::string& prefix = "") const;
  /// The value, with each `%(name)s` replaced. Without a fallback the key must be there.
  std::string text(const std::string& key, const std::optional<std::string>& fallback = {});
  double number(const std::string& key, std::optional<double> fallback = {});
  double positive(const std::string& key, std::optional<double> fallback = {});
  int integer(const std::string& key, int lowest, int highest, std::optional<int> fallback = {});
  bool flag(const std::string& key, bool fallback);
  /// A file's name, which counts from the folder of the file that gives it.
  std::filesystem::path path(const std::string& key);
  /// The index of the value among `choices`.
  int choice(const std::string& key, const std::vector<std::string>& choices,
             std::optional<int> fallback = {});
  /// Reads `(1, 2)` or `[(1, 2), (3, 4)]`, each tuple of `size` numbers.
  std::vector<std::vector<double>> tuples(const std::string& key, int size);
  /// Refuses a key of PyFR's that is not implemented, unless it has the value that changes nothing.
  void refuse(const std::string& key, const std::string& harmless = "");
  /// Has the whole section listed as one without effect.
  void skip() { used_ = false; }

 private:
  friend class Ini;

  struct Entry {
    std::string key;
    std::string value;
    Location where;
    bool used = false;
  };

  const Entry* find(const std::string& key) const;
  std::string expand(const std::string& key, int depth);

  std::string name_;
  Location where_;
  std::vector<Entry> entries_;
  std::vector<std::string> asked_;
  bool used_ = false;
};

/// A configuration file in PyFR's dialect, which is that of Python's configparser.
class Ini {
 public:
  /// `overrides` maps `section.key` to a value.
  Ini(const CaseKeys& keys, const std::map<std::string, std::string>& overrides);

  /// An empty section if the file has none of that name.
  Section& operator[](const std::string& name);
  std::vector<std::string> names(const std::string& prefix) const;
  /// The values of the sections in use, by `section.key`. A plugin is one value, `[section]`, but for how
  /// often it acts.
  std::map<std::string, std::string> flattened() const;
  /// A remark on each section and key that nothing has asked for.
  std::vector<std::string> unused() const;

 private:
  Section& find_or_add(const std::string& name);
  void set(const std::string& name, const std::string& value, const Location& where);
  void parse(std::string_view text);
  void add_line(std::string_view line, const Location& where);

  std::string file_;
  std::deque<Section> sections_;
};

}  // namespace fluvia::cfd
