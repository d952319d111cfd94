#include "formats/xml/file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"

namespace fluvia::formats::xml {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view tag_of(pugi::xml_node node) { return without_prefix(node.name()); }

std::vector<pugi::xml_node> elements(pugi::xml_node parent, std::string_view tag) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    if (child.type() == pugi::node_element && (tag.empty() || tag_of(child) == tag)) found.push_back(child);
  }
  return found;
}

std::string attribute(pugi::xml_node node, std::string_view name, const std::string& fallback) {
  for (const pugi::xml_attribute entry : node.attributes()) {
    if (without_prefix(entry.name()) == name) return std::string(trim(entry.value()));
  }
  return fallback;
}

pugi::xml_node element(pugi::xml_node parent, std::string_view tag) {
  return parent.find_child([&](pugi::xml_node child) { return tag_of(child) == tag; });
}

File::File(const std::filesystem::path& path) : path_(path) {
  const std::string bytes = read_file(path);
  for (std::ptrdiff_t at = 0; at < std::ssize(bytes); ++at) {
    if (bytes[at] == '\n') line_starts_.push_back(at + 1);
  }
  if (const auto parsed = xml_.load_buffer(bytes.data(), bytes.size()); !parsed) {
    throw InputError(location_at(parsed.offset),
                     fmt::format("this is not sound XML: {}", parsed.description()));
  }
}

Location File::location_at(std::ptrdiff_t offset) const {
  return {path_.string(),
          1 + static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin())};
}

void File::fail(pugi::xml_node node, const std::string& what) const {
  throw InputError(location(node), what);
}

double File::number(pugi::xml_node node, std::string_view text) const {
  const auto value = parse_number(trim(text));
  if (!value) fail(node, fmt::format("\"{}\" is not a number", trim(text)));
  return *value;
}

}  // namespace fluvia::formats::xml
