#include "formats/toml_case.hpp"

#include "base/files.hpp"
#include "support/support.hpp"

namespace fluvia::formats {
namespace {

using testing::fails_with;

TomlValue read(const std::string& text, const std::map<std::string, std::string>& overrides = {}) {
  const TemporaryFolder folder;
  write_file(folder.path() / "case.toml", text);
  return read_toml_case(folder.path() / "case.toml", overrides);
}

TEST(TomlCase, ReadsValuesInTheOrderOfTheFile) {
  const TomlValue root = read("\xef\xbb\xbf[a]\r\nz = 1\r\nb = [2, 3.5]\r\nn = 1e6\r\nm = 'Fast'");
  EXPECT_EQ(root["a"].entries()[0].key(), "z");
  EXPECT_EQ(root["a"]["b"].numbers(), (std::vector{2.0, 3.5}));
  EXPECT_EQ(root["a"]["n"].integer(1), 1000000);
  EXPECT_EQ(root["a"]["m"].choice({"slow", "fast"}), "fast");
  EXPECT_EQ(root["absent"]["x"].number(7), 7);
}

TEST(TomlCase, FaultsNameTheLineAndTheRemedy) {
  const TomlValue terrain = read("\n[terrain]\nmaning = -1\ndem = 'no.tif'\nx = nan")["terrain"];
  EXPECT_TRUE(fails_with(
      [&] {
        terrain.allow_only({"manning", "dem"});
      },
      {"case.toml:3: unknown key \"maning\" in [terrain]; did you mean \"manning\"?"}));
  EXPECT_TRUE(fails_with([&] { terrain["maning"].positive(); }, {"case.toml:3", "above 0, not -1"}));
  EXPECT_TRUE(fails_with([&] { terrain["mesh"].text(); }, {"case.toml:2", "terrain.mesh is missing"}));
  EXPECT_TRUE(fails_with([&] { terrain["dem"].path(); }, {"case.toml:4", "does not exist"}));
  EXPECT_TRUE(fails_with([&] { terrain["x"].number(); }, {"case.toml:5", "not nan"}));
  EXPECT_TRUE(fails_with([] { read("a = 1\nb = \"data\\q.csv\""); }, {"case.toml:2", "single quotes"}));
}

TEST(TomlCase, OverridesReplaceAndAddValues) {
  const TomlValue root = read("[a]\nx = 1\n\"m.V\" = 1", {{"a.x", "2.5"}, {"a.m.V", "3"}, {"b.c", "rk4"}});
  EXPECT_EQ(root["a"]["x"].number(), 2.5);
  EXPECT_EQ(root["a"]["m.V"].number(), 3);
  EXPECT_EQ(root["b"]["c"].text(), "rk4");
  EXPECT_TRUE(fails_with([&] { root.allow_only({"a"}); }, {"--set b.c", "unknown key"}));
}

}  // namespace
}  // namespace fluvia::formats
