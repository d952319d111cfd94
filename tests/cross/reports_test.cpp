#include "cross/reports.hpp"

#include "support/support.hpp"

// The checks must notice the faults that they are there for.

namespace fluvia::cross {
namespace {

constexpr const char* planted_faults = R"(
struct Spec { using Scalar = float; };
struct Sound {
  using Launch = Items<>;
  View<float> x;
  template <class> FLUVIA_FN void run(int i) const { x[i] = sin(x[i]) * 0.1F; }
};
struct BareLiteral : Sound {
  template <class> FLUVIA_FN void run(int i) const { x[i] *= 0.1; }
};
struct Hoarder : Sound {
  template <class> FLUVIA_FN void run(int i) const {
    Array<float, 600> kept;
    FLUVIA_UNROLL for (int k = 0; k < 600; ++k) kept[k] = x[i + k];
    x[2 * i] = 0;
    FLUVIA_UNROLL for (int k = 0; k < 600; ++k) x[3 * i + k] = kept[k];
  }
};)";

const device::ModuleSource planted{
    "planted",
    {},
    planted_faults,
    {{"fluvia::Sound", 16}, {"fluvia::BareLiteral", 16}, {"fluvia::Hoarder", 16}}};

TEST(Nvidia, ReportsPlantedDoublesAndSpills) {
  const auto reports = report(*device::Nvrtc::find(90, 13990), 90, planted);
  EXPECT_FALSE(reports[0].doubles);
  EXPECT_TRUE(reports[1].doubles);
  EXPECT_EQ(reports[0].spilled_bytes, 0);
  EXPECT_GT(reports[2].spilled_bytes, 0);
}

TEST(Amd, ReportsPlantedSpills) {
  const auto reports = report(*device::Hiprtc::find(), "gfx90a", planted);
  EXPECT_EQ(reports[0].spilled_bytes, 0);
  EXPECT_GT(reports[2].spilled_bytes, 0);
}

}  // namespace
}  // namespace fluvia::cross
