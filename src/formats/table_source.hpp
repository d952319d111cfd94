#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "fluvia/data.hpp"

namespace fluvia::formats {

/// A table in a file, or one that a program has given in its place.
struct TableSource {
  std::filesystem::path name;  ///< The file, or else the key that holds the table.
  std::shared_ptr<const DataTable> held;

  /// Adds the file, if it is one, to those that a case has read.
  void list_in(std::vector<std::filesystem::path>& files) const {
    if (!held) files.push_back(name);
  }
};

}  // namespace fluvia::formats
