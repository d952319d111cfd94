#pragma once

#include <filesystem>
#include <string>

namespace fluvia {

/// The code page of a file that is not in Unicode. Windows-1252 is what spreadsheets save. Latin-1 has a
/// letter for every byte, and so lets comments in any code page pass.
enum class CodePage { windows_1252, latin_1 };

/// A text file as UTF-8, in `plain_spacing`. Throws InputError if it cannot be read, or is no text.
std::string read_text(const std::filesystem::path& path, CodePage code_page = CodePage::windows_1252);

/// The text as it looks in an editor: lines end in \n, blanks are spaces, and marks without width are gone.
std::string plain_spacing(std::string text);

}  // namespace fluvia
