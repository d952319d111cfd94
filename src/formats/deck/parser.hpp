#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "formats/deck/keyword.hpp"

namespace fluvia::deck {

inline constexpr std::int64_t max_repeat_count = 10'000'000'000;
inline constexpr int max_record_items = 100'000;

/// How the data after a keyword is laid out.
enum class Shape {
  flag,       ///< No data.
  line,       ///< One line of free text.
  record,     ///< One record.
  file,       ///< One record whose first item names a file, which the parser resolves.
  mnemonics,  ///< One record of report options, which may be spelt like keywords.
  list,       ///< Records, up to an empty one.
  rows,       ///< Records that start with a number, up to the next keyword. Empty ones are kept.
  tables,     ///< Runs of numbers, each ended by a slash, up to the next keyword. Empty ones are kept.
  headed,     ///< One record, then `tables`.
  formulas,   ///< A `list` whose records end at the last slash of a line. Each has its text as one item.
  opaque,     ///< Anything up to the next keyword, dropped.
};

struct Syntax {
  Shape shape = Shape::opaque;
  /// The name is surely a keyword in this section, so that a record which runs into it lacks a slash.
  bool known = false;
};

/// The keyword table, as the parser sees it. The name is in upper case.
using Grammar = std::function<Syntax(const std::string& name, Section section)>;

struct Deck {
  std::vector<Keyword> keywords;  ///< In order, section names included.
  std::string name;               ///< For messages: the main file's.
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;  ///< For the user: text that might have been meant as data.
};

/// Reads a deck up to END. INCLUDE, PATHS, SKIP, ENDINC, ECHO and NOECHO act here and are not returned.
Deck parse(const std::filesystem::path& path, const Grammar& grammar);
/// The same for a text that stands in a section. Errors name `origin`, and a line too if that has one.
Deck parse_text(std::string text, const Location& origin, Section section, const Grammar& grammar);

}  // namespace fluvia::deck
