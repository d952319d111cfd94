#include "formats/csv_reader.hpp"

#include "base/files.hpp"
#include "support/support.hpp"

namespace fluvia::formats {
namespace {

using testing::fails_with;

class CsvReader : public ::testing::Test {
 protected:
  std::filesystem::path file(const std::string& text) {
    write_file(folder_.path() / "table.csv", text);
    return folder_.path() / "table.csv";
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(CsvReader, ReadsASeriesHoweverItWasSaved) {
  for (const char* text :
       {"t,q\n0,1.5\n10,-2\n", "0,1.5\n10,-2", "\xef\xbb\xbft,q\r\n0,1.5\r\n\r\n10,-2\r\n,\r\n",
        "t,q\r0,1.5\r10,-2\r", "Inflow, 2024;\n;\nT;Q\n0;1,5\n10;-2\n", "sep=;\nt;q\n0;1,5\n10;-2\n",
        "t\tq\n0\t1,5\n10\t-2\n", "\"t\",\"q\"\n\"0\",\"1,5\"\n\"10\",\"-2\"\n",
        "# a; b\nt , q,\n 0 , +1.5,\n1E1, −2,\n# end; c\n", "Inflow\n0,1.5\n10,-2\n",
        "Year,2024\nt,q\n0,1.5\n10,-2\n", "q,Time (s)\n1.5,0\n-2,10\n",
        "t,,q,remark\n0,,1.5,dry\n10,,-2,\n"}) {
    const Series series = read_series(file(text));
    EXPECT_EQ(series.times, (std::vector{0.0, 10.0})) << text;
    EXPECT_EQ(series.values, (std::vector{1.5, -2.0})) << text;
  }
}

TEST_F(CsvReader, FindsColumnsByNameAndKeepsText) {
  const CsvTable table(file("Gauges\nID,X,Y,note\n\"a \"\"b\"\", c\",1,2\nd,3,4\n"));
  EXPECT_EQ(table.text(0, table.column("id")), "a \"b\", c");
  EXPECT_EQ(table.number(1, table.column("y")), 4);
  EXPECT_EQ(table.location(1).line, 4);
  EXPECT_TRUE(fails_with([&] { table.column("z"); }, {"table.csv:2", "ID, X, Y, note"}));
}

TEST_F(CsvReader, RefusesWhatIsAmbiguousOrBroken) {
  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {"t,q\n0,\"1,234\"\n", {"table.csv:2", "thousands"}},
      {"t;q\n0;1,5\n1;1.234\n", {"table.csv:3", "thousands"}},
      {"t,q\n0,1,5\n1,2,5\n", {"table.csv:2", "3 values"}},
      {"t,q\n0,1\n1,\n2,3\n", {"table.csv:3", "no value"}},
      {"t,q\n0,n/a\n1,2\n", {"table.csv:2", "not a number"}},
      {"t,q\n1,1\n1,2\n", {"table.csv:3", "must rise"}},
      {"t,q\n0,\"1\n", {"table.csv:2", "never closed"}},
      {"t,q,h\n0,1,2\n", {"table.csv:2", "two columns"}},
      {"0,high\nend\n", {"table.csv:2", "no rows"}},
      {"\n", {"no table"}}};
  for (const auto& fault : cases) {
    EXPECT_TRUE(fails_with([&] { read_series(file(fault.first)); }, fault.second)) << fault.first;
  }
}

}  // namespace
}  // namespace fluvia::formats
