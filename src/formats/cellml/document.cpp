#include "formats/cellml/document.hpp"

#include <fmt/core.h>

#include "base/files.hpp"

namespace fluvia::formats::cellml {

Document::Document(const std::filesystem::path& path, const Document* importer)
    : File(path), importer_(importer) {
  if (tag_of(model()) == "sbml") fail(model(), "this is SBML; name it in model.sbml");
  if (tag_of(model()) != "model") fail(model(), "this is not CellML, whose outer element is <model>");
  for (const pugi::xml_attribute entry : model().attributes()) {
    const bool declares = std::string_view(entry.name()).starts_with("xmlns");
    if (declares && std::string_view(entry.value()).find("cellml/2.") != std::string::npos)
      is_version_2_ = true;
  }
  for (const pugi::xml_node import : elements(model(), "import")) {
    const std::filesystem::path file = find_file(path.parent_path(), attribute(import, "href"));
    if (!std::filesystem::is_regular_file(file)) {
      fail(import, fmt::format("cannot import \"{}\", which must be a file on this machine",
                               attribute(import, "href")));
    }
    for (const Document* outer = this; outer != nullptr; outer = outer->importer_) {
      if (std::filesystem::equivalent(outer->path(), file)) fail(import, file.string() + " imports itself");
    }
    imports_[import] = std::make_unique<Document>(file, this);
  }
}

}  // namespace fluvia::formats::cellml
