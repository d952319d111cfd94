#pragma once

#include "flood/input/case.hpp"
#include "formats/toml_case.hpp"
#include "formats/vector_file.hpp"

namespace fluvia::flood {

struct Shape {
  std::vector<Path> paths;
  std::map<std::string, std::string> attributes;  ///< By their names in lower case.
  Location where;
  std::string label;       ///< Which one it is, for a message.
  double height_unit = 1;  ///< Of its z and its attributes, in metres.

  [[noreturn]] void fail(const std::string& what) const;
  /// The attribute that `key` names, which it must have.
  const std::string& text(const formats::TomlValue& key) const;
  /// `key` itself if that is a number, or else the attribute that it names, times `unit`.
  double number(const formats::TomlValue& key, double unit = 1) const;
  /// Its attribute "name" or "id"; empty if it has neither.
  std::string name() const;
};

/// The shapes of a vector file, or the one that a list of points gives. `owner` may name the file's `layer`.
/// Polygons serve as lines, and closed lines as polygons.
std::vector<Shape> read_shapes(const formats::TomlValue& value, const formats::TomlValue& owner,
                               formats::Feature::Kind kind, Case& model);

/// The shapes of a table that has either a `file` or its points under `key`.
std::vector<Shape> shapes_of(const formats::TomlValue& table, const std::string& key,
                             formats::Feature::Kind kind, Case& model);

/// A list [x, y], in the case's coordinates.
Point read_point(const formats::TomlValue& value);

}  // namespace fluvia::flood
