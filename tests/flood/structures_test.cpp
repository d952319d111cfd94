#include <algorithm>

#include "base/data.hpp"
#include "base/files.hpp"
#include "flood/cases.hpp"
#include "flood/input/read_case.hpp"
#include "flood/output/hazard.hpp"
#include "support/support.hpp"

namespace fluvia::flood {
namespace {

class Structures : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(Structures);

enum class Ground { raster, triangles, subgrid };
constexpr std::array every_ground = {Ground::raster, Ground::triangles, Ground::subgrid};

/// A rectangle of 100 by 20 m in cells of 10 m, under the keys of a case file. A sub-grid has pixels of 1 m.
Case reach(Ground kind, const Function& bed, const std::string& text) {
  const TemporaryFolder folder;
  CaseKeys keys(folder.path() / "case.toml");
  write_file(keys.file, "time.end = 1e5\n" + text);
  if (kind == Ground::triangles) {
    const TriangleMesh mesh = rectangle(Cells::triangles, 10, 2, {100, 20}, bed).terrain.mesh;
    MeshArrays arrays{.cells = {.corners_of_each = 3}};
    for (const Point& node : mesh.nodes)
      arrays.points.insert(arrays.points.end(), {node.x, node.y, bed(node.x, node.y)});
    for (const auto& corners : mesh.corners)
      std::ranges::copy(corners, std::back_inserter(arrays.cells.corners));
    keys.set("terrain.mesh", arrays);
    return read_case(keys);
  }
  const int pixels = kind == Ground::subgrid ? 10 : 1;
  NumberArray dem{rectangle(Cells::raster, 10 * pixels, 2 * pixels, {100, 20}, bed).terrain.bed,
                  {2 * pixels, 10 * pixels}};
  reverse_rows(dem.values, 2 * pixels);
  keys.set("terrain.dem", dem);
  keys.set("terrain.cell_size", 10.0 / pixels);
  keys.set("terrain.coarsen", pixels);
  return read_case(keys);
}

double level_ground(double, double) { return 0; }

double level_at(const TestRun& run, const Point& point) {
  const int cell = run.model.terrain.cell_at(point).value_or(0);
  return run.model.terrain.bed[cell] + run.model.pool(cell, run[Quantity::depth][cell]).height;
}

TEST_P(Structures, APoolDrainsOverAWeirByItsLaw) {
  // With a level pool, A dH/dt = -C L H^1.5. A low coefficient keeps the pool level.
  const std::string weir = R"(
    terrain.manning = 0.03
    initial.level = 1.5
    weir = [{ line = [[50, 0], [50, 20]], crest = 1, weir_coefficient = 0.5 }]
  )";
  const double head = 1 / square(1 / std::sqrt(0.5) + 0.5 * 20 * 60 / (2 * 1000));
  for (const Ground kind : every_ground) {
    Case model = reach(kind, level_ground, weir);
    for (int cell = 0; cell < model.terrain.cells(); ++cell)
      model.depth.values[cell] *= model.terrain.anchor(cell).x < 50;
    TestRun pool(model, device());
    const std::vector<double> depth = pool.until(60)[Quantity::depth];
    double spilled = 0;
    for (int cell = 0; cell < model.terrain.cells(); ++cell)
      spilled += (model.terrain.anchor(cell).x > 50) * depth[cell] * model.terrain.area(cell);
    EXPECT_NEAR(spilled / 1000, 0.5 - head, 0.01) << static_cast<int>(kind);
  }
}

const std::string all_structures = R"(
  terrain.manning = 0.03
  initial.level = 0.5
  levee = [{ line = [[40, 0], [40, 20]], crest = 2 }]
  breach = [{ x = 40, y = 10, level = 0.6, sill = 0.3, width = 6, duration = 10 }]
  bridge = [{ line = [[70, 0], [70, 20]], soffit = 0.4, deck = 1, blockage = 0.1 }]
  culvert = [{ from = [33, 5], to = [47, 5], diameter = 0.8, manning = 0.013 }]
  pump = [{ from = [25, 15], to = [85, 15], discharge = 0.5 }, { from = [95, 5], discharge = 0.25 }]
  section = [{ line = [[40, 0], [40, 20]] }]
  inflow = [{ x = 5, y = 5, discharge = 10, concentration = { even = 3, mixed = 5 } }]
  solute = [{ name = "even", initial = 3, dispersion = { along = 6, across = 0.6 } },
            { name = "mixed", initial = 2, dispersion = { along = 60, across = 6 } }]
)";

TEST_P(Structures, WaterAndSolutesBalanceThroughAllOfThem) {
  for (const Ground kind : every_ground) {
    TestRun run(reach(kind, level_ground, all_structures), device());
    const device::Counters before = device().counters();
    run.until(30);
    EXPECT_EQ(device().counters().allocations, before.allocations);
    for (int quantity = 0; quantity < 3; ++quantity) EXPECT_LT(run.imbalance(quantity), 1e-12) << quantity;
    for (const double even : run.concentration(0)) ASSERT_NEAR(even, 3, 1e-11);
    for (const double mixed : run.concentration(1)) ASSERT_NEAR(mixed, 3.5, 1.5 + 1e-11);
    const std::vector<double>& volumes = run.solver.meters().volumes();
    EXPECT_GT(volumes[0], 10) << "through the breach";
    EXPECT_GT(volumes[1], 3) << "through the culvert";
    EXPECT_NEAR(volumes[2], 0.5 * 30, 1e-11);
    EXPECT_NEAR(run.solver.balances()(Balances::water, Balances::boundary_out), 0.25 * 30, 1e-11);
  }
}

TEST_P(Structures, SubgridTerrainKeepsTheNormalDepthOfANarrowChannel) {
  const auto ditch = [](double x, double y) { return -0.004 * x + (std::abs(y - 4.5) < 0.5 ? 0 : 3); };
  const std::string ends = R"(
    terrain.manning = 0.03
    initial.level = 0.4
    boundary = { west = { discharge = 0.664 }, east = { slope = 0.004 } }
  )";
  const double normal_depth = std::pow(0.664 * 0.03 / std::sqrt(0.004), 0.6);
  for (const auto precision : {device::Precision::double_, device::Precision::single}) {
    TestRun channel(reach(Ground::subgrid, ditch, ends), device(), precision);
    EXPECT_NEAR(level_at(channel.until(200), {55, 5}), normal_depth - 0.004 * 55, 0.02);
  }
}

TEST(Hazard, EachLimitRaisesTheClassAlone) {
  EXPECT_EQ(hazard_class(0.3, 1, 0.3), 1);
  EXPECT_EQ(hazard_class(0.4, 0.1, 0.04), 2);
  EXPECT_EQ(hazard_class(1, 0.5, 0.5), 3);
  EXPECT_EQ(hazard_class(1, 0.7, 0.7), 4);
  EXPECT_EQ(hazard_class(0.1, 2.5, 0.25), 5);
  EXPECT_EQ(hazard_class(4.5, 0, 0), 6);
}

}  // namespace
}  // namespace fluvia::flood
