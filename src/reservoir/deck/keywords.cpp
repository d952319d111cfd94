#include "reservoir/deck/keywords.hpp"

#include <map>

#include "reservoir/deck/module_reader.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/source.hpp"

namespace fluvia::reservoir {
namespace {

using enum deck::Shape;
using enum Support;

constexpr std::string_view anywhere = "RGEPNSUH";
constexpr std::string_view table_sizes = "they size tables, which grow as needed here";
constexpr std::string_view reports = "they shape printed reports and messages";
constexpr std::string_view file_choices = "they choose among result files, which the settings do here";
constexpr std::string_view solver = "they steer another program's solvers and memory";

// clang-format off
constexpr KeywordRow listed_rows[] = {
    {"TITLE", anywhere, line},
    {"FILEUNIT PETOPTS", anywhere, record},
    {"OIL WATER GAS DISGAS VAPOIL METRIC FIELD LAB NOGRAV NONNC BLACKOIL CART RADIAL SPIDER DUALPORO DUALPERM GRAVDR", "R", flag},
    {"DIMENS START EQLOPTS SATOPTS ENDSCALE ROCKCOMP NUMRES UDQPARAM", "R", record},
    {"TABDIMS EQLDIMS GRIDOPTS PIMTDIMS", "R", record, partial, table_sizes},

    {"IMPORT", "GEPNS", file},
    {"GDFILE MESHFILE", "G", file},
    {"MESHPTS MESHCELL MESHFRAC APERTURE PERMXY PERMYZ PERMZX", "G", tables},
    {"MPFA", "R", record},
    {"TWOPOINT", "R", flag},
    {"BOX", "GEPNSH", record},
    {"ENDBOX", "GEPNSH", flag},
    {"EQUALS ADD MULTIPLY COPY MINVALUE MAXVALUE OPERATE EQUALREG ADDREG MULTIREG COPYREG OPERATER COPYBOX", "GEPNS", list},
    {"DX DY DZ TOPS DXV DYV DZV DEPTHZ COORD ZCORN ACTNUM PORO NTG PERMX PERMY PERMZ MINPVV", "G", tables},
    {"DR DTHETA DRV DTHETAV PERMR PERMTHT SIGMAV DZMTRXV NXFIN NYFIN NZFIN HXFIN HYFIN HZFIN", "G", tables},
    {"INRAD OUTRAD SIGMA DZMTRX CARFIN", "G", record},
    {"CIRCLE DPGRID ENDFIN", "G", flag},
    {"NODPPM", "RG", flag},
    {"MULTX MULTY MULTZ MULTX- MULTY- MULTZ-", "GEH", tables},
    {"MULTPV MULTR MULTTHT MULTR- MULTTHT-", "GE", tables},
    {"FLUXNUM MULTNUM OPERNUM", "GN", tables},
    {"PORV DEPTH TRANX TRANY TRANZ TRANR TRANTHT", "E", tables},
    {"SPECGRID COORDSYS GRIDUNIT MAPAXES MAPUNITS PINCH MINPV MINPORV JFUNC GDORIENT", "G", record},
    {"NEWTRAN OLDTRAN", "G", flag},
    {"FAULTS NNC AQUNUM AQUCON", "G", list},
    {"MULTFLT", "GEH", list},
    {"MULTREGT MULTREGP", "GE", list},
    {"EDITNNC EDITNNCR", "E", list},

    {"SWOF SGOF SLGOF SWFN SGFN SOF2 SOF3 SGWFN PVTO PVTG PVDO PVDG ROCKTAB AQUTAB", "P", tables},
    {"ROCK2D ROCK2DTR ROCKWNOD OVERBURD", "P", tables},
    {"PVTW PVCDO ROCK DENSITY GRAVITY STONE1EX SWOFLET SGOFLET", "P", rows},
    {"STONE STONE1 STONE2", "P", flag},
    {"SCALECRS EHYSTR ROCKOPTS TOLCRIT", "P", record},
    {"SWATINIT SWL SWCR SWU SGL SGCR SGU SOWCR SOGCR KRW KRWR KRG KRGR KRO KRORW KRORG PCW PCG ISWL ISWCR ISWU "
     "ISGL ISGCR ISGU ISOWCR ISOGCR IKRW IKRWR IKRG IKRGR IKRO IKRORW IKRORG IPCW IPCG", "P", tables},

    {"SATNUM IMBNUM PVTNUM EQLNUM FIPNUM ROCKNUM KRNUM FIP*", "N", tables},

    {"EQUIL", "S", rows},
    {"RESTART", "S", file},
    {"RSVD RVVD PBVD PDVD PRESSURE SWAT SGAS SOIL RS RV RSW RVW RSWVD PRESLIM", "S", tables},
    {"THPRES AQUANCON", "GS", list},
    {"AQUCT AQUFETP", "GPS", rows},
    {"RPTRST RPTSCHED", "SH", mnemonics, partial, "they choose the times and the fields of the restart file, and printed reports"},

    {"THERMAL TEMP CO2STORE H2STORE DISGASW VAPWAT DIFFUSE", "R", flag},
    {"THCONR HEATCR DISPERC", "G", tables},
    {"SPECHEAT SPECROCK OILVISCT WATVISCT GSF WSF", "P", tables},
    {"VISCREF WATDENT OILDENT GASDENT DIFFAWAT DIFFAGAS", "P", rows},
    {"SALINITY THCO2MIX", "P", record},
    {"TEMPI", "S", tables},
    {"RTEMP RTEMPA RTEMPVD TEMPVD", "PS", tables, partial, "isothermal black oil does not depend on temperature"},
    {"TRACERS", "R", record, partial, table_sizes},
    {"TRACER", "P", list},
    {"TVDP* TBLK*", "PS", tables},
    {"BCCON ROCKPROP ROCKCON", "G", list},
    {"COMPS NCOMPS EOS CNAMES", "RP", record},
    {"PRCORR", "P", flag},
    {"KVALUES", "R", flag},
    {"KVTABLE", "P", tables},
    {"TCRIT PCRIT VCRIT ZCRIT VCRITVIS ZCRITVIS MW ACF OMEGAA OMEGAB SSHIFT BIC LBCCOEF ZMFVD ZI", "P", tables},
    {"SPECHG SPECHH DIFFCOIL DIFFCGAS", "P", tables},
    {"STCOND", "P", record, partial, "black-oil tables already hold the surface conditions"},
    {"FIELDSEP", "S", list},

    {"TSTEP TIME", "H", tables},
    {"DATES WRFT WRFTPLT", "H", list},
    {"SKIPREST ENDACTIO", "H", flag},

    {"WELLDIMS REGDIMS AQUDIMS FAULTDIM VFPPDIMS VFPIDIMS WSEGDIMS SMRYDIMS UDQDIMS UDADIMS ACTDIMS "
     "UDTDIMS RIVRDIMS NETWORK LGR", "R", record, harmless, table_sizes},
    {"MESSAGES DEBUG EXTRAPMS MSGFILE FORMFEED MESSOPTS EPSDEBUG VFPCHK", anywhere, record, harmless, reports},
    {"WELDEBUG", "H", list, harmless, reports},
    {"NOWARN WARN RPTRUNSP", anywhere, flag, harmless, reports},
    {"RPTGRID RPTGRIDL RPTEDIT RPTPROPS RPTREGS RPTSOL RPTINIT RPTISOL OUTSOL", anywhere, mnemonics, harmless, reports},
    {"RUNSUM EXCEL SEPARATE NARROW RPTONLY RPTONLYO DATE MONITOR NOMONITO OFM LOTUS", "RUH", flag, harmless, reports},
    {"RPTSMRY SUMTHIN", "UH", record, harmless, reports},
    {"UNIFIN UNIFOUT UNIFOUTS UNIFINS MULTIN MULTOUT FMTIN FMTOUT INIT NOGGF NOINSPEC NORSSPEC INSPEC RSSPEC "
     "FILLEPS SAVE", anywhere, flag, harmless, file_choices},
    {"GRIDFILE", anywhere, record, harmless, file_choices},
    {"WWPAVE WPAVEDEP", "H", list, harmless, "the vectors WBP to WBP9 follow WPAVE in all wells, at their reference depths"},
    {"TRACITVD", "P", record, harmless, "it picks another program's flux limiter; tracers move by upwinding here"},
    {"NSTACK MEMORY PARALLEL CPR ZIPPY2 TUNINGDP WSEGITER NETBALAN", "RH", record, harmless, solver},
    {"SOLVDIRS SOLVDIMS PARAOPTS CVCRIT LSCRIT MATCORR DIMPES TUNINGH", anywhere, record, harmless, solver},
    {"SOLVNUM", "G", tables, harmless, solver},
    {"ZIPP2OFF IMPES IMPLICIT DIMPLICT FULLIMP AIM BIGMODEL", "RH", flag, harmless, solver},
    {"OPTIONS", "RH", record, harmless, "it switches details of another program's versions; OPM Flow skips it too"},
    {"NOSIM", "RH", flag, harmless, "it asks for a check without a run, which is --check here"},
    {"PARACHOR TBOIL", "P", tables, harmless, "they serve surface tension and correlations, which nothing here uses"},
    {"DATUM DATUMR", "S", tables, harmless, "they set the depth of reported potentials"},
    {"FIPOWG", "N", flag, harmless, "it reports the initial zones of oil, water and gas, whose vectors are not computed"},

    {"PYACTION", "H", opaque, refused,
     "it would run the deck's own code; drive the run from Python instead, with fluvia.reservoir.Simulation"},
};
// clang-format on

/// The first letter of a summary vector tells what follows it.
deck::Shape summary_shape(const std::string& name) {
  if (name == "ALL" || name == "GMWSET" || name == "STEPTYPE") return flag;
  if (is_user_quantity(name) && (name[0] == 'W' || name[0] == 'G')) return record;
  switch (name[0]) {
    case 'L':
      return name.size() > 3 && std::string_view("BCW").find(name[1]) != std::string_view::npos ? list : flag;
    case 'B':
    case 'C':
    case 'S': return list;
    case 'R': return name.size() >= 4 && name[2] == 'F' ? list : record;  // Flows name pairs of regions.
    case 'W':
      return name.size() == 5 && name.ends_with('L') && name != "WMCTL" ? list : record;  // Completions.
    case 'G':
    case 'A': return record;
    default: return flag;
  }
}

}  // namespace

bool KeywordRow::allows(deck::Section section) const {
  // Some decks start with keywords of RUNSPEC before they name it.
  return sections.find("RRGEPNSUH"[static_cast<int>(section)]) != std::string_view::npos;
}

std::span<const KeywordRow> keyword_table() {
  static const std::vector<KeywordRow> all = [] {
    std::vector<KeywordRow> table(std::begin(listed_rows), std::end(listed_rows));
    for (const ModuleReader& module : known_modules()) {
      table.push_back({.names = module.switch_keyword, .sections = "R", .shape = flag});
      table.insert(table.end(), module.keywords.begin(), module.keywords.end());
    }
    for (const CommandKeyword& keyword : command_keywords()) {
      table.push_back({.names = keyword.name,
                       .sections = keyword.sections,
                       .shape = keyword.shape,
                       .support = keyword.why_partial.empty() ? read : partial,
                       .reason = keyword.why_partial});
    }
    return table;
  }();
  return all;
}

const KeywordRow* find_keyword_row(const std::string& name, deck::Section section) {
  static const auto index = [] {
    std::map<std::string, const KeywordRow*> by_name;
    for (const KeywordRow& row : keyword_table()) {
      for (const std::string& keyword : words(row.names)) by_name[keyword] = &row;
    }
    for (const std::string& array : words(directional_arrays)) {
      for (const char* side : flow_side_names) by_name[array + side] = by_name.at(array);
    }
    by_name.erase("KRNUM");
    return by_name;
  }();
  auto found = index.find(name);
  for (const int stem : {4, 3}) {
    if (found == index.end()) found = index.find(name.substr(0, stem) + "*");
  }
  if (found == index.end()) return nullptr;
  const bool names_vector = section == Section::summary && (name == "TIME" || name == "CPR");
  return names_vector ? nullptr : found->second;
}

deck::Syntax keyword_syntax(const std::string& name, deck::Section section) {
  if (const KeywordRow* const row = find_keyword_row(name, section))
    return {row->shape, row->allows(section)};
  if (section != Section::summary) return {};
  return {summary_shape(name), false};
}

}  // namespace fluvia::reservoir
