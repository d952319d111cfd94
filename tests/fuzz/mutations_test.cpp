#include <array>
#include <random>

#include "base/files.hpp"
#include "support/support.hpp"
#include "targets.hpp"

namespace fluvia::fuzz {
namespace {

/// One word becomes an awkward one, or a stretch is dropped or repeated.
std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::array words = {"0",  "-1", "1e308", "1e-320", "2147483647", "999999",
                                "1*", "*",  "/",     "''",     "nan",        ""};
  const std::size_t first = text.find_last_of(" \n", random() % text.size()) + 1;
  const std::size_t length = random() % 60;
  switch (random() % 8) {
    case 0: return text.erase(first, length);
    case 1: return text.insert(first, text.substr(first, length));
    default:
      return text.replace(first, text.find_first_of(" \n", first) - first, words[random() % words.size()]);
  }
}

class Parser : public ::testing::TestWithParam<std::string> {};

TEST_P(Parser, AcceptsItsSeedsAndSurvivesTheirMutations) {
  std::array<int, 2> outcomes{};
  for (const auto& seed :
       std::filesystem::directory_iterator(testing::project_file("tests/fuzz/seeds/" + GetParam()))) {
    const std::string text = read_file(seed);
    EXPECT_TRUE(accepts(GetParam(), text)) << seed;
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
      const std::string bytes = mutated(text, random);
      ASSERT_NO_THROW(++outcomes[accepts(GetParam(), bytes)]) << bytes;
    }
  }
  EXPECT_GT(outcomes[0], 10);
  EXPECT_GT(outcomes[1], 10);
}

INSTANTIATE_TEST_SUITE_P(Each, Parser, ::testing::ValuesIn(target_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace fluvia::fuzz
