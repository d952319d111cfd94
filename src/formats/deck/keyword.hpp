#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fluvia/error.hpp"

/// ECLIPSE-format decks, as plain data: nothing here knows what a keyword means.
namespace fluvia::deck {

enum class Section { none, runspec, grid, edit, props, regions, solution, summary, schedule };

std::string_view section_name(Section section);
std::optional<Section> section_named(std::string_view name);

/// The items up to a slash. They count from 1, as in the format's manuals. An accessor without a fallback
/// throws if the item is defaulted. A record remembers which items were read, so that none goes unnoticed.
class Record {
 public:
  Record(std::string keyword, Location where, std::vector<std::optional<std::string>> items);

  const std::string& keyword() const { return keyword_; }
  const Location& where() const { return where_; }
  bool empty() const;
  int size() const { return static_cast<int>(items_.size()); }
  bool has(int item) const { return item <= size() && items_[item - 1].has_value(); }
  bool was_read(int item) const { return read_[item - 1]; }

  /// Each item that has a value, with its position. They do not count as read.
  std::string given_items() const;

  /// As typed, without quotes.
  const std::string& text(int item) const;
  /// In upper case.
  std::string word(int item) const;
  std::string word(int item, std::string_view fallback) const;
  double number(int item) const;
  double number(int item, double fallback) const { return has(item) ? number(item) : fallback; }
  int integer(int item) const;
  int integer(int item, int fallback) const { return has(item) ? integer(item) : fallback; }
  bool yes(int item, bool fallback) const;
  /// The position in `words` of an item that must be one of them, or an unambiguous start of one.
  /// An empty word only holds a position.
  int choice(int item, const std::vector<std::string>& words, std::optional<int> fallback = {}) const;

  /// Counts an item as read only if it has a value that the reader's behaviour agrees with.
  void accept(int item, const std::vector<std::string>& words) const;
  void accept(int item, double value) const;
  /// Counts items that cannot change the answer as read.
  void ignore(std::initializer_list<int> items) const;
  /// Counts an item as not read, because its value asks for something that the reader lacks.
  void refuse(int item) const { read_[item - 1] = false; }

  /// Throws an InputError that names the keyword and the record's place.
  [[noreturn]] void fail(const std::string& what) const;

 private:
  std::string keyword_;
  Location where_;
  std::vector<std::optional<std::string>> items_;
  mutable std::vector<bool> read_;
};

/// The numbers up to a slash. Repeats stay folded, so that a count can be checked before it costs memory.
class Numbers {
 public:
  explicit Numbers(Location where) : where_(std::move(where)) {}

  const Location& where() const { return where_; }
  std::int64_t size() const { return static_cast<std::int64_t>(values_.size()) + folded_; }
  bool empty() const { return values_.empty(); }

  /// All the values, with NaN for each default.
  std::vector<double> expand() const;

  /// The values and the repeats as they are held, for a checksum.
  std::array<std::span<const std::byte>, 2> bytes() const {
    return {std::as_bytes(std::span(values_)), std::as_bytes(std::span(repeats_))};
  }

  void append(double value) { values_.push_back(value); }
  void append(double value, std::int64_t count);

 private:
  struct Repeat {
    std::size_t index;
    std::int64_t count;
  };

  Location where_;
  std::vector<double> values_;
  std::vector<Repeat> repeats_;
  std::int64_t folded_ = 0;
};

struct Keyword {
  std::string name;
  Location where;
  Section section = Section::none;
  std::vector<Record> records;
  std::vector<Numbers> tables;

  const Record& record() const { return records.front(); }

  /// Throws an InputError that starts with the keyword's place and name.
  [[noreturn]] void fail(const std::string& what) const;
};

}  // namespace fluvia::deck
