#include "reservoir/simulation/decks.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "reservoir/deck/read_case.hpp"

namespace fluvia::reservoir {

std::string RowDeck::text() const {
  return fmt::format(R"(RUNSPEC
DIMENS
{0} 1 1 /
OIL
WATER
METRIC
START
1 JAN 2020 /
GRID
DX
{0}*{1} /
DY
{0}*10 /
DZ
{0}*10 /
TOPS
{0}*1000 /
PORO
{0}*0.25 /
PERMX
{0}*100 /
PERMY
{0}*100 /
PERMZ
{0}*100 /
PROPS
SWOF
0 0 1 0
1 1 0 0 /
PVTW
200 1 {2} 1 0 /
PVCDO
200 1 {2} 2 0 /
ROCK
200 0 /
DENSITY
800 1000 1 /
SOLUTION
PRESSURE
{0}*200 /
SWAT
{0}*{3} /
{4}
SCHEDULE
{5}
END
)",
                     cells, length / cells, compressibility, water_saturation, solution, schedule);
}

constexpr const char* layered_model = R"(RUNSPEC
DIMENS
3 2 6 /
OIL
WATER
GAS
DISGAS
VAPOIL
METRIC
ENDSCALE
/
SATOPTS
HYSTER /
EQLOPTS
THPRES /
EQLDIMS
2 /
TABDIMS
2 /
START
1 JAN 2020 /
GRID
DX
36*100 /
DY
36*100 /
DZ
36*10 /
TOPS
6*2000 /
PORO
36*0.2 /
PERMX
6*200 6*50 6*300 6*80 6*150 6*100 /
PERMY
36*120 /
PERMZ
36*15 /
PROPS
SWOF
0.15 0 1 1.2
0.3 0.03 0.6 0.5
0.55 0.2 0.15 0.2
0.8 0.55 0 0.05
1 1 0 0 /
0.15 0 1 0.8
0.3 0.03 0.5 0.3
0.55 0.2 0.06 0.1
0.7 0.4 0 0.04
1 1 0 0 /
SGOF
0 0 1 0
0.04 0 0.8 0.01
0.4 0.25 0.12 0.1
0.7 0.7 0 0.25
0.85 0.95 0 0.4 /
0 0 1 0
0.25 0 0.3 0.02
0.4 0.1 0.12 0.05
0.7 0.6 0 0.2
0.85 0.95 0 0.4 /
EHYSTR
0.1 2 1* 0.1 BOTH /
SCALECRS
YES /
SWCR
18*0.2 18*0.24 /
KRWR
36*0.45 /
PVTW
200 1.02 4e-5 0.4 1e-4 /
PVTO
20 40 1.08 1.5
   400 1.04 2.0 /
80 150 1.24 0.9
   400 1.19 1.2 /
130 250 1.38 0.65
   400 1.34 0.78 /
200 400 1.57 0.5
   500 1.54 0.55 /
/
PVTG
40 1e-5 0.03 0.013
   0 0.0299 0.0129 /
150 6e-5 0.0075 0.018
   0 0.0074 0.0175 /
250 1.8e-4 0.0047 0.026
   0 0.0046 0.024 /
450 4e-4 0.0033 0.04
   0 0.0031 0.035 /
/
ROCK
200 5e-5 /
DENSITY
850 1030 0.9 /
REGIONS
SATNUM
36*1 /
IMBNUM
36*2 /
EQLNUM
1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 1 1 2 /
SOLUTION
EQUIL
2010 200 2050 0 2010 0 1 1 0 /
2010 203 2050 0 2010 0 1 1 0 /
RSVD
2010 105
2060 90 /
2010 106.5
2060 90 /
RVVD
1990 1e-4
2010 1.2e-4 /
1990 1e-4
2010 1.2e-4 /
THPRES
1 2 1* /
/
SCHEDULE
DRSDT
0.05 /
)";

std::string layered_deck(const std::string& schedule) { return layered_model + schedule + "\nEND\n"; }

std::string layered_wells() {
  return R"(VFPPROD
1 2000 LIQ WCT GOR THP 1* METRIC BHP /
10 1000 3000 /
10 50 /
0 1 /
50 2000 /
0 /
1 1 1 1 140 160 220 /
1 1 2 1 120 145 215 /
1 2 1 1 170 190 240 /
1 2 2 1 150 175 235 /
2 1 1 1 185 205 265 /
2 1 2 1 165 190 260 /
2 2 1 1 215 235 285 /
2 2 2 1 195 220 280 /
WELSPECS
P G 1 1 2015 OIL /
W G 3 2 2045 WATER /
I G 3 1 2005 GAS /
/
COMPDAT
P 1 1 2 4 OPEN 2* 0.2 /
W 3 2 4 6 OPEN 2* 0.2 /
I 3 1 1 1 OPEN 2* 0.2 /
/
WELSEGS
P 2015 0 1e-5 INC HFA HO /
2 4 1 1 10 10 0.08 1e-4 /
/
COMPSEGS
P /
1 1 2 1 5 15 /
1 1 3 1 15 25 /
1 1 4 1 25 35 /
/
WCONPROD
P OPEN THP 5* 50 35 1 /
/
WCONINJE
W WATER OPEN RATE 300 1* 400 /
I GAS OPEN RATE 60000 1* 400 /
/
)";
}

Case case_of(const std::string& deck) {
  const TemporaryFolder folder;
  write_file(folder.path() / "TEST.DATA", deck);
  return read_case(folder.path() / "TEST.DATA").model;
}

Readings TestRun::next_report() {
  do {
    simulator.step(unlimited, true);
  } while (!simulator.at_report_time());
  return simulator.results();
}

Readings TestRun::finish() {
  while (!simulator.finished()) simulator.step(unlimited, true);
  return simulator.results();
}

SimulatorOptions strict_options(double longest_step_days) {
  SimulatorOptions options;
  options.newton.cell_tolerance = 1e-7;
  options.newton.relaxed_share = 0;
  options.newton.balance_tolerance = 1e-10;
  options.newton.linear_reduction = 1e-6;
  options.steps.longest = longest_step_days * day;
  return options;
}

}  // namespace fluvia::reservoir
