#include "formats/deck/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"

namespace fluvia::deck {
namespace {

constexpr bool is_blank(char letter) { return (letter > 0 && letter <= ' ') || letter == ','; }
constexpr bool is_quote(char letter) { return letter == '\'' || letter == '"'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_comment(const char* at) { return at[0] == '-' && at[1] == '-'; }

/// The bytes at which a bare token may stop. The text's closing zero is one of them.
constexpr std::array<bool, 256> may_stop = [] {
  std::array<bool, 256> table{};
  for (int byte = 0; byte < 128; ++byte) {
    const char letter = static_cast<char>(byte);
    table[byte] = byte == 0 || is_blank(letter) || is_quote(letter) || letter == '/' || letter == '-';
  }
  return table;
}();

}  // namespace

Scanner::Scanner(const std::filesystem::path& main_file) : folder_(main_file.parent_path()) {
  open(main_file);
}

Scanner::Scanner(std::string text, const Location& origin) : file_(std::make_unique<File>()) {
  file_->name = origin.file;
  file_->text = std::move(text);
  file_->at = file_->text.data();
  file_->has_lines = origin.line > 0;
}

void Scanner::open(const std::filesystem::path& path) {
  auto file = std::make_unique<File>();
  file->name = path.lexically_normal().string();
  file->text = read_text(path, CodePage::latin_1);
  file->identity = std::filesystem::canonical(path);
  file->at = file->text.data();
  for (const File* outer = file_.get(); outer != nullptr; outer = outer->parent.get()) {
    if (outer->identity == file->identity) {
      throw InputError(where(), fmt::format("INCLUDE goes round in a cycle: {} -> {}", chain(), file->name));
    }
  }
  file->depth = file_ ? file_->depth + 1 : 0;
  if (file->depth > max_include_depth) {
    throw InputError(where(), fmt::format("INCLUDE is nested more than {} deep", max_include_depth));
  }
  if (std::ssize(files_) > max_includes)
    throw InputError(where(), fmt::format("a deck may use INCLUDE at most {} times", max_includes));
  file->parent = std::move(file_);
  file_ = std::move(file);
  files_.push_back(path);
}

std::string Scanner::chain() const {
  std::string text = where().text();
  for (const File* outer = file_->parent.get(); outer != nullptr; outer = outer->parent.get()) {
    text = fmt::format("{}:{} -> {}", outer->name, outer->line, text);
  }
  return text;
}

void Scanner::skip_blanks() {
  const char* at = file_->at;
  for (;; ++at) {
    if (is_comment(at)) at = std::find(at, file_->end(), '\n');
    if (!is_blank(*at)) break;
    file_->line += *at == '\n';
  }
  file_->at = at;
}

Scanner::Kind Scanner::peek() {
  while (true) {
    skip_blanks();
    const char first = *file_->at;
    if (is_digit(first)) return Kind::bare;
    if (first == '/') return Kind::slash;
    if (is_quote(first)) return Kind::quoted;
    if (first == '\0') {
      if (!file_->parent) return Kind::end;
      file_ = std::move(file_->parent);
    } else if (!follow_directive()) {
      return Kind::bare;
    }
  }
}

std::string_view Scanner::bare() const {
  const char* stop = file_->at;
  while (true) {
    while (!may_stop[static_cast<unsigned char>(*stop)]) ++stop;
    if (*stop != '-' || is_comment(stop)) return {file_->at, stop};
    ++stop;
  }
}

std::string_view Scanner::take_bare() {
  const std::string_view token = bare();
  file_->at += token.size();
  if (file_->at[0] == ',' && is_digit(file_->at[1]) && is_digit(token.back()) &&
      token.find('.') == std::string_view::npos) {
    throw InputError(where(),
                     fmt::format("the comma after {} could be a decimal mark or a separator; write a "
                                 "point, or a blank after it",
                                 token));
  }
  return token;
}

std::string_view Scanner::take_quoted() {
  const char* const first = file_->at + 1;
  const char* last = first;
  while (*last != *file_->at && *last != '\n' && *last != '\0') ++last;
  if (*last != *file_->at) throw InputError(where(), "a quote is opened and not closed on this line");
  file_->at = last + 1;
  return trim({first, last});
}

bool Scanner::at_quote() const { return is_quote(*file_->at); }

bool Scanner::starts_line() const {
  const char* at = file_->at;
  const char* const first = file_->text.data();
  while (at > first && at[-1] != '\n' && is_blank(at[-1])) --at;
  return at == first || at[-1] == '\n';
}

bool Scanner::alone_on_line() const { return starts_line() && rest_of_line().size() == bare().size(); }

std::string_view Scanner::rest_of_line() const {
  const char* stop = file_->at;
  while (*stop != '\n' && *stop != '\0' && !is_comment(stop)) ++stop;
  return trim({file_->at, stop});
}

std::string_view Scanner::text_after_token() {
  const char* const at = file_->at;
  const int line = file_->line;
  file_->at += bare().size();
  skip_blanks();
  const std::string_view text = rest_of_line();
  file_->at = at;
  file_->line = line;
  return text;
}

bool Scanner::at_prose() {
  skip_blanks();
  const std::string_view line = rest_of_line();
  return line.size() > bare().size() && !(to_upper(bare()) == "INCLUDE" && line.ends_with('/'));
}

void Scanner::skip_line() { file_->at = std::find(file_->at, file_->end(), '\n'); }

std::string_view Scanner::take_line() {
  skip_blanks();
  const std::string_view line = rest_of_line();
  skip_line();
  return line;
}

bool Scanner::follow_directive() {
  const std::string_view token = bare();
  if (token.size() < 4 || token.size() > 7 || !starts_line()) return false;
  const std::string name = to_upper(token);
  // A record may start with a name such as ECHO, of a well or a fault.
  const std::string_view rest = trim(rest_of_line().substr(token.size()));
  if (name != "INCLUDE" && rest.size() > 1 && rest.ends_with('/')) return false;
  if (name == "INCLUDE") {
    file_->at += token.size();
    include();
  } else if (name == "SKIP" || name == "SKIP100") {
    skip_to_endskip();
  } else if (name == "ENDINC") {
    file_->at = file_->end();
  } else if (name == "ECHO" || name == "NOECHO" || name == "ENDSKIP" || name == "SKIP300") {
    skip_line();  // SKIP300 hides text from a compositional simulator only.
  } else {
    return false;
  }
  return true;
}

void Scanner::skip_to_endskip() {
  const Location start = where();
  do {
    skip_line();
    skip_blanks();
    if (*file_->at == '\0') throw InputError(start, "SKIP has no ENDSKIP in its file");
  } while (to_upper(bare()) != "ENDSKIP");
  skip_line();
}

void Scanner::include() {
  skip_blanks();
  const Location start = where();
  std::string name;
  if (at_quote()) {
    name = take_quoted();
  } else {
    // Without quotes a path keeps its slashes, apart from a last one, which ends the record.
    const char* stop = file_->at;
    while (*stop != '\0' && !is_blank(*stop)) ++stop;
    if (stop > file_->at && stop[-1] == '/') --stop;
    name.assign(file_->at, stop);
    file_->at = stop;
  }
  skip_blanks();
  if (name.empty() || *file_->at != '/')
    throw InputError(start, "INCLUDE takes one file name and then a slash");
  skip_line();
  const std::filesystem::path path = resolve(name, start);
  if (!std::filesystem::is_regular_file(path)) {
    throw InputError(start,
                     fmt::format("cannot find the included file {} (reached by {})", path.string(), chain()));
  }
  open(path);
}

std::filesystem::path Scanner::resolve(std::string name, const Location& where) const {
  std::ranges::replace(name, '\\', '/');
  if (const std::size_t dollar = name.find('$'); dollar != std::string::npos) {
    const std::string alias = name.substr(dollar + 1, name.find('/', dollar) - dollar - 1);
    const auto found = aliases_.find(alias);
    if (found == aliases_.end()) throw InputError(where, fmt::format("PATHS defines no alias \"{}\"", alias));
    name.replace(dollar, alias.size() + 1, found->second);
  }
  return find_file(folder_, name);
}

}  // namespace fluvia::deck
