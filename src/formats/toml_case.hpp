#pragma once

#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fluvia/error.hpp"
#include "fluvia/keys.hpp"
#include "formats/table_source.hpp"

namespace fluvia::formats {

/// A value of a case, or the absence of one. Every fault is an InputError with file and line, or with the key
/// that a program has set.
///
///     const TomlValue root = read_toml_case(keys, overrides);
///     root.allow_only({"terrain", "time"});
///     const TomlValue time = root["time"].allow_only({"end", "cfl"});
///     const double end = time["end"].positive();      // required
///     const double cfl = time["cfl"].positive(0.9);   // with a default
class TomlValue {
 public:
  /// The file's own plain data.
  struct Node;

  bool exists() const;
  explicit operator bool() const { return exists(); }
  bool is_number() const;
  bool is_text() const;
  bool is_list() const;
  bool is_table() const;
  /// What a program has given in place of a file; else null. An array of one axis is a list too.
  const NumberArray* array() const;
  const MeshArrays* mesh() const;
  /// Whether `rows` may be called.
  bool has_rows() const;

  /// The last part of the name, and the whole of it, such as "time.end".
  const std::string& key() const { return key_; }
  const std::string& name() const { return name_; }
  /// The value's line or, if it is absent, that of the table which lacks it.
  Location location() const;
  /// The line and column of a text's first character, for a formula.
  Location text_location() const;
  /// Throws `file:line: name what`.
  [[noreturn]] void fail(const std::string& what) const;

  /// A table's entry. An absent table has only absent entries.
  TomlValue operator[](const std::string& key) const;
  /// Refuses every other key of this table, naming the nearest known one.
  TomlValue allow_only(const std::vector<std::string>& keys) const;
  /// A table's entries in the order of the file; none if it is absent.
  std::vector<TomlValue> entries() const;
  /// A list's items; none if it is absent. Any other value counts as a list of one.
  std::vector<TomlValue> items() const;

  /// All the values under this one, as text, by their dotted names. The name of a file becomes "a file".
  std::map<std::string, std::string> flattened() const;

  /// Numbers are finite.
  double number() const;
  double positive() const;
  double non_negative() const;
  /// `1e6` counts as a whole number.
  long long integer(long long lowest, long long highest = std::numeric_limits<int>::max()) const;
  bool boolean() const;
  std::string text() const;
  /// One of `choices`, in any letter case, as `choices` spells it.
  std::string choice(const std::vector<std::string>& choices) const;
  /// A file that exists, named relative to the case file.
  std::filesystem::path path() const;
  /// Such a file, or a program's table.
  TableSource rows() const;
  /// A date and time, in quotes or not, as seconds from 1970.
  double time_stamp() const;
  /// A text as it is, or a number as text that reads back exactly.
  std::string formula() const;
  std::vector<double> numbers() const;

  double number(double fallback) const { return exists() ? number() : fallback; }
  double positive(double fallback) const { return exists() ? positive() : fallback; }
  double non_negative(double fallback) const { return exists() ? non_negative() : fallback; }
  long long integer(long long lowest, long long highest, long long fallback) const {
    return exists() ? integer(lowest, highest) : fallback;
  }
  bool boolean(bool fallback) const { return exists() ? boolean() : fallback; }
  std::string text(const std::string& fallback) const { return exists() ? text() : fallback; }
  std::string choice(const std::vector<std::string>& choices, const std::string& fallback) const {
    return exists() ? choice(choices) : fallback;
  }

 private:
  friend TomlValue read_toml_case(const CaseKeys&, const std::map<std::string, std::string>&);
  friend TomlValue toml_overrides(const std::map<std::string, std::string>&, const KeyValue::Section&);

  static TomlValue changed(Node root, const KeyValue::Section& changes,
                           const std::map<std::string, std::string>& overrides);
  TomlValue child(const Node* node, const std::string& key, const std::string& name) const;
  void require(bool holds, const std::string& kind) const;

  std::shared_ptr<const Node> root_;
  std::shared_ptr<const Node> list_;  ///< Holds the node, if that was made from an array.
  const Node* node_ = nullptr;
  Location location_;
  std::string key_;
  std::string name_;
};

/// Reads a case, or the file at a path. `overrides` are those of `--set`: a dotted key, and a TOML value or
/// bare text.
TomlValue read_toml_case(const CaseKeys& keys, const std::map<std::string, std::string>& overrides = {});

/// The overrides alone, after a program's `changes`, for a case that comes in another program's format.
TomlValue toml_overrides(const std::map<std::string, std::string>& overrides,
                         const KeyValue::Section& changes = {});

}  // namespace fluvia::formats
