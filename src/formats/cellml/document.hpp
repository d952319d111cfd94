#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::formats::cellml {

/// An element's name without its namespace prefix.
std::string_view tag_of(pugi::xml_node node);
/// The elements in `parent`: all, or those with one tag.
std::vector<pugi::xml_node> elements(pugi::xml_node parent, std::string_view tag = {});
/// The attribute of that name in any namespace, or `fallback`.
std::string attribute(pugi::xml_node node, std::string_view name, const std::string& fallback = "");

/// One CellML file, and those that it imports.
class Document {
 public:
  explicit Document(const std::filesystem::path& path, const Document* importer = nullptr);

  const std::filesystem::path& path() const { return path_; }
  bool is_imported() const { return importer_ != nullptr; }
  pugi::xml_node model() const { return xml_.document_element(); }
  const std::map<pugi::xml_node, std::unique_ptr<Document>>& imports() const { return imports_; }

  Location location(pugi::xml_node node) const { return location_at(node.offset_debug()); }
  [[noreturn]] void fail(pugi::xml_node node, const std::string& what) const;
  /// The number that `text`, from `node`, spells.
  double number(pugi::xml_node node, std::string_view text) const;

 private:
  Location location_at(std::ptrdiff_t offset) const;

  std::filesystem::path path_;
  const Document* importer_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document xml_;
  std::map<pugi::xml_node, std::unique_ptr<Document>> imports_;
};

}  // namespace fluvia::formats::cellml
