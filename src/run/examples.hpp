#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/embedded_file.hpp"

namespace fluvia::run {

/// A case that ships inside the program.
struct Example {
  std::string name;
  std::string command;
  std::string description;
  std::vector<std::string> inputs;  ///< The files that the command names.
  std::vector<std::string> others;  ///< Those that they refer to.
};

const std::vector<Example>& examples();

/// Writes an example's files into a folder. Unless forced, it refuses to replace one that differs.
const Example& write_example(const std::string& name, const std::filesystem::path& folder, bool force);

/// The files of the solvers' folders in examples/. No two have one name.
std::span<const EmbeddedFile> example_files();

}  // namespace fluvia::run
