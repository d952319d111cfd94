#include <bit>
#include <cmath>
#include <random>

#include "base/files.hpp"
#include "formats/csv_reader.hpp"
#include "formats/csv_writer.hpp"
#include "formats/vtk_reader.hpp"
#include "support/support.hpp"

namespace fluvia::formats {
namespace {

class RoundTrip : public ::testing::Test {
 protected:
  /// Any finite double.
  double number() {
    const auto value = std::bit_cast<double>(random_());
    return std::isfinite(value) ? value : number();
  }

  /// Of the letters that mean something in CSV or XML.
  std::string name() {
    constexpr std::string_view letters = "\"',;<>&#/\\= a";
    std::string text = "n";
    for (int k = 0; k < 8; ++k) text += letters[random_() % letters.size()];
    return text + "e";
  }

  std::mt19937_64 random_{1};
  TemporaryFolder folder_;
};

TEST_F(RoundTrip, CsvKeepsNamesAndEveryBit) {
  const auto file = folder_.path() / "table.csv";
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector<std::string> header = {name(), name()};
    const std::vector<std::string> labels = {name(), name(), name()};
    const std::vector<double> values = {number(), number(), number()};
    CsvWriter writer(file, header);
    for (int row = 0; row < 3; ++row) writer.text(labels[row]).number(values[row]).end_row();
    writer.flush();
    const CsvTable table(file);
    ASSERT_EQ(table.header(), header) << read_file(file);
    ASSERT_EQ(table.numbers(1), values);
    for (int row = 0; row < 3; ++row) ASSERT_EQ(table.text(row, 0), labels[row]);
  }
}

TEST_F(RoundTrip, ANameIsNoFormulaInASpreadsheet) {
  const auto file = folder_.path() / "table.csv";
  CsvWriter(file, {"=1+1", "@SUM(A1)", "-2+cmd|x!y", "-12", "+3km"}).flush();
  EXPECT_EQ(read_file(file), "'=1+1,'@SUM(A1),'-2+cmd|x!y,-12,'+3km\n");
}

TEST_F(RoundTrip, VtkKeepsNamesAndEveryBit) {
  for (int trial = 0; trial < 50; ++trial) {
    VtkMesh mesh;
    VtkArray array{name()};
    for (int cell = static_cast<int>(random_() % 3000); cell >= 0; --cell) {
      mesh.points.insert(mesh.points.end(), {number(), number(), number()});
      mesh.add_cell(VtkCell::line, std::array{0, cell});
      array.values.push_back(number());
    }
    const std::string file = std::to_string(trial) + "<&\"'>.vtu";
    write_vtu(folder_.path() / file, mesh, {{array}, {}});
    VtkSeries(folder_.path() / "index.pvd").add(trial, file);
    const VtuFile read(read_vtk_series(folder_.path() / "index.pvd").at(0).file);
    ASSERT_EQ(read.field(array.name).values, array.values);
    ASSERT_EQ(read.mesh().points, mesh.points);
    ASSERT_EQ(read.mesh().connectivity, mesh.connectivity);
  }
}

}  // namespace
}  // namespace fluvia::formats
