#include "formats/compressed.hpp"

#include <lzma.h>
#include <zlib.h>

#include <memory>

#include "fluvia/error.hpp"

namespace fluvia::formats {
namespace {

constexpr std::size_t unpacking_chunk = 1 << 20;

/// Calls `more(room)`, which returns the bytes that it has written there, until those fall short of a chunk.
template <class More>
std::string unpack_in_chunks(std::size_t packed_bytes, const Location& where, const More& more) {
  std::string text;
  for (std::size_t written = unpacking_chunk; written == unpacking_chunk;) {
    const std::size_t before = text.size();
    if (before > 1000 * packed_bytes)
      throw InputError(where,
                       "this unpacks to over 1000 times its size; unpack it yourself if that is right");
    text.resize(before + unpacking_chunk);
    written = more(reinterpret_cast<unsigned char*>(&text[before]));
    text.resize(before + written);
  }
  return text;
}

[[noreturn]] void refuse_damage(const Location& where) {
  throw InputError(where, "the compressed file is damaged; it may have been cut short");
}

std::string from_xz(std::string_view bytes, const Location& where) {
  lzma_stream stream = LZMA_STREAM_INIT;
  if (lzma_stream_decoder(&stream, UINT64_MAX, LZMA_CONCATENATED) != LZMA_OK) throw std::bad_alloc();
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> owner(&stream, lzma_end);
  stream.next_in = reinterpret_cast<const unsigned char*>(bytes.data());
  stream.avail_in = bytes.size();
  lzma_ret status = LZMA_OK;
  return unpack_in_chunks(bytes.size(), where, [&](unsigned char* room) {
    stream.next_out = room;
    stream.avail_out = unpacking_chunk;
    while (status == LZMA_OK && stream.avail_out > 0) status = lzma_code(&stream, LZMA_FINISH);
    if (status != LZMA_OK && status != LZMA_STREAM_END) refuse_damage(where);
    return unpacking_chunk - stream.avail_out;
  });
}

std::string from_gzip(const std::filesystem::path& file, std::size_t packed_bytes, const Location& where) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzopen(file.c_str(), "rb"), gzclose);
  if (!stream) refuse_damage(where);
  return unpack_in_chunks(packed_bytes, where, [&](unsigned char* room) {
    const int written = gzread(stream.get(), room, unpacking_chunk);
    int status = Z_OK;
    gzerror(stream.get(), &status);
    if (status != Z_OK) refuse_damage(where);
    return static_cast<std::size_t>(written);
  });
}

}  // namespace

std::optional<std::string> unpacked(std::string_view bytes, const std::filesystem::path& file) {
  if (bytes.starts_with("\3757zXZ")) return from_xz(bytes, {file.string()});
  if (bytes.starts_with("\37\213")) return from_gzip(file, bytes.size(), {file.string()});
  return std::nullopt;
}

}  // namespace fluvia::formats
