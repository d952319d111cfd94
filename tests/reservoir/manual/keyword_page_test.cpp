#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "item_tables.hpp"
#include "reference_page.hpp"
#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/layouts.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"

// The reader says which keywords exist, with their sections, layouts and defaults. This file adds the
// meanings of those that are plain runs of numbers.

namespace fluvia::testing {
namespace {

using namespace reservoir;

struct RunOfNumbers {
  std::string keywords;
  std::string meaning;
  std::string unit = {};
};

// clang-format off
const std::vector<RunOfNumbers> cell_arrays{
    {"DX DY DZ DR", "The size of a block", "m; ft"},
    {"DTHETA", "The angle of a sector", "degrees"},
    {"TOPS", "The depth of a block's top; the upper layer is enough", "m; ft"},
    {"DEPTH", "The depth of the centre, in place of the geometry's", "m; ft"},
    {"ACTNUM", "0 removes the cell"},
    {"PORO", "Porosity"},
    {"NTG", "Net-to-gross ratio"},
    {"PERMX PERMY PERMZ PERMR PERMTHT", "Permeability", "mD"},
    {"PERMXY PERMYZ PERMZX", "The other parts of a full tensor", "mD"},
    {"PORV", "Pore volume, in place of the geometry's", "rm³; rb"},
    {"MINPVV", "The least pore volume of an active cell", "rm³; rb"},
    {"MULTPV", "A factor on the pore volume"},
    {"TRANX TRANY TRANZ TRANR TRANTHT", "The transmissibility to the next cell", "cP rm³/(day bar); cP rb/(day psi)"},
    {"MULTX MULTY MULTZ MULTR MULTTHT", "A factor on that"},
    {"MULTX- MULTY- MULTZ- MULTR- MULTTHT-", "A factor on that to the cell before"},
    {"APERTURE", "The width of a fracture in a mesh", "m; ft"},
    {"SIGMAV", "The shape factor of the matrix blocks", "1/m²; 1/ft²"},
    {"DZMTRXV", "The height of the matrix blocks", "m; ft"},
    {"THCONR", "The thermal conductivity of the filled rock", "kJ/(m day K); Btu/(ft day °F)"},
    {"HEATCR", "The heat capacity of the rock", "kJ/(m³ K); Btu/(ft³ °F)"},
    {"DISPERC", "Dispersivity", "m; ft"},
    {"SWL SWCR SWU SGL SGCR SGU SOWCR SOGCR", "The lowest, critical and highest saturations; by default the table's"},
    {"KRW KRG KRO", "The greatest relative permeability; by default the table's"},
    {"KRWR KRGR KRORW KRORG", "The relative permeability where the other phase is critical; by default the table's"},
    {"PCW PCG IPCW IPCG", "The greatest capillary pressure; by default the table's", "bar; psi"},
    {"ISWL ISWCR ISWU ISGL ISGCR ISGU ISOWCR ISOGCR IKRW IKRWR IKRG IKRGR IKRO IKRORW IKRORG",
     "The same end points for imbibition, as are `IPCW` and `IPCG`"},
    {"SWATINIT", "A water saturation to which `EQUIL` scales the capillary pressure"},
    {"SATNUM PVTNUM ROCKNUM EQLNUM PLMIXNUM MISCNUM", "The number of the cell's table or record"},
    {"IMBNUM KRNUM", "Its table for imbibition, or for one direction; by default `SATNUM`"},
    {"FIPNUM FIP*", "Its region for results"},
    {"MULTNUM FLUXNUM OPERNUM", "Its region for operations and multipliers"},
    {"PRESSURE", "The initial pressure", "bar; psi"},
    {"PRESLIM", "A limit, against which the pressure is reported", "bar; psi"},
    {"SWAT SOIL SGAS SSOL", "An initial saturation"},
    {"RS RSW", "The initial gas in the oil, or in the brine", "sm³/sm³; Mscf/stb"},
    {"RV RVW", "The initial oil, or water, in the gas", "sm³/sm³; stb/Mscf"},
    {"TEMPI", "The initial temperature", "°C; °F"},
    {"SALT SPOLY", "The initial salt, or polymer, in the water", "kg/sm³; lb/stb"},
    {"SPOLYMW", "The polymer's initial molecular weight", "as in `PLYMWINJ`"},
    {"TBLK*", "A tracer's initial concentration"},
};

const std::vector<RunOfNumbers> other_numbers{
    {"DXV DYV DZV DRV", "The size of each row of blocks", "m; ft"},
    {"DTHETAV", "The angle of each sector", "degrees"},
    {"DEPTHZ", "The depth of the top of each pillar", "m; ft"},
    {"COORD", "The x, y and depth of the top and the bottom of each pillar", "m; ft"},
    {"ZCORN", "The depth of each corner of each cell", "m; ft"},
    {"MESHPTS", "The x, y and depth of each point of a [mesh](../decks.md#unstructured-grids)", "m; ft"},
    {"MESHCELL MESHFRAC", "For each cell or fracture, a count and its points"},
    {"NXFIN NYFIN NZFIN", "The local cells in each row of hosts"},
    {"HXFIN HYFIN HZFIN", "The relative width of each row of local cells"},
    {"RTEMP RTEMPA", "The initial temperature of all cells", "°C; °F"},
    {"TCRIT", "Each component's critical temperature", "K; °R"},
    {"PCRIT", "Its critical pressure", "bar; psi"},
    {"VCRIT VCRITVIS", "Its critical volume, for the viscosity", "m³/kmol; ft³/lbmol"},
    {"ZCRIT ZCRITVIS", "Its critical compressibility factor, in place of that"},
    {"MW", "Its molar mass", "g/mol"},
    {"ACF", "Its acentric factor"},
    {"OMEGAA OMEGAB SSHIFT", "Its constants in the equation of state, and its volume shift"},
    {"SPECHG", "Its specific heat as an ideal gas", "kJ/(kg K); Btu/(lb °F)"},
    {"SPECHH", "The slope of that", "kJ/(kg K²); Btu/(lb °F²)"},
    {"DIFFCOIL DIFFCGAS", "Its diffusivity in the oil, or in the gas", "m²/day; ft²/day"},
    {"ZI", "Its initial mole fraction"},
    {"BIC", "The interaction coefficients, as a lower triangle without its diagonal"},
    {"LBCCOEF", "The five coefficients of the viscosity of Lohrenz, Bray and Clark"},
    {"BDENSITY", "The brine's density at the surface, for each row of `PVTWSALT`", "kg/m³; lb/ft³"},
    {"TSTEP", "The length of each report step", "days"},
    {"TIME", "The time of each report, from the start", "days"},
};
// clang-format on

std::string as_code(const std::vector<std::string>& names) { return "`" + join(names, "` `") + "`"; }

std::string sections_of(const KeywordRow& row) {
  std::vector<std::string> names;
  for (int section = 1; section <= static_cast<int>(Section::schedule); ++section) {
    if (row.allows(Section{section})) names.emplace_back(deck::section_name(Section{section}));
  }
  return names.size() == static_cast<std::size_t>(Section::schedule) ? "Any" : join(names, ", ");
}

/// The keywords of the rows that `key` gives a text for, in order, under each text.
template <class Key>
std::map<std::string, std::vector<std::string>> keywords_by(const Key& key) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const KeywordRow& row : keyword_table()) {
    if (key(row).empty()) continue;
    std::vector<std::string>& names = groups[key(row)];
    std::ranges::copy(words(row.names), std::back_inserter(names));
    std::ranges::sort(names);
  }
  return groups;
}

bool is_read(const KeywordRow& row) {
  return row.support == Support::read || row.support == Support::partial;
}

std::string index_of_keywords() {
  std::string text = "\n## Read\n\n| Sections | Keywords |\n|---|---|\n";
  for (const auto& [sections, names] :
       keywords_by([](const KeywordRow& row) { return is_read(row) ? sections_of(row) : ""; }))
    text += fmt::format("| {} | {} |\n", sections, as_code(names));
  for (const Support support : {Support::harmless, Support::refused}) {
    text += fmt::format("\n## {}\n\n| Keywords | Why |\n|---|---|\n",
                        support == Support::harmless ? "Skipped" : "Refused");
    const auto reason = [&](const KeywordRow& row) {
      return std::string(row.support == support ? row.reason : "");
    };
    for (const auto& [why, names] : keywords_by(reason))
      text += fmt::format("| {} | {}{} |\n", as_code(names), to_upper(why.substr(0, 1)), why.substr(1));
  }
  return text + "\nA keyword that this page does not name is refused too.\n";
}

std::string table_of_arrays() {
  std::string text = R"(
## Arrays

Each has a number for every cell of the grid or of the `BOX`, with I running fastest.

| Keywords | Meaning | Unit | Default |
|---|---|---|---|
)";
  for (const RunOfNumbers& array : cell_arrays) {
    const std::vector<std::string> names = words(array.keywords);
    const double fallback = CellArrays::default_of(names.front()).value_or(NAN);
    text += fmt::format("| {} | {} | {} | {} |\n", as_code(names), array.meaning, array.unit,
                        std::isnan(fallback) ? "" : fmt::format("{}", fallback));
  }
  text += "\n## Other runs of numbers\n\n| Keywords | Meaning | Unit |\n|---|---|---|\n";
  for (const RunOfNumbers& run : other_numbers)
    text += fmt::format("| {} | {} | {} |\n", as_code(words(run.keywords)), run.meaning, run.unit);
  return text;
}

bool is_table(const KeywordLayout& layout) {
  const deck::Shape shape = find_keyword_row(words(layout.keywords).front(), Section::props)->shape;
  return shape == deck::Shape::tables || shape == deck::Shape::headed;
}

std::vector<KeywordLayout> sorted_layouts() {
  std::vector<KeywordLayout> layouts = keyword_layouts();
  std::ranges::sort(layouts, {}, &KeywordLayout::keywords);
  return layouts;
}

std::string table_of_columns() {
  std::string text = R"(
## Tables

Each region has a table, whose first column rises. In `PVTO` and `PVTG` a record has one value of the first column, and rows of the others.

| Keywords | Columns |
|---|---|
)";
  for (const KeywordLayout& layout : sorted_layouts()) {
    if (!is_table(layout)) continue;
    std::vector<std::string> columns;
    for (const Item& item : layout.items) {
      const std::string unit = units_of_item(item);
      columns.push_back(name_of_item(item) + (unit.empty() ? "" : " (" + unit + ")"));
    }
    text += fmt::format("| {} | {} |\n", as_code(words(layout.keywords)), join(columns, ", "));
  }
  return text;
}

TEST(ReferencePages, ListTheKeywords) {
  const std::string head = R"(# Keywords

These are all the keywords of a [deck](../decks.md), but for the [summary vectors](vectors.md). A star stands for any ending. Other pages have
the items of records [before the schedule](records.md) and [in it](schedule.md). A unit is that of METRIC decks, and then that of FIELD decks.
)";
  expect_reference_page("keywords.md", head + index_of_keywords() + table_of_arrays() + table_of_columns());
}

TEST(ReferencePages, ListTheItemsBeforeTheSchedule) {
  std::string page = R"(# Records before the schedule

Each table lists the items of one record. A unit is that of METRIC decks, and then that of FIELD decks. An item without a default must be
given. "Skipped" marks an item that cannot change the answer, and "only" one that is supported with that value alone.
[Items](../items.md) has the keywords of dimensions, options and operations, and those whose records differ from one another.
)";
  for (const KeywordLayout& layout : sorted_layouts()) {
    if (!is_table(layout)) page += item_table(join(words(layout.keywords), ", "), layout.items);
  }
  expect_reference_page("records.md", page);
}

TEST(ReferencePages, DescribeTheDataOfEveryKeyword) {
  std::set<std::string, std::less<>> described;
  for (const auto* runs : {&cell_arrays, &other_numbers}) {
    for (const RunOfNumbers& run : *runs)
      std::ranges::copy(words(run.keywords), std::inserter(described, described.end()));
  }
  for (const CommandKeyword& keyword : command_keywords()) described.emplace(keyword.name);
  const std::string irregular = read_file(project_file("docs/items.md"));
  for (const KeywordRow& row : keyword_table()) {
    if (!is_read(row) || row.shape == deck::Shape::flag) continue;
    for (const std::string& name : words(row.names)) {
      const bool is_irregular = irregular.find("`" + name + "`") != std::string::npos;
      EXPECT_TRUE(described.contains(name) || !layout_of(name).empty() || is_irregular) << name;
    }
  }
}

}  // namespace
}  // namespace fluvia::testing
