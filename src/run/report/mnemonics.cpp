#include "run/report/mnemonics.hpp"

#include <fnmatch.h>

#include <map>

namespace fluvia::run::report {
namespace {

bool fits_pattern(const std::string& mnemonic, const char* pattern) {
  return fnmatch(pattern, mnemonic.c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace

VectorLabel::VectorLabel(const std::string& label) : mnemonic(label.substr(0, label.find(':'))) {
  if (mnemonic.size() < label.size()) owner = label.substr(mnemonic.size() + 1);
}

std::string meaning_of(const std::string& mnemonic) {
  static const std::map<std::string, std::string> whole{{"BHP", "bottom-hole pressure"},
                                                        {"THP", "tubing-head pressure"},
                                                        {"PR", "pressure"},
                                                        {"WCT", "water cut"},
                                                        {"GOR", "gas-oil ratio"},
                                                        {"OE", "recovery factor"},
                                                        {"GMIP", "mass of gas in place"},
                                                        {"GMDS", "mass of dissolved gas"},
                                                        {"GKMO", "mobile gas"},
                                                        {"GKTR", "trapped gas"}};
  static const std::map<char, std::string> phases{
      {'O', "oil"}, {'W', "water"}, {'G', "gas"}, {'L', "liquid"}, {'V', "reservoir volume"}};
  static const std::map<std::string, std::string> endings{{"PR", " production rate"},
                                                          {"PT", " produced"},
                                                          {"IR", " injection rate"},
                                                          {"IT", " injected"},
                                                          {"IP", " in place"}};
  const std::string rest = mnemonic.empty() ? "" : mnemonic.substr(1);
  if (whole.contains(rest)) return mnemonic + ": " + whole.at(rest);
  if (rest.size() != 3 || !phases.contains(rest[0]) || !endings.contains(rest.substr(1))) return mnemonic;
  // Of a block, WPR and GPR are pressures.
  if (mnemonic[0] == 'B' && rest.ends_with("PR")) return mnemonic;
  return mnemonic + ": " + phases.at(rest[0]) + endings.at(rest.substr(1));
}

bool is_stepwise(const std::string& mnemonic) {
  if (is_in_place(mnemonic)) return false;
  return fits_pattern(mnemonic, "[FGWC]@([!U]?([A-Z])[PIF]R*|WCT*|GOR*|GLR*|OGR*|WGR*)") ||
         fits_pattern(mnemonic, "@([FA]AQR|[FA]NQR|R[OWG][PIF]R*)");
}

bool is_well_pressure(const std::string& mnemonic) { return mnemonic == "WBHP" || mnemonic == "WTHP"; }

bool is_in_place(const std::string& mnemonic) {
  return fits_pattern(mnemonic, "[FR]@([!U]IP*|GM@(IP|DS|GP|TR|MO)|GK@(MO|TR))");
}

}  // namespace fluvia::run::report
