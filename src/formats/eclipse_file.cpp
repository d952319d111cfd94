#include "formats/eclipse_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t numbers_in_block = 1000;
constexpr std::size_t texts_in_block = 105;
constexpr std::size_t header_bytes = 16;

template <class T>
std::array<char, sizeof(T)> big_endian(T value) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  std::ranges::reverse(bytes);
  return bytes;
}

/// Where the group after the first `count` starts, or the end of the file; -1 if it has fewer.
std::streamoff end_of_groups(const std::filesystem::path& path, std::string_view first_array, int count) {
  const std::string wanted = fmt::format("{:8}", first_array);
  std::ifstream stream(path, std::ios::binary);
  std::streamoff at = 0;
  for (std::array<char, 8> start{}; stream.seekg(at).read(start.data(), 4);) {
    const std::uint32_t size =
        std::bit_cast<std::uint32_t>(std::array{start[3], start[2], start[1], start[0]});
    const bool is_first =
        size == header_bytes && stream.read(start.data(), 8) && std::string_view(start.data(), 8) == wanted;
    if (is_first && count-- == 0) return at;
    if (at + size + 8 > static_cast<std::streamoff>(std::filesystem::file_size(path))) break;
    at += size + 8;
  }
  return count == 0 ? at : -1;
}

}  // namespace

EclipseFile::EclipseFile(std::filesystem::path path)
    : path_(std::move(path)), stream_(path_, std::ios::binary) {
  flush();
}

EclipseFile::EclipseFile(std::filesystem::path path, std::string_view first_array, int count)
    : path_(std::move(path)) {
  if (count > 0) {
    const std::streamoff end = end_of_groups(path_, first_array, count);
    if (end < 0)
      throw InputError({path_.string()},
                       "steps from before the checkpoint are missing; run again with --force");
    std::filesystem::resize_file(path_, end);
  }
  stream_.open(path_, count > 0 ? std::ios::binary | std::ios::app : std::ios::binary);
  flush();
}

void EclipseFile::record(std::string_view bytes) {
  const auto size = big_endian(static_cast<std::int32_t>(bytes.size()));
  stream_.write(size.data(), 4).write(bytes.data(), std::ssize(bytes)).write(size.data(), 4);
}

void EclipseFile::header(std::string_view name, std::size_t count, std::string_view type) {
  const auto size = big_endian(static_cast<std::int32_t>(count));
  record(fmt::format("{:8.8}", name).append(size.data(), 4).append(type));
}

template <class T>
void EclipseFile::numbers(std::string_view name, std::string_view type, std::span<const T> values) {
  header(name, values.size(), type);
  std::array<char, numbers_in_block * sizeof(T)> block;
  for (std::size_t first = 0; first < values.size(); first += numbers_in_block) {
    const std::size_t count = std::min(numbers_in_block, values.size() - first);
    for (std::size_t at = 0; at < count; ++at)
      std::memcpy(&block[at * sizeof(T)], big_endian(values[first + at]).data(), sizeof(T));
    record({block.data(), count * sizeof(T)});
  }
}

void EclipseFile::integers(std::string_view name, std::span<const int> values) {
  numbers(name, "INTE", values);
}
void EclipseFile::reals(std::string_view name, std::span<const float> values) {
  numbers(name, "REAL", values);
}
void EclipseFile::doubles(std::string_view name, std::span<const double> values) {
  numbers(name, "DOUB", values);
}
void EclipseFile::message(std::string_view name) { header(name, 0, "MESS"); }

void EclipseFile::logicals(std::string_view name, std::span<const int> values) {
  std::vector<int> bits;
  for (const int value : values) bits.push_back(value != 0 ? -1 : 0);
  numbers<int>(name, "LOGI", bits);
}

void EclipseFile::texts(std::string_view name, std::span<const std::string> values) {
  std::size_t width = 8;
  for (const std::string& value : values) width = std::clamp<std::size_t>(value.size(), width, 99);
  header(name, values.size(), width == 8 ? "CHAR" : fmt::format("C{:03}", width));
  for (std::size_t first = 0; first < values.size(); first += texts_in_block) {
    std::string block;
    for (std::string value : values.subspan(first, std::min(texts_in_block, values.size() - first))) {
      value.resize(width, ' ');
      block += value;
    }
    record(block);
  }
}

void EclipseFile::flush() {
  if (!stream_.flush())
    throw Error(fmt::format("{}: cannot write more: {}", path_.string(), std::strerror(errno)));
}

}  // namespace fluvia::formats
