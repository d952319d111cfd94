#include "reservoir/deck/checksums.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "reservoir/deck/keywords.hpp"

namespace fluvia::reservoir {
namespace {

std::uint32_t with_bytes(std::uint32_t checksum, std::span<const std::byte> bytes) {
  if (bytes.empty()) return checksum;  // A null pointer would start zlib's sum anew.
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint32_t with_line(std::uint32_t checksum, const std::string& text) {
  return with_bytes(checksum, std::as_bytes(std::span(text.c_str(), text.size() + 1)));
}

bool shapes_the_model(const deck::Keyword& keyword) {
  const KeywordRow* const row = find_keyword_row(keyword.name, keyword.section);
  if (row == nullptr || keyword.section >= deck::Section::summary || !row->allows(keyword.section))
    return false;
  const bool is_for_output =
      keyword.name == "TITLE" || keyword.name == "RESTART" || row->shape == deck::Shape::mnemonics;
  return !is_for_output && (row->support == Support::read || row->support == Support::partial);
}

}  // namespace

std::uint32_t checksum_after(std::uint32_t checksum, const deck::Keyword& keyword) {
  checksum = with_line(checksum, keyword.name);
  for (const deck::Record& record : keyword.records) checksum = with_line(checksum, record.given_items());
  for (const deck::Numbers& numbers : keyword.tables) {
    checksum = with_line(checksum, std::to_string(numbers.size()));
    for (const std::span<const std::byte> part : numbers.bytes()) checksum = with_bytes(checksum, part);
  }
  return checksum;
}

std::map<std::string, std::uint32_t> checksums_of_model(const std::vector<deck::Keyword>& keywords) {
  std::map<std::string, std::uint32_t> checksums;
  std::map<deck::Section, std::string> last_in;
  for (const deck::Keyword& keyword : keywords) {
    if (!shapes_the_model(keyword)) continue;
    const deck::Section section = std::max(keyword.section, deck::Section::runspec);
    const std::string name = fmt::format("{} in {}", keyword.name, deck::section_name(section));
    checksums[name] = checksum_after(with_line(checksums[name], last_in[section]), keyword);
    last_in[section] = name;
  }
  return checksums;
}

}  // namespace fluvia::reservoir
