#include "targets.hpp"

#include <fstream>
#include <map>

#include "base/files.hpp"
#include "cfd/input/mesh.hpp"
#include "expr/derivative.hpp"
#include "expr/emit.hpp"
#include "expr/evaluator.hpp"
#include "expr/scope.hpp"
#include "flood/input/triangle_mesh.hpp"
#include "formats/equations.hpp"
#include "formats/sbml.hpp"
#include "formats/series.hpp"
#include "mhd/input/read_case.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/read_case.hpp"

namespace fluvia::fuzz {
namespace {

std::filesystem::path saved(const char* name, std::string_view bytes) {
  static const TemporaryFolder folder;
  std::ofstream(folder.path() / name, std::ios::binary) << bytes;
  return folder.path() / name;
}

void read_deck(std::string_view bytes) {
  const std::filesystem::path file = saved("CASE.DATA", bytes);
  // A large grid is no fault, but it is slow.
  for (const deck::Keyword& keyword : deck::parse(file, reservoir::keyword_syntax).keywords) {
    if ((keyword.name != "DIMENS" && keyword.name != "SPECGRID") || keyword.records.empty()) continue;
    const deck::Record& record = keyword.records[0];
    if (record.number(1) * record.number(2) * record.number(3) > 2000) return;
  }
  reservoir::read_case(file);
}

/// Two cells with an injector and a producer.
void read_small_deck(std::string_view solution, std::string_view schedule) {
  const std::string start = R"(RUNSPEC
DIMENS
2 1 1 /
OIL
WATER
GRID
EQUALS
DX 10 /
DY 10 /
DZ 10 /
TOPS 1000 /
PORO 0.2 /
PERMX 100 /
PERMY 100 /
PERMZ 100 /
/
PROPS
SWOF
0 0 1 0
1 1 0 0 /
PVTW
200 1 1e-4 1 0 /
PVCDO
200 1 1e-4 1 0 /
DENSITY
800 1000 1 /
ROCK
200 0 /
SOLUTION
)";
  const std::string wells = R"(
SCHEDULE
WELSPECS
I G 1 1 1* WATER /
P G 2 1 1* OIL /
/
COMPDAT
'*' 2* 1 1 OPEN 1* 1 0.2 /
/
WCONPROD
P OPEN ORAT 1 /
/
WCONINJE
I WATER OPEN RATE 1 /
/
)";
  const std::string text = start + std::string(solution) + wells + std::string(schedule) + "\nTSTEP\n1 1 /\n";
  read_deck(text);
}

void read_schedule(std::string_view bytes) { read_small_deck("EQUIL\n1000 200 2000 /", bytes); }

void read_restart(std::string_view bytes) {
  saved("BASE.UNRST", bytes);
  read_small_deck("RESTART\nBASE 1 /", "");
}

void read_gmsh(std::string_view bytes) {
  const std::filesystem::path file = saved("mesh.msh", bytes);
  const formats::MeshFile mesh = formats::read_gmsh(file);
  try {
    flood::connect_triangles(mesh, {});
  } catch (const InputError&) {
    cfd::read_mesh(file);
  }
}

/// The three files follow each other, with `%` between them.
void read_triangle(std::string_view bytes) {
  std::filesystem::path file;
  for (const char* name : {"mesh.node", "mesh.ele", "mesh.edge"}) {
    const std::string_view part = bytes.substr(0, bytes.find('%'));
    file = saved(name, part);
    bytes.remove_prefix(std::min(bytes.size(), part.size() + 1));
  }
  flood::connect_triangles(formats::read_triangle(file), {});
}

void read_formulas(std::string_view bytes) {
  const formats::Equations equations = formats::read_equations(saved("equations.txt", bytes));
  expr::Graph graph;
  expr::Scope scope(graph);
  const expr::Expr x = graph.variable("x");
  scope.bind("x", x);
  for (const formats::Equation& line : equations.definitions)
    scope.define(line.name, line.formula, line.where);
  scope.check_definitions();
  std::vector<expr::Expr> rates;
  for (const formats::Equation& line : equations.rates)
    rates.push_back(scope.parse(line.formula, line.where));
  expr::emit("out", expr::derivatives(rates, x));
  expr::Evaluator(rates, {x})(std::array{0.5});
}

void read_table(std::string_view bytes) {
  formats::SeriesTable table(saved("table.csv", bytes));
  formats::CaseStart start;
  table.times_in("s", start);
  table.values_in("m3/s");
}

const std::map<std::string, void (*)(std::string_view)> targets{
    {"actions", read_schedule},
    {"csv", read_table},
    {"deck", read_deck},
    {"formulas", read_formulas},
    {"gmsh", read_gmsh},
    {"par", [](std::string_view bytes) { mhd::read_dpecho_case(saved("case.par", bytes)); }},
    {"quantities", read_schedule},
    {"restart", read_restart},
    {"sbml", [](std::string_view bytes) { formats::read_sbml(saved("model.xml", bytes)); }},
    {"triangle", read_triangle}};

}  // namespace

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  for (const auto& target : targets) names.push_back(target.first);
  return names;
}

bool accepts(const std::string& target, std::string_view bytes) {
  try {
    targets.at(target)(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace fluvia::fuzz
