#include "ode/case_files.hpp"

namespace fluvia::ode {
namespace {

/// A case whose drivers are the tables `a.csv` and `b.csv`.
Case driven_by(const std::string& a, const std::string& b, const std::string& more = "") {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.csv", a);
  write_file(folder.path() / "b.csv", b);
  write_file(folder.path() / "model.txt", "dx = a + b");
  write_file(folder.path() / "case.toml",
             "model.equations = 'model.txt'\ninitial.x = 0\ntime.end = 1\n" + more +
                 "\n[drivers]\na = 'a.csv'\nb = {file = 'b.csv', column = 'feed', unit = 'g/L'}");
  return read_case(folder.path() / "case.toml", {});
}

TEST(DriverTables, FindTheirColumnsByNameAndTakeTheModelsUnits) {
  const Case problem =
      driven_by("when,a\n2024-05-01,1\n2024-05-03 12:00,2\n", "other,Time (h),feed (mg/L)\n7,0,500\n8,36,0\n",
                "time.unit = 'day'\ntime.date = 2024-04-30");
  const std::vector<Driver>& drivers = problem.model.drivers;
  EXPECT_EQ(drivers[0].first_time, 1);
  EXPECT_EQ(drivers[0].last_time, 3.5);
  EXPECT_NEAR(drivers[1].last_time, 1.5, 1e-14);
  EXPECT_NEAR(drivers[1].pieces[0][PieceColumn::coefficients], 0.5, 1e-14);
}

TEST(DriverTables, NameTheModelsUnitIfTheCaseDoesNot) {
  const Case problem = driven_by("t (h),a\n0,1\n2,1\n", "hours,feed\n0,1\n3,1\n");
  EXPECT_EQ(problem.model.drivers[1].last_time, 3);
  EXPECT_NE(problem.notes[0].find("its times are in h"), std::string::npos);
}

TEST(DriverTables, AreRefusedIfTheirMeaningIsOpen) {
  const std::pair<const char*, std::vector<std::string>> faults[] = {
      {"t,feed\n2024-05-01,1\n", {"b.csv:2", "dates", "time.unit"}},
      {"day,feed\n0,1\n", {"b.csv:1", "in day, and another driver's in h", "time.unit"}},
      {"t,feed (m)\n0,1\n", {"b.csv:1", "converted to g/L"}},
      {"t,feed\n0,1\n1,-9999\n", {"b.csv:3", "no data"}}};
  for (const auto& fault : faults)
    EXPECT_TRUE(testing::fails_with([&] { driven_by("t (h),a\n0,1\n", fault.first); }, fault.second));
}

}  // namespace
}  // namespace fluvia::ode
