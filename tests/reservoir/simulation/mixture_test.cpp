#include "device/open_device.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

// Nine hydrocarbons, and water that a capillary pressure keeps off the kink at the end of its table.
// tests/cross holds this model's kernels against their limits on a GPU.
constexpr const char* nine_hydrocarbons = R"(RUNSPEC
DIMENS
4 1 2 /
METRIC
WATER
COMPS
9 /
GRID
EQUALS
DX 30 /
DY 10 /
DZ 10 /
PORO 0.25 /
PERMX 100 /
PERMY 100 /
PERMZ 100 /
TOPS 1000 4* 1 1 /
/
PROPS
TCRIT
126.2 304.1 190.6 305.3 369.8 425.1 469.7 507.6 617.7 /
PCRIT
34 73.8 46 48.7 42.5 38 33.7 30.3 21.1 /
ZCRIT
0.289 0.274 0.286 0.279 0.276 0.274 0.27 0.266 0.25 /
MW
28 44 16 30 44.1 58.1 72.2 86.2 142 /
ACF
0.037 0.224 0.011 0.099 0.152 0.2 0.252 0.301 0.49 /
ZI
0.01 0.02 0.22 0.05 0.05 0.05 0.05 0.1 0.45 /
RTEMP
90 /
PVTW
200 1 4e-5 0.4 0 /
ROCK
200 5e-5 /
SWOF
0.1 0 1 8
1 1 0 0 /
SGOF
0 0 1 0
0.9 1 0 0 /
SOLUTION
EQUIL
1000 150 1100 /
SCHEDULE
WELSPECS
I G 1 1 1* GAS /
P G 4 1 1* OIL /
/
COMPDAT
* 2* 1 2 OPEN 2* 0.2 /
/
WELLSTRE
LEAN 0.05 0.05 0.9 /
/
WCONINJE
I GAS OPEN RATE 3000 1* 400 /
/
WINJGAS
I STREAM LEAN /
/
WCONPROD
P OPEN BHP 5* 140 /
/
TSTEP
40 40 /
)";

// The reference device works as a GPU thread does: on one derivative, or a few equations, at a time.
TEST(LargeMixture, HasAnExactJacobianWhenWorkedInPasses) {
  const auto reference = device::open_device("reference");
  TestRun simulation(*reference, nine_hydrocarbons);
  expect_exact_jacobian(simulation);
}

}  // namespace
}  // namespace fluvia::reservoir
