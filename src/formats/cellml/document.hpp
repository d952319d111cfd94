#pragma once

#include <map>
#include <memory>

#include "formats/xml/file.hpp"

namespace fluvia::formats::cellml {

using xml::attribute;
using xml::elements;
using xml::tag_of;

/// One CellML file, and those that it imports.
class Document : public xml::File {
 public:
  explicit Document(const std::filesystem::path& path, const Document* importer = nullptr);

  bool is_imported() const { return importer_ != nullptr; }
  bool is_version_2() const { return is_version_2_; }
  pugi::xml_node model() const { return root(); }
  const std::map<pugi::xml_node, std::unique_ptr<Document>>& imports() const { return imports_; }

 private:
  const Document* importer_;
  bool is_version_2_ = false;
  std::map<pugi::xml_node, std::unique_ptr<Document>> imports_;
};

}  // namespace fluvia::formats::cellml
