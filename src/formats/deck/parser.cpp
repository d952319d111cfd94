#include "formats/deck/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <limits>
#include <sstream>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "formats/deck/scanner.hpp"

namespace fluvia::deck {
namespace {

using Kind = Scanner::Kind;

bool is_letter(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; }
bool is_alphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

/// `3*0.5` is three times "0.5", and `3*` or `*` stands for defaults, with an empty value.
struct Repeated {
  std::int64_t count;
  std::string_view value;
};

/// A number, or a repeat such as `3*` or `3*0.5`.
bool is_numeric(std::string_view word) {
  const std::size_t star = word.find_first_not_of("0123456789");
  return parse_number(word) || (star != std::string_view::npos && star > 0 && word[star] == '*');
}

/// The words of a line, up to its first slash.
std::vector<std::string> words_before_slash(std::string_view line) {
  std::string text(line.substr(0, line.find('/')));
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Whether the text after a keyword on its line reads as the start of its data, and not as a remark.
bool reads_as_data(std::string_view line, Shape shape) {
  const std::vector<std::string> words = words_before_slash(line);
  const auto is_quoted = [](const std::string& word) { return word.front() == '\'' || word.front() == '"'; };
  if (words.empty() || is_quoted(words.front())) return true;
  if (is_numeric(words.front())) {
    // In "3 layers", a lone number is followed by prose. In "1 jan 2020" it is not.
    const auto is_lower = [](char letter) { return std::islower(static_cast<unsigned char>(letter)) != 0; };
    const bool has_prose = words.size() > 1 && is_letter(words[1].front()) &&
                           !month_number(to_upper(words[1])) && std::ranges::any_of(words[1], is_lower);
    return !has_prose || !parse_number(words.front()) || line.ends_with('/');
  }
  if (shape == Shape::tables || shape == Shape::rows)
    return line.ends_with('/') && std::ranges::any_of(words, is_numeric);
  if (shape == Shape::file && line.ends_with('/')) return true;
  // A slash within a word, as in "m3/day", ends no record.
  const std::size_t slash = line.find('/');
  const bool ends_record =
      slash != std::string_view::npos &&
      (slash + 1 == line.size() || !is_alphanumeric(line[slash + 1]) || !is_alphanumeric(line[slash - 1]));
  return ends_record || std::ranges::any_of(words, is_quoted);
}

class Parser {
 public:
  Parser(Scanner scanner, Section section, const Grammar& grammar)
      : scanner_(std::move(scanner)), grammar_(grammar), section_(section) {}

  Deck parse() {
    Deck deck{.name = scanner_.where().file};
    while (find_keyword()) {
      keyword_ = {.where = scanner_.where()};
      keyword_.name = to_upper(scanner_.take_bare());
      if (keyword_.name == "END") break;
      if (keyword_.name == "PATHS") {
        read_data(Shape::list);
        for (const Record& alias : keyword_.records) scanner_.define_alias(alias.text(1), alias.text(2));
        continue;
      }
      if (const std::optional<Section> section = section_named(keyword_.name)) {
        section_ = *section;
        scanner_.skip_line();
      } else {
        read_data(grammar_(keyword_.name, section_).shape);
      }
      keyword_.section = section_;
      deck.keywords.push_back(std::move(keyword_));
      previous_ = deck.keywords.back().name;
    }
    deck.files = scanner_.files();
    deck.notes = std::move(notes_);
    return deck;
  }

 private:
  /// Passes over stray slashes and ruled lines.
  bool find_keyword() {
    for (Kind kind = scanner_.peek(); kind != Kind::end; kind = scanner_.peek()) {
      if (at_word()) return true;
      const std::string_view line = scanner_.rest_of_line();
      if (kind != Kind::slash && std::ranges::any_of(line, is_alphanumeric)) {
        throw InputError(
            scanner_.where(),
            fmt::format("expected a keyword{}, but found \"{}\"; a comment starts with --",
                        previous_.empty() ? "" : " after the data of " + previous_, line.substr(0, 40)));
      }
      scanner_.skip_line();
    }
    return false;
  }

  bool at_word() { return scanner_.peek() == Kind::bare && is_letter(scanner_.bare().front()); }

  bool is_keyword(std::string_view token) const {
    const std::string name = to_upper(token);
    return name == "END" || section_named(name) || grammar_(name, section_).known;
  }

  bool at_lone_keyword() { return at_word() && scanner_.alone_on_line() && is_keyword(scanner_.bare()); }

  /// Words after a keyword on its line are a remark, unless they look like data or like another keyword.
  void finish_keyword_line(Shape shape) {
    const std::string_view rest = scanner_.rest_of_line();
    if (rest.empty()) return;
    if (shape == Shape::flag && is_keyword(rest.substr(0, rest.find_first_of(" \t")))) {
      keyword_.fail(
          fmt::format("is followed by \"{}\" on its line; give each keyword a line of its own", rest));
    }
    if (shape == Shape::line || (shape != Shape::flag && reads_as_data(rest, shape))) return;
    if (shape != Shape::flag && !is_letter(rest.front()) && rest.front() != '(')
      notes_.push_back(fmt::format("{}: \"{}\" after {} is taken for a remark", keyword_.where.text(), rest,
                                   keyword_.name));
    scanner_.skip_line();
  }

  void read_data(Shape shape) {
    finish_keyword_line(shape);
    switch (shape) {
      case Shape::flag: break;
      case Shape::line:
        if (!scanner_.at_prose() && at_lone_keyword()) break;
        keyword_.records.push_back({keyword_.name, keyword_.where, {std::string(scanner_.take_line())}});
        break;
      case Shape::record:
      case Shape::file:
      case Shape::mnemonics: keyword_.records.push_back(read_record(shape)); break;
      case Shape::list:
        while (scanner_.peek() != Kind::slash) keyword_.records.push_back(read_record(shape));
        scanner_.skip_line();
        break;
      case Shape::rows:
        do keyword_.records.push_back(read_record(shape));
        while (more_data());
        break;
      case Shape::headed: keyword_.records.push_back(read_record(shape)); [[fallthrough]];
      case Shape::tables:
        do keyword_.tables.push_back(read_numbers());
        while (more_data());
        break;
      case Shape::formulas:
        while (scanner_.peek() != Kind::slash) keyword_.records.push_back(read_formula());
        scanner_.skip_line();
        break;
      case Shape::opaque: skip_unknown_data(); break;
    }
  }

  /// Between records any lone word is a keyword, so that one unknown keyword cannot hide the next.
  void skip_unknown_data() {
    for (bool in_record = false; scanner_.peek() != Kind::end && !at_lone_keyword(); scanner_.skip_line()) {
      if (!in_record && at_word() && (scanner_.alone_on_line() || section_named(scanner_.bare()))) return;
      in_record = scanner_.rest_of_line().find('/') == std::string_view::npos;
    }
  }

  /// Only what starts like a number goes on with the data. A keyword behind a stray sign would be lost in it.
  bool more_data() {
    const Kind kind = scanner_.peek();
    if (kind != Kind::bare) return kind == Kind::slash;
    return scanner_.bare().find_first_of("0123456789+-.*") == 0 || parse_number(scanner_.bare());
  }

  [[noreturn]] void lacks_slash(const Location& start, bool is_empty) {
    const std::string next = scanner_.peek() == Kind::end
                                 ? "the end of the deck"
                                 : fmt::format("{} at {}", scanner_.bare(), scanner_.where().text());
    throw InputError(is_empty ? keyword_.where : start,
                     fmt::format("{}: a slash is missing, so {} runs into {}", keyword_.name,
                                 is_empty ? "its data" : "this record", next));
  }

  std::optional<Repeated> split_repeat(std::string_view token) const {
    const std::size_t star = token.find_first_not_of("0123456789");
    if (star == std::string_view::npos || token[star] != '*') return std::nullopt;
    if (star == 0) return token.size() == 1 ? std::optional(Repeated{1, {}}) : std::nullopt;
    const std::int64_t count = parse_integer(token.substr(0, star)).value_or(0);
    if (count < 1 || count > max_repeat_count) {
      throw InputError(scanner_.where(), fmt::format("{}: the repeat count in {} must be from 1 to {}",
                                                     keyword_.name, token, max_repeat_count));
    }
    return Repeated{count, token.substr(star + 1)};
  }

  Record read_record(Shape shape) {
    scanner_.peek();
    Location start = scanner_.where();
    std::vector<std::optional<std::string>> items;
    for (Kind kind = scanner_.peek(); kind != Kind::slash; kind = scanner_.peek()) {
      if (kind == Kind::end) lacks_slash(start, items.empty());
      if (shape == Shape::mnemonics && at_keyword_with_data()) lacks_slash(start, items.empty());
      if (at_lone_keyword() && !(shape == Shape::mnemonics && may_be_mnemonic()))
        lacks_slash(start, items.empty());
      Repeated item{1, kind == Kind::quoted ? scanner_.take_quoted() : scanner_.take_bare()};
      if (kind == Kind::bare || item.value == "1*") item = split_repeat(item.value).value_or(item);
      if (kind == Kind::bare && item.value.empty() && scanner_.at_quote())
        item.value = scanner_.take_quoted();
      if (std::ssize(items) + item.count > max_record_items) {
        throw InputError(start,
                         fmt::format("{}: a record holds at most {} items", keyword_.name, max_record_items));
      }
      items.insert(items.end(), item.count,
                   item.value.empty() ? std::nullopt : std::optional<std::string>(item.value));
    }
    scanner_.skip_line();
    if (shape == Shape::file && !items.empty() && items[0])
      items[0] = scanner_.resolve(*items[0], start).string();
    return {keyword_.name, std::move(start), std::move(items)};
  }

  /// A slash within brackets is a division, so the formula goes on in the next line.
  Record read_formula() {
    Location start = scanner_.where();
    std::string text;
    while (true) {
      if (scanner_.peek() == Kind::end || at_lone_keyword()) lacks_slash(start, text.empty());
      const std::size_t first = text.size();
      text += scanner_.rest_of_line();
      scanner_.skip_line();
      const std::size_t slash = text.rfind('/');
      const std::string_view formula = std::string_view(text).substr(0, slash);
      const bool ends =
          slash != std::string::npos && slash >= first &&
          (slash + 1 == text.size() || std::ranges::count(formula, '(') <= std::ranges::count(formula, ')'));
      if (ends) return {keyword_.name, std::move(start), {std::string(trim(formula))}};
      if (std::ssize(text) > max_record_items) lacks_slash(start, false);
      text += ' ';
    }
  }

  /// A word that starts a line and is followed by numbers is no report option, since those take an `=`.
  bool at_keyword_with_data() {
    if (!at_word() || !scanner_.starts_line() || scanner_.bare().find('=') != std::string_view::npos)
      return false;
    if (!scanner_.alone_on_line() && !is_keyword(scanner_.bare())) return false;
    const std::string_view data = scanner_.text_after_token();
    return data.find('=') == std::string_view::npos &&
           std::ranges::any_of(words_before_slash(data), is_numeric);
  }

  /// Reports name arrays, tables and WELSPECS. Any other keyword among their options lacks its slash.
  bool may_be_mnemonic() const {
    const std::string name = to_upper(scanner_.bare());
    return name == "WELSPECS" || (name == "SUMMARY" && section_ == Section::schedule) || name == "RESTART" ||
           (name != "TSTEP" && grammar_(name, section_).shape == Shape::tables);
  }

  Numbers read_numbers() {
    scanner_.peek();
    Numbers numbers(scanner_.where());
    for (Kind kind = scanner_.peek(); kind != Kind::slash; kind = scanner_.peek()) {
      if (kind == Kind::end || at_lone_keyword()) lacks_slash(numbers.where(), numbers.empty());
      const std::string_view token = kind == Kind::quoted ? scanner_.take_quoted() : scanner_.take_bare();
      if (const std::optional<double> value = parse_number(token)) {
        numbers.append(*value);
        continue;
      }
      const std::optional<Repeated> repeated = split_repeat(token);
      const std::optional<double> value = !repeated                 ? std::nullopt
                                          : repeated->value.empty() ? std::numeric_limits<double>::quiet_NaN()
                                                                    : parse_number(repeated->value);
      if (!value) {
        throw InputError(scanner_.where(),
                         fmt::format("{}: \"{}\" is not a number", keyword_.name, token.substr(0, 40)));
      }
      numbers.append(*value, repeated->count);
    }
    scanner_.skip_line();
    return numbers;
  }

  Scanner scanner_;
  const Grammar& grammar_;
  Section section_;
  Keyword keyword_;
  std::string previous_;
  std::vector<std::string> notes_;
};

}  // namespace

Deck parse(const std::filesystem::path& path, const Grammar& grammar) {
  return Parser(Scanner(path), Section::none, grammar).parse();
}

Deck parse_text(std::string text, const Location& origin, Section section, const Grammar& grammar) {
  return Parser(Scanner(std::move(text), origin), section, grammar).parse();
}

}  // namespace fluvia::deck
