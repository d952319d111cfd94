#include "reservoir/model/names.hpp"

#include <fnmatch.h>

#include <iterator>
#include <sstream>

namespace fluvia::reservoir {

bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::vector<std::string> words(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace fluvia::reservoir
