#include "formats/unit_names.hpp"

#include "support/support.hpp"

namespace fluvia::formats {
namespace {

TEST(UnitNames, ConvertsTheUnitsOfTheTrades) {
  struct Conversion {
    const char* from;
    const char* to;
    double factor;  // By the units' definitions.
  };
  const Conversion conversions[] = {{"ft", "m", 0.3048},
                                    {"Feet", "m", 0.3048},
                                    {"US survey foot", "m", 1200. / 3937},
                                    {"ftUS", "m", 1200. / 3937},
                                    {"metre", "m", 1},
                                    {"mAOD", "m", 1},
                                    {"cm above sea level", "m", 0.01},
                                    {"m NAVD 88", "m", 1},
                                    {"ft 1929", "m", 0.3048},
                                    {"mins", "s", 60},
                                    {"Hours", "s", 3600},
                                    {"H", "s", 3600},
                                    {"days since 2024-05-01", "s", 86400},
                                    {"wk", "days", 7},
                                    {"in/hr", "mm/h", 25.4},
                                    {"MM/DAY", "mm/h", 1. / 24},
                                    {"m s⁻¹", "mm/h", 3.6e6},
                                    {"kts", "m/s", 1852. / 3600},
                                    {"cfs", "m3/s", 0.028316846592},
                                    {"cms", "m3/s", 1},
                                    {"m^3/h", "m3/s", 1. / 3600},
                                    {"m**3 s**-1", "m3/s", 1},
                                    {"L/s", "m3/s", 1e-3},
                                    {"ML/d", "m3/s", 1000. / 86400},
                                    {"1000 cfs", "m3/s", 28.316846592},
                                    {"gpm", "m3/s", 3.785411784e-3 / 60},
                                    {"MPa", "BARSA", 10},
                                    {"psia", "BARSA", 0.0689475729},
                                    {"bar", "ATMA", 1 / 1.01325},
                                    {"bbl/d", "SM3/DAY", 0.158987295},
                                    {"MMscf/d", "MSCF/DAY", 1000},
                                    {"Sm³/h", "SM3/DAY", 24},
                                    {"scf/stb", "MSCF/STB", 1e-3},
                                    {"l/min", "SCC/HR", 6e4},
                                    {"%", "1", 0.01}};
  for (const auto& [from, to, factor] : conversions) {
    EXPECT_NEAR(leading_unit_factor(from, to).value_or(0) / factor, 1, 1e-6) << from;
  }
}

TEST(UnitNames, KnowsNoFactorBetweenUnlikeUnits) {
  const std::pair<const char*, const char*> pairs[] = {{"drops", "m"},    {"m/s", "m"}, {"mm per step", "m"},
                                                       {"m s-1", "m"},    {"Hz", "s"},  {"degC", "K"},
                                                       {"barg", "BARSA"}, {"", "m"},    {"m (", "s"}};
  for (const auto& [from, to] : pairs) EXPECT_FALSE(leading_unit_factor(from, to)) << from;
}

}  // namespace
}  // namespace fluvia::formats
