#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::deck {

inline constexpr int max_include_depth = 64;
inline constexpr int max_includes = 100'000;

/// Cuts a deck into tokens. It drops comments and follows INCLUDE and SKIP wherever they stand, even in the
/// middle of a table. A token's text is a view of its file, valid until the next token is looked at.
class Scanner {
 public:
  enum class Kind { end, slash, quoted, bare };

  explicit Scanner(const std::filesystem::path& main_file);
  /// Its includes are relative to the working folder. Its lines count only if `origin` has a line, the first.
  Scanner(std::string text, const Location& origin);

  /// Moves to the next token and tells its kind, without taking it.
  Kind peek();
  /// The bare token that `peek` found. A quoted value after a repeat count, as in `2*'OPEN'`, is not in it.
  std::string_view bare() const;
  std::string_view take_bare();
  std::string_view take_quoted();
  /// Whether a quote follows with no blank before it.
  bool at_quote() const;
  /// Whether the token that `peek` found is the first of its line.
  bool starts_line() const;
  /// Whether the token that `peek` found has its line to itself.
  bool alone_on_line() const;
  /// What is left of the line, without its comment and outer blanks.
  std::string_view rest_of_line() const;
  /// The rest of the line after the token that `peek` found or, if that is blank, the next line with text.
  std::string_view text_after_token();
  /// Whether several words come next on one line, and do not name a file to include. Follows no directive.
  bool at_prose();
  void skip_line();
  /// The next line that is not blank.
  std::string_view take_line();

  Location where() const { return {file_->name, file_->has_lines ? file_->line : 0}; }
  void define_alias(const std::string& alias, const std::string& folder) { aliases_[alias] = folder; }
  /// The file that a deck means by `name`: aliases are expanded, and it is relative to the main file.
  std::filesystem::path resolve(std::string name, const Location& where) const;
  /// Every file that was opened, the main one first.
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  struct File {
    std::string name;
    std::filesystem::path identity;
    std::string text;
    const char* at = nullptr;
    int line = 1;
    bool has_lines = true;
    std::unique_ptr<File> parent;
    int depth = 0;

    const char* end() const { return text.data() + text.size(); }
  };

  void open(const std::filesystem::path& path);
  void skip_blanks();

  bool follow_directive();
  void include();
  void skip_to_endskip();
  std::string chain() const;

  std::filesystem::path folder_;
  std::unique_ptr<File> file_;
  std::map<std::string, std::string> aliases_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace fluvia::deck
