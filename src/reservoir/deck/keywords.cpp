#include "reservoir/deck/keywords.hpp"

#include <map>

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
constexpr std::string_view rft = "they ask for an RFT file, which is not written";
constexpr std::string_view block_averages = "they define the vectors WBP to WBP9, which are not computed";
constexpr std::string_view further_regions =
    "they define further regions for reports, whose vectors are not computed";
constexpr std::string_view solver = "they steer another program's solvers and memory";

// clang-format off
constexpr KeywordRow listed_rows[] = {
    {"TITLE", anywhere, line},
    {"FILEUNIT PETOPTS", anywhere, record},
    {"OIL WATER GAS DISGAS VAPOIL METRIC FIELD LAB NOGRAV NONNC BLACKOIL CART", "R", flag},
    {"DIMENS START EQLOPTS SATOPTS ENDSCALE ROCKCOMP NUMRES", "R", record},
    {"TABDIMS EQLDIMS GRIDOPTS PIMTDIMS", "R", record, partial, table_sizes},

    {"BOX", "GEPNS", record},
    {"ENDBOX", "GEPNSH", flag},
    {"EQUALS ADD MULTIPLY COPY MINVALUE MAXVALUE OPERATE EQUALREG ADDREG MULTIREG COPYREG OPERATER COPYBOX", "GEPNS", list},
    {"DX DY DZ TOPS DXV DYV DZV DEPTHZ COORD ZCORN ACTNUM PORO NTG PERMX PERMY PERMZ MINPVV", "G", tables},
    {"MULTX MULTY MULTZ MULTX- MULTY- MULTZ- MULTPV", "GE", tables},
    {"FLUXNUM MULTNUM OPERNUM", "GN", tables},
    {"PORV DEPTH TRANX TRANY TRANZ", "E", tables},
    {"SPECGRID COORDSYS GRIDUNIT MAPAXES MAPUNITS PINCH MINPV MINPORV JFUNC GDORIENT", "G", record},
    {"NEWTRAN OLDTRAN", "G", flag},
    {"FAULTS NNC AQUNUM AQUCON", "G", list},
    {"MULTFLT MULTREGT MULTREGP", "GE", list},
    {"EDITNNC EDITNNCR", "E", list},

    {"SWOF SGOF SLGOF SWFN SGFN SOF2 SOF3 SGWFN PVTO PVTG PVDO PVDG ROCKTAB AQUTAB", "P", tables},
    {"PVTW PVCDO ROCK DENSITY GRAVITY STONE1EX SWOFLET SGOFLET", "P", rows},
    {"STONE STONE1 STONE2", "P", flag},
    {"SCALECRS EHYSTR ROCKOPTS TOLCRIT", "P", record},
    {"SWATINIT SWL SWCR SWU SGL SGCR SGU SOWCR SOGCR KRW KRWR KRG KRGR KRO KRORW KRORG PCW PCG ISWL ISWCR ISWU "
     "ISGL ISGCR ISGU ISOWCR ISOGCR IKRW IKRWR IKRG IKRGR IKRO IKRORW IKRORG IPCW IPCG", "P", tables},

    {"SATNUM IMBNUM PVTNUM EQLNUM FIPNUM ROCKNUM", "N", tables},

    {"EQUIL", "S", rows},
    {"RSVD RVVD PBVD PDVD PRESSURE SWAT SGAS SOIL RS RV", "S", tables},
    {"THPRES AQUANCON", "GS", list},
    {"AQUCT AQUFETP", "GPS", rows},
    {"RPTRST RPTSCHED", "SH", mnemonics, partial, "only how often cell fields are written is taken"},

    {"THERMAL TEMP CO2STORE H2STORE DISGASW VAPWAT DIFFUSE POLYMER", "R", flag},
    {"THCONR HEATCR DISPERC", "G", tables},
    {"SPECHEAT SPECROCK OILVISCT WATVISCT GSF WSF PLYVISC PLYADS", "P", tables},
    {"VISCREF WATDENT OILDENT GASDENT DIFFAWAT DIFFAGAS PLYROCK PLMIXPAR PLYMAX", "P", rows},
    {"SALINITY THCO2MIX", "P", record},
    {"PLYSHLOG", "P", headed},
    {"PLMIXNUM", "N", tables},
    {"SPOLY TEMPI", "S", tables},
    {"RTEMP RTEMPA RTEMPVD TEMPVD", "PS", tables, partial, "isothermal black oil does not depend on temperature"},
    {"TRACERS", "R", record, partial, table_sizes},
    {"TRACER", "P", list},
    {"TVDP* TBLK*", "PS", tables},
    {"BCCON", "G", list},
    {"COMPS NCOMPS EOS CNAMES", "RP", record},
    {"PRCORR", "P", flag},
    {"KVALUES", "R", flag},
    {"KVTABLE", "P", tables},
    {"TCRIT PCRIT VCRIT ZCRIT VCRITVIS ZCRITVIS MW ACF OMEGAA OMEGAB SSHIFT BIC LBCCOEF ZMFVD ZI", "P", tables},
    {"STCOND", "P", record, partial, "black-oil tables already hold the surface conditions"},
    {"FIELDSEP", "S", list},

    {"TSTEP TIME", "H", tables},
    {"GRUPNET", "H", list, partial, "a network limits only producers that are under WCONPROD and have a VFP table; with one it is refused"},
    {"DATES", "H", list},

    {"WELLDIMS REGDIMS AQUDIMS FAULTDIM VFPPDIMS VFPIDIMS WSEGDIMS SMRYDIMS UDQDIMS UDADIMS ACTDIMS "
     "UDTDIMS RIVRDIMS NETWORK", "R", record, harmless, table_sizes},
    {"MESSAGES DEBUG EXTRAPMS MSGFILE FORMFEED MESSOPTS EPSDEBUG VFPCHK", anywhere, record, harmless, reports},
    {"WELDEBUG", "H", list, harmless, reports},
    {"NOWARN WARN RPTRUNSP", anywhere, flag, harmless, reports},
    {"RPTGRID RPTGRIDL RPTEDIT RPTPROPS RPTREGS RPTSOL RPTINIT RPTISOL OUTSOL", anywhere, mnemonics, harmless, reports},
    {"RUNSUM EXCEL SEPARATE NARROW RPTONLY RPTONLYO DATE MONITOR NOMONITO OFM LOTUS", "RUH", flag, harmless, reports},
    {"RPTSMRY SUMTHIN", "UH", record, harmless, reports},
    {"UNIFIN UNIFOUT UNIFOUTS UNIFINS MULTIN MULTOUT FMTIN FMTOUT INIT NOGGF NOINSPEC NORSSPEC INSPEC RSSPEC "
     "FILLEPS SAVE", anywhere, flag, harmless, file_choices},
    {"GRIDFILE", anywhere, record, harmless, file_choices},
    {"WRFT", "H", record, harmless, rft},
    {"WRFTPLT", "H", list, harmless, rft},
    {"WPAVE", "H", record, harmless, block_averages},
    {"WWPAVE WPAVEDEP", "H", list, harmless, block_averages},
    {"NSTACK MEMORY PARALLEL CPR ZIPPY2 TUNINGDP WSEGITER NETBALAN", "RH", record, harmless, solver},
    {"SOLVDIRS SOLVDIMS PARAOPTS CVCRIT LSCRIT MATCORR DIMPES TUNINGH", anywhere, record, harmless, solver},
    {"SOLVNUM", "G", tables, harmless, solver},
    {"ZIPP2OFF IMPES IMPLICIT DIMPLICT FULLIMP AIM BIGMODEL", "RH", flag, harmless, solver},
    {"OPTIONS", "RH", record, harmless, "it switches details of another program's versions; OPM Flow skips it too"},
    {"NOSIM", "RH", flag, harmless, "it asks for a check without a run, which is --check here"},
    {"SKIPREST", "H", flag, harmless, "it acts only with RESTART, which is refused"},
    {"PARACHOR TBOIL", "P", tables, harmless, "they serve surface tension and correlations, which nothing here uses"},
    {"DATUM DATUMR", "S", tables, harmless, "they set the depth of reported potentials"},
    {"FIP*", "N", tables, harmless, further_regions},
    {"FIPOWG", "N", flag, harmless, further_regions},
    {"UDQPARAM", "R", record, harmless, "it acts only with UDQ, which is refused"},

    {"ACTION ACTIONG ACTIONR ACTIONS ACTIONW ACTIONX DELAYACT", "H", action, refused, "conditional actions"},
    {"RESTART LOAD", "RS", opaque, refused, "starting from another program's restart file"},
    {"UDQ", "H", opaque, refused, "user-defined quantities"},
};
// clang-format on

/// The first letter of a summary vector tells what follows it.
deck::Shape summary_shape(const std::string& name) {
  if (name == "ALL" || name == "GMWSET" || name == "STEPTYPE") return flag;
  switch (name[0]) {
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
