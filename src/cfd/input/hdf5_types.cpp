#include "cfd/input/hdf5_types.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>

// The layouts are those of the HDF5 File Format Specification, version 3.0: "Version 2 Data Object Header
// Prefix" and "The Datatype Message".

namespace fluvia::cfd {
namespace {

/// The bytes are not what this file knows.
struct UnknownBytes {};

/// Goes through bytes from the front.
struct ByteCursor {
  std::span<char> rest;

  std::span<char> take(std::size_t count) {
    if (count > rest.size()) throw UnknownBytes{};
    const std::span<char> taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
  }

  /// An unsigned number, with its lowest byte first.
  std::uint64_t number(std::size_t bytes) {
    std::uint64_t value = 0;
    int shift = 0;
    for (const char byte : take(bytes)) {
      value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return value;
  }

  void skip_name() { take(std::ranges::find(rest, '\0') - rest.begin() + 1); }
};

/// The hash lookup3 of Jenkins (2006), which is HDF5's checksum.
std::uint32_t header_checksum(std::span<char> bytes) {
  constexpr std::array mixing_turns = {4, 6, 8, 16, 19, 4};
  constexpr std::array final_turns = {14, 11, 25, 16, 4, 14, 24};
  std::array<std::uint32_t, 3> words{};
  words.fill(0xdeadbeef + static_cast<std::uint32_t>(bytes.size()));
  ByteCursor cursor{bytes};
  while (true) {
    for (std::uint32_t& word : words) word += cursor.number(std::min<std::size_t>(4, cursor.rest.size()));
    if (cursor.rest.empty()) break;
    for (std::size_t k = 0; k < mixing_turns.size(); ++k) {
      std::uint32_t& previous = words[(k + 2) % 3];
      words[k % 3] = (words[k % 3] - previous) ^ std::rotl(previous, mixing_turns[k]);
      previous += words[(k + 1) % 3];
    }
  }
  for (std::size_t k = 0; k < final_turns.size(); ++k) {
    const std::uint32_t previous = words[(k + 1) % 3];
    words[(k + 2) % 3] = (words[(k + 2) % 3] ^ previous) - std::rotl(previous, final_turns[k]);
  }
  return words[2];
}

/// Lowers the type at the cursor and those within it. Returns the bytes of one of its values.
std::uint64_t lower_type(ByteCursor& cursor) {
  enum Kind { integer = 0, floating = 1, text = 3, record = 6, enumeration = 8, array = 10 };
  constexpr int known_version = 3;
  constexpr int newest_version = 5;
  char& version_and_kind = cursor.take(1)[0];
  const int version = static_cast<unsigned char>(version_and_kind) / 16;
  const int kind = static_cast<unsigned char>(version_and_kind) % 16;
  const std::uint64_t members = cursor.number(3) & 0xffff;
  const std::uint64_t size = cursor.number(4);
  // Before version 3, names and offsets were padded.
  if (version > newest_version || (kind >= record && version < known_version)) throw UnknownBytes{};
  switch (kind) {
    case integer: cursor.take(4); break;
    case floating: cursor.take(12); break;
    case text: break;
    case record:
      for (std::uint64_t member = 0; member < members; ++member) {
        cursor.skip_name();
        cursor.take((std::bit_width(size) + 7) / 8);  // The member's offset.
        lower_type(cursor);
      }
      break;
    case enumeration: {
      const std::uint64_t value_bytes = lower_type(cursor);
      for (std::uint64_t member = 0; member < members; ++member) cursor.skip_name();
      cursor.take(members * value_bytes);
      break;
    }
    case array:
      cursor.take(4 * cursor.number(1));  // The length of each dimension.
      lower_type(cursor);
      break;
    default: throw UnknownBytes{};
  }
  version_and_kind = static_cast<char>(16 * std::min(version, known_version) + kind);
  return size;
}

constexpr std::string_view header_signature = "OHDR\2";

/// Lowers the type in the object header with which `bytes` start, if its checksum shows that it is one.
void lower_header(std::span<char> bytes) {
  enum Flag { size_width = 3, has_order = 4, has_limits = 16, has_times = 32 };
  constexpr std::uint64_t type_message = 3;
  constexpr std::uint64_t is_shared = 2;
  ByteCursor header{bytes};
  header.take(header_signature.size());
  const std::uint64_t flags = header.number(1);
  if ((flags & has_times) != 0) header.take(16);
  if ((flags & has_limits) != 0) header.take(4);
  ByteCursor messages{header.take(header.number(1U << (flags & size_width)))};
  const std::span<char> summed = bytes.first(bytes.size() - header.rest.size());
  const std::span<char> stored = header.take(4);
  if (ByteCursor{stored}.number(4) != header_checksum(summed)) return;
  while (true) {
    const std::uint64_t message = messages.number(1);
    const std::uint64_t size = messages.number(2);
    const std::uint64_t message_flags = messages.number(1);
    if ((flags & has_order) != 0) messages.take(2);
    const std::span<char> body = messages.take(size);
    if (message != type_message || (message_flags & is_shared) != 0) continue;
    // A type that proves unknown halfway must stay as it was.
    std::string lowered(body.begin(), body.end());
    ByteCursor type{lowered};
    lower_type(type);
    std::ranges::copy(lowered, body.begin());
    break;
  }
  const std::uint32_t checksum = header_checksum(summed);
  for (std::size_t k = 0; k < stored.size(); ++k) stored[k] = static_cast<char>(checksum >> (8 * k));
}

}  // namespace

void lower_type_versions(std::span<char> file) {
  constexpr std::size_t longest_header = 4096;  // Those of a mesh have a few hundred bytes.
  const std::string_view all(file.data(), file.size());
  for (std::size_t at = all.find(header_signature); at != std::string_view::npos;
       at = all.find(header_signature, at + 1)) {
    try {
      lower_header(file.subspan(at, std::min(longest_header, file.size() - at)));
    } catch (const UnknownBytes&) {
      continue;  // It has no type, or HDF5 will judge it.
    }
  }
}

}  // namespace fluvia::cfd
