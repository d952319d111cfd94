#pragma once

#include <stdexcept>
#include <string>

namespace fluvia {

/// A place in an input file. Lines and columns count from 1; 0 means unknown.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;

  /// `file:line:column`, without the parts that are unknown.
  std::string text() const;
};

/// Anything that Fluvia throws on purpose. The command exits with status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The user's input or options are at fault. The command exits with status 2.
class InputError : public Error {
 public:
  using Error::Error;
  InputError(const Location& where, const std::string& what);
};

}  // namespace fluvia
