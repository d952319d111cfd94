#include "formats/eclipse_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/text.hpp"

namespace fluvia::formats {
namespace {

template <class T>
T from_big_endian(std::string_view bytes) {
  std::array<char, sizeof(T)> reversed{};
  std::ranges::reverse_copy(bytes.substr(0, sizeof(T)), reversed.begin());
  return std::bit_cast<T>(reversed);
}

}  // namespace

EclipseReader::EclipseReader(const std::filesystem::path& path, const Location& named_at)
    : where_{path.string()}, stream_(path, std::ios::binary) {
  if (!stream_ || !std::filesystem::is_regular_file(path))
    throw InputError(named_at, fmt::format("cannot read the file {}", path.string()));
  size_ = std::filesystem::file_size(path);
  is_formatted_ = stream_.peek() != 0;
}

void EclipseReader::fail(const std::string& what) const {
  throw InputError(
      where_, name_.empty() ? "this is no ECLIPSE file" : fmt::format("at the array {}, {}", name_, what));
}

std::size_t EclipseReader::element_bytes() const {
  if (type_ == "INTE" || type_ == "REAL" || type_ == "LOGI" || type_ == "MESS") return 4;
  if (type_ == "DOUB" || type_ == "CHAR") return 8;
  const std::int64_t width = has_texts() ? parse_integer(type_.substr(1)).value_or(0) : 0;
  if (width <= 0) fail("the type is unknown");
  return static_cast<std::size_t>(width);
}

std::string EclipseReader::record(std::size_t& bytes, bool wanted) {
  std::string head(4, 0);
  std::string tail(4, 0);
  stream_.read(head.data(), 4);
  bytes = from_big_endian<std::uint32_t>(head);
  if (!stream_ || bytes > size_) fail("the file is damaged or cut short");
  std::string content(wanted ? bytes : 0, 0);
  stream_.read(content.data(), std::ssize(content));
  if (!wanted) stream_.seekg(static_cast<std::streamoff>(bytes), std::ios::cur);
  if (!stream_.read(tail.data(), 4) || tail != head) fail("the file is damaged or cut short");
  return content;
}

std::string EclipseReader::formatted_item() {
  std::string item;
  if ((stream_ >> std::ws).peek() == '\'') {
    std::getline(stream_.ignore(), item, '\'');
  } else {
    stream_ >> item;
  }
  if (!stream_) fail("the file is cut short");
  return item;
}

template <class Visit>
void EclipseReader::for_each_element(bool wanted, const Visit& visit) {
  for (; is_formatted_ && left_ > 0; --left_) visit(formatted_item());
  const std::size_t each = element_bytes();
  for (std::size_t bytes = 0; left_ > 0; left_ -= static_cast<std::int64_t>(bytes / each)) {
    const std::string block = record(bytes, wanted);
    if (bytes == 0 || bytes % each != 0 || std::cmp_greater(bytes / each, left_)) fail("the file is damaged");
    for (std::size_t at = 0; at < block.size(); at += each) visit(std::string_view(block).substr(at, each));
  }
}

bool EclipseReader::next() {
  for_each_element(false, [](std::string_view) {});
  if (is_formatted_) stream_ >> std::ws;
  if (stream_.peek() == std::char_traits<char>::eof()) return false;
  if (is_formatted_) {
    if (stream_.peek() != '\'') fail("the file is damaged");
    name_ = trim(formatted_item());
    left_ = parse_integer(formatted_item()).value_or(-1);
    type_ = formatted_item();
  } else {
    std::size_t bytes = 0;
    const std::string head = record(bytes, true);
    if (bytes != 16) fail("the file is damaged");
    name_ = trim(std::string_view(head).substr(0, 8));
    left_ = from_big_endian<std::int32_t>(std::string_view(head).substr(8));
    type_ = head.substr(12);
  }
  if (left_ < 0 || type_.size() != 4) fail("the file is damaged");
  return true;
}

std::vector<double> EclipseReader::numbers() {
  if (has_texts()) fail("it holds texts, not numbers");
  std::vector<double> values;
  const char kind = type_[0];
  for_each_element(true, [&](std::string_view element) {
    if (is_formatted_) {
      const std::optional<double> value = kind == 'L' ? (element == "T" ? 1 : 0) : parse_number(element);
      if (!value) fail(fmt::format("\"{}\" is not a number", element.substr(0, 40)));
      values.push_back(*value);
    } else if (kind == 'D') {
      values.push_back(from_big_endian<double>(element));
    } else if (kind == 'R') {
      values.push_back(from_big_endian<float>(element));
    } else {
      values.push_back(from_big_endian<std::int32_t>(element));
    }
  });
  return values;
}

std::vector<std::string> EclipseReader::texts() {
  if (!has_texts()) fail("it holds numbers, not texts");
  std::vector<std::string> values;
  for_each_element(true, [&](std::string_view element) { values.emplace_back(trim(element)); });
  return values;
}

}  // namespace fluvia::formats
