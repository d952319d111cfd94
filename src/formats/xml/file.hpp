#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::formats::xml {

/// An element's name without its namespace prefix.
std::string_view tag_of(pugi::xml_node node);
/// The elements in `parent`: all, or those with one tag.
std::vector<pugi::xml_node> elements(pugi::xml_node parent, std::string_view tag = {});
/// The first element with that tag, or an empty node.
pugi::xml_node element(pugi::xml_node parent, std::string_view tag);
/// The attribute of that name in any namespace, or `fallback`.
std::string attribute(pugi::xml_node node, std::string_view name, const std::string& fallback = "");

/// An XML file that knows the line of each element.
class File {
 public:
  explicit File(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  pugi::xml_node root() const { return xml_.document_element(); }

  Location location(pugi::xml_node node) const { return location_at(node.offset_debug()); }
  [[noreturn]] void fail(pugi::xml_node node, const std::string& what) const;
  /// The number that `text`, from `node`, spells.
  double number(pugi::xml_node node, std::string_view text) const;

 private:
  Location location_at(std::ptrdiff_t offset) const;

  std::filesystem::path path_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document xml_;
};

}  // namespace fluvia::formats::xml
