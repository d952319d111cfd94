#include "fluvia/error.hpp"

namespace fluvia {

std::string Location::text() const {
  std::string place = file;
  if (line > 0) place += ":" + std::to_string(line);
  if (line > 0 && column > 0) place += ":" + std::to_string(column);
  return place;
}

InputError::InputError(const Location& where, const std::string& what)
    : Error(where.file.empty() ? what : where.text() + ": " + what) {}

}  // namespace fluvia
