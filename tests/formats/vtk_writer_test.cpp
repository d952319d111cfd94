#include "formats/vtk_writer.hpp"

#include "base/files.hpp"
#include "support/support.hpp"

namespace fluvia::formats {
namespace {

using testing::fails_with;

TEST(VtkSeries, DropsTheFramesAfterACheckpoint) {
  const TemporaryFolder folder;
  const auto index = folder.path() / "series.pvd";
  VtkSeries first(index);
  first.add(0.1, "a&b.vtu");
  first.add(2, "lost.vtu");
  VtkSeries(index, 1).add(3, "next.vtu");
  const std::string text = read_file(index);
  EXPECT_NE(text.find("timestep=\"0.1\" file=\"a&amp;b.vtu\""), std::string::npos);
  EXPECT_NE(text.find("next.vtu"), std::string::npos);
  EXPECT_EQ(text.find("lost.vtu"), std::string::npos);
  EXPECT_TRUE(fails_with([&] { VtkSeries(index, 3); }, {"series.pvd", "lost frames"}));
}

TEST(VtkWriter, RefusesAnArrayOfTheWrongLength) {
  const TemporaryFolder folder;
  VtkMesh mesh{{0, 0, 0, 1, 0, 0, 0, 1, 0}};
  mesh.add_cell(VtkCell::triangle, std::vector{0, 1, 2});
  EXPECT_TRUE(fails_with(
      [&] {
        write_vtu(folder.path() / "a.vtu", mesh, {{{"depth", {1, 2}}}});
      },
      {"depth has 2 values, not 1"}));
}

}  // namespace
}  // namespace fluvia::formats
