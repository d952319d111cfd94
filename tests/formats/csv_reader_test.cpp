#include "formats/csv_reader.hpp"

#include "base/files.hpp"
#include "formats/series.hpp"
#include "support/support.hpp"

namespace fluvia::formats {
namespace {

using testing::fails_with;

struct Series {
  std::vector<double> times;
  std::vector<double> values;
};

Series read_series(const std::filesystem::path& path, const std::string& column = "") {
  const SeriesTable table(path, column);
  return {table.times(), table.values()};
}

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
        "Year,2024\nt,q\n0,1.5\n10,-2\n", "q,Time (s)\n1.5,0\n-2,10\n", "t q\n0 1.5\n10 -2\n",
        "# t q\n  0.0D0   1.5 \n 1.0D1  -2\n", "Inflow at the weir\ntime (s) Q (m3 s-1)\n0 1.5\n10 -2\n",
        ",t,q\n0,0,1.5\n1,10,-2\n", "\"\",\"a\",\"b\"\n\"1\",0,1.5\n\"2\",10,-2\n",
        "t,q\ns,m3/s\n0,1.5\n#5,9\n10,-2\n", "t,,q,remark\n0,,1.5,dry\n10,,-2,\n"}) {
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
      {"t;q\n0;950\n1;1.200\n", {"table.csv:3", "thousands"}},
      {"t,q\n0,\"1,234.5\"\n", {"table.csv:2", "thousands"}},
      {"\n", {"no table"}}};
  for (const auto& fault : cases) {
    EXPECT_TRUE(fails_with([&] { read_series(file(fault.first)); }, fault.second)) << fault.first;
  }
}

TEST_F(CsvReader, ReadsUtf16) {
  const std::u16string text = u"\uFEFFt\tq\r\n0\t1.5\r\n10\t−2\r\n";
  const std::string bytes(reinterpret_cast<const char*>(text.data()), 2 * text.size());
  EXPECT_EQ(read_series(file(bytes)).values, (std::vector{1.5, -2.0}));
}

TEST_F(CsvReader, FindsTheTimeByItsNameBesideANamedColumn) {
  EXPECT_EQ(read_series(file("a,time,b\n1,5,2\n2,6,3\n"), "b").times, (std::vector{5.0, 6.0}));
}

TEST_F(CsvReader, KeepsNamesThatStartWithAHashIfAsked) {
  const CsvTable table(file("#gauges, 2024\nid,x,y\n#1,5,5\n# old,1,1\n#2,10,5\n"), CsvTable::Hashes::names);
  ASSERT_EQ(table.rows(), 2);
  EXPECT_EQ(table.text(1, table.column("id")), "#2");
}

TEST_F(CsvReader, ConvertsTheUnitsAndTheDatesOfASeries) {
  // Each is 10 cubic feet a second, until half a day has passed.
  for (const char* text :
       {"time (h),Q (cfs)\n0,0\n12,10\n", "day,flow_cfs\n0,0\n0.5,10\n",
        "t [mins];Q [l/s]\n0;0\n720;283,168466\n", "t,q\nhours,ft³/s\n0,0\n12,10\n",
        "Time in hours, flow in cubic feet per second\nt,q\n0,0\n12,10\n",
        "# t (d) Q (ft^3/s)\n0 0\n0.5 10\n", "Q_in,t_min\n0,0\n0.283168466,720\n",
        "when,Q (m\xB3/h)\n2024-02-28 18:00,0\n2024-02-29T08:00:00+02:00,1019.406477\n",
        "2024/05/01 00:00 0\n2024/05/01 12:00 0.283168466\n",
        "date,Q_l_s\n31-Dec-2023 18:00,0\n1 JAN 2024 06:00,283.168466\n", "t,Q\n-,cfs\n0,0\n43200,10\n",
        "t,Q (cfs)\n12/05/2024 18:00,0\n13/05/2024 06:00,10\n",
        "t,Q (cfs)\n5/13/2024 12:30 AM,0\n5/13/2024 12:30 PM,10\n", "TIME (HRS),Q_100_CFS\n0,0\n12,10\n",
        "Datum;Zeit;Q\n31.12.2023;18:00;0\n01.01.2024;06:00;0,283168466\n"}) {
    SeriesTable table(file(text));
    CaseStart start;
    EXPECT_EQ(table.times_in("s", start), (std::vector{0.0, 43200.0})) << text;
    EXPECT_NEAR(table.values_in("m3/s")[1], 0.283168466, 1e-9) << text;
  }
}

TEST_F(CsvReader, RefusesDatesThatCouldBeReadTwoWays) {
  const std::pair<const char*, const char*> cases[] = {
      {"t,q\n05/01/2024,1\n05/02/2024,1\n", "day or the month"},
      {"t,q\n45413.25,1\n45413.5,1\n", "a spreadsheet's number"},
      {"Date,q\n45413,1\n45414,1\n", "a spreadsheet's number"}};
  for (const auto& fault : cases) {
    CaseStart start;
    EXPECT_TRUE(fails_with([&] { SeriesTable(file(fault.first)).times_in("s", start); },
                           {"table.csv:2", fault.second}));
  }
}

TEST_F(CsvReader, TakesNoWordOfANameForARareUnit) {
  for (const char* name : {"level_dam", "Hm", "L", "stage at chain", "Zm"}) {
    EXPECT_EQ(SeriesTable(file(std::string("t,") + name + "\n0,2\n")).values_in("m")[0], 2) << name;
  }
}

TEST_F(CsvReader, RefusesAUnitThatIsUnknownOrOfAnotherKind) {
  const std::pair<const char*, const char*> cases[] = {
      {"t,rain (drops)\n0,1\n", "\"drops\""},
      {"t,rain (cfs)\n0,1\n", "no unit that can be converted to mm/h"},
      {"t,rain (mm)\n0,1\n", "is a depth"},
      {"t,rain_mm\n0,1\n", "is a depth"}};
  for (const auto& fault : cases) {
    EXPECT_TRUE(
        fails_with([&] { SeriesTable(file(fault.first)).values_in("mm/h"); }, {"table.csv:1", fault.second}));
  }
}

}  // namespace
}  // namespace fluvia::formats
