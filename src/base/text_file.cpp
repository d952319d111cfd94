#include "base/text_file.hpp"

#include <wx/convauto.h>
#include <wx/string.h>

#include <algorithm>
#include <cctype>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/files.hpp"
#include "fluvia/error.hpp"

namespace fluvia {
namespace {

/// A character that cannot be seen, and what it stands for.
using Invisible = std::pair<std::string_view, std::string_view>;

constexpr Invisible invisibles[] = {{"\r\r\n", "\n"}, {"\r\n", "\n"},  {"\r", "\n"},    {"\u2028", "\n"},
                                    {"\u2029", "\n"}, {"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "},
                                    {"\u2007", " "},  {"\u2009", " "}, {"\u202f", " "}, {"\u3000", " "},
                                    {"\ufeff", ""},   {"\u200b", ""},  {"\u200e", ""},  {"\u200f", ""},
                                    {"\u2060", ""},   {"\u00ad", ""},  {"\x1a", ""}};

bool may_be_invisible(char byte) { return (byte & 0x80) != 0 || byte == '\r' || byte == '\x1a'; }

const Invisible* invisible_at(std::string_view text) {
  if (!may_be_invisible(text[0])) return nullptr;
  for (const Invisible& invisible : invisibles) {
    if (text.starts_with(invisible.first)) return &invisible;
  }
  return nullptr;
}

/// Whether three digits follow a digit, as where a no-break space marks thousands. A space in its place would
/// make two numbers of one.
bool marks_thousands(char before, std::string_view after) {
  return std::isdigit(static_cast<unsigned char>(before)) != 0 &&
         std::min(after.substr(0, 4).find_first_not_of("0123456789"), after.size()) == 3;
}

/// Empty if the bytes cannot be decoded.
std::string decoded(const std::string& bytes, CodePage code_page) {
  static std::mutex turn;  // The library keeps its converters' names in a table without a lock.
  const std::lock_guard lock(turn);
  const wxConvAuto decoder(code_page == CodePage::latin_1 ? wxFONTENCODING_ISO8859_1 : wxFONTENCODING_CP1252);
  return wxString(bytes.data(), decoder, bytes.size()).utf8_string();
}

}  // namespace

std::string read_text(const std::filesystem::path& path, CodePage code_page) {
  constexpr std::size_t longest_mark = 4;
  const std::string bytes = read_file(path);
  std::string text = decoded(bytes, code_page);
  if ((text.empty() && bytes.size() > longest_mark) || text.find('\0') != std::string::npos)
    throw InputError({path.string()}, "this is binary, or text in an unknown encoding; save it as UTF-8");
  return plain_spacing(std::move(text));
}

std::string plain_spacing(std::string text) {
  auto to = std::ranges::find_if(text, [](char byte) { return may_be_invisible(byte); });
  for (auto from = to; from != text.end();) {
    const std::string_view rest(from, text.end());
    const Invisible* found = invisible_at(rest);
    if (found == nullptr || (found->second == " " && to != text.begin() &&
                             marks_thousands(to[-1], rest.substr(found->first.size())))) {
      *to++ = *from++;
      continue;
    }
    to = std::ranges::copy(found->second, to).out;
    from += std::ssize(found->first);
  }
  text.erase(to, text.end());
  return text;
}

}  // namespace fluvia
