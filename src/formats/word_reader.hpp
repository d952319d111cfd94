#pragma once

#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include "fluvia/error.hpp"

namespace fluvia::formats {

/// Walks through a mesh file: words between white space, and runs of binary values. Faults are InputErrors
/// with the line.
class WordReader {
 public:
  /// With `comments`, the rest of a line after `#` is white space.
  WordReader(const std::filesystem::path& path, std::string bytes, bool comments);

  bool at_end();
  std::string_view word();
  /// What is left of this line, without its end.
  std::string_view rest_of_line();
  long long integer();
  /// A finite number.
  double real();
  /// Moves past the next `text`.
  void skip_past(std::string_view text);

  template <class T>
  T binary() {
    if (bytes_.size() - at_ < sizeof(T)) fail_at_end();
    T value;
    std::memcpy(&value, &bytes_[at_], sizeof value);
    at_ += sizeof value;
    return value;
  }

  /// `value`, if the rest of the file can hold that many of anything.
  int count(long long value) const;

  Location location() const;
  [[noreturn]] void fail(const std::string& what) const { throw InputError(location(), what); }

 private:
  [[noreturn]] void fail_at_end() const { fail("the file ends too early; it may have been cut short"); }

  std::string file_;
  std::string bytes_;
  std::size_t at_ = 0;
  bool comments_;
};

}  // namespace fluvia::formats
