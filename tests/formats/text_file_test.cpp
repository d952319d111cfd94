#include "base/text_file.hpp"

#include "base/files.hpp"
#include "support/support.hpp"

namespace fluvia {
namespace {

class TextFile : public ::testing::Test {
 protected:
  std::filesystem::path path() const { return folder_.path() / "text"; }
  std::string read(std::string_view bytes, CodePage code_page = CodePage::windows_1252) {
    write_file(path(), bytes);
    return read_text(path(), code_page);
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(TextFile, IsUtf8HoweverItWasSaved) {
  using namespace std::string_view_literals;
  for (const std::string_view bytes :
       {"ü’\n"sv, "\xEF\xBB\xBFü’\r\n"sv, "\xFC\x92\r"sv, "\xFF\xFE\xFC\0\x19\x20\n\0"sv,
        "\xFE\xFF\0\xFC\x20\x19\0\n"sv, "\u200bü\ufeff’\r\r\n\x1a"sv}) {
    EXPECT_EQ(read(bytes), "ü’\n");
  }
  EXPECT_EQ(read(""), "");
  EXPECT_EQ(read("-- \x81\x8D\n", CodePage::latin_1), "-- \u0081\u008d\n");
}

TEST_F(TextFile, KeepsANoBreakSpaceThatMarksThousands) {
  EXPECT_EQ(read("a\u00a0100 1\u00a0200 1\u00a02000"), "a 100 1\u00a0200 1 2000");
}

TEST_F(TextFile, IsRefusedIfItIsNoText) {
  using namespace std::string_view_literals;
  for (const std::string_view bytes : {"t\0,\0q\0"sv, "name \x81\x8D"sv})
    EXPECT_TRUE(testing::fails_with([&] { read(bytes); }, {"save it as UTF-8"}));
}

}  // namespace
}  // namespace fluvia
