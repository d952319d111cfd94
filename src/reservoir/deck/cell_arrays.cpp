#include "reservoir/deck/cell_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {
namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN();

/// Each array with its default.
const std::map<std::string, double>& known_arrays() {
  static const auto all = [] {
    std::map<std::string, double> defaults;
    for (const std::string& name : words(
             "ACTNUM NTG MULTX MULTY MULTZ MULTX- MULTY- MULTZ- MULTPV FLUXNUM MULTNUM OPERNUM SATNUM PVTNUM "
             "EQLNUM FIPNUM ROCKNUM")) {
      defaults[name] = 1;
    }
    for (const std::string& name :
         words("DX DY DZ TOPS PORO PERMX PERMY PERMZ MINPVV PORV DEPTH TRANX TRANY TRANZ "
               "IMBNUM SWATINIT PRESSURE SWAT SGAS SOIL RS RV THCONR HEATCR DISPERC TEMPI SIGMAV DZMTRXV RSW "
               "RVW PRESLIM APERTURE PERMXY PERMYZ PERMZX")) {
      defaults[name] = none;
    }
    for (const std::string& name :
         words("SWL SWCR SWU SGL SGCR SGU SOWCR SOGCR KRW KRWR KRG KRGR KRO KRORW KRORG PCW PCG")) {
      defaults[name] = defaults["I" + name] = none;
    }
    for (const std::string& name : words(directional_arrays)) {
      for (const char* side : flow_side_names) defaults[name + side] = none;
    }
    for (const ModuleReader& module : known_modules())
      defaults.insert(module.arrays.begin(), module.arrays.end());
    return defaults;
  }();
  return all;
}

/// The name under which a radial grid's array is kept; any other's own.
std::string kept_name(const std::string& name) {
  static const std::map<std::string, std::string> twins{
      {"DR", "DX"},       {"DTHETA", "DY"},     {"PERMR", "PERMX"},   {"PERMTHT", "PERMY"},
      {"MULTR", "MULTX"}, {"MULTTHT", "MULTY"}, {"MULTR-", "MULTX-"}, {"MULTTHT-", "MULTY-"},
      {"TRANR", "TRANX"}, {"TRANTHT", "TRANY"}};
  if (name.starts_with("FIP") && name != "FIPOWG")
    return name.substr(0, 6);  // Three letters tell the sets apart.
  return twins.contains(name) ? twins.at(name) : name;
}

/// The new value from the old one, the source array's, and the record's two constants.
using Formula = double (*)(double old, double x, double a, double b);

// clang-format off
const std::map<std::string, Formula> array_formulas{
    {"EQUALS",   [](double, double, double a, double) { return a; }},
    {"ADD",      [](double old, double, double a, double) { return old + a; }},
    {"SCALE",    [](double old, double, double a, double) { return old * a; }},
    {"MINVALUE", [](double old, double, double a, double) { return std::max(old, a); }},
    {"MAXVALUE", [](double old, double, double a, double) { return std::min(old, a); }},
    {"COPY",     [](double, double x, double, double) { return x; }},
    {"MULTA",    [](double, double x, double a, double b) { return a * x + b; }},
    {"POLY",     [](double old, double x, double a, double b) { return old + a * std::pow(x, b); }},
    {"SLOG",     [](double, double x, double a, double b) { return std::pow(10, a + b * x); }},
    {"LOG10",    [](double, double x, double, double) { return std::log10(x); }},
    {"LOGE",     [](double, double x, double, double) { return std::log(x); }},
    {"INV",      [](double, double x, double, double) { return 1 / x; }},
    {"MULTX",    [](double, double x, double a, double) { return a * x; }},
    {"ADDX",     [](double, double x, double a, double) { return a + x; }},
    {"MINLIM",   [](double, double x, double a, double) { return std::max(x, a); }},
    {"MAXLIM",   [](double, double x, double a, double) { return std::min(x, a); }},
    {"MULTP",    [](double, double x, double a, double b) { return a * std::pow(x, b); }},
    {"ABS",      [](double, double x, double, double) { return std::abs(x); }},
    {"MULTIPLY", [](double old, double x, double, double) { return old * x; }},
};

/// Which items of an operation hold what; 0 where it has none.
struct Layout {
  const char* formula = nullptr;  ///< Null where `formula_item` names it.
  int target;
  int source = 0;
  int constant = 0;
  int box = 0;
  int region = 0;
  int region_array = 0;
  int formula_item = 0;
};

const std::map<std::string, Layout> layouts{
    {"EQUALS",   {.formula = "EQUALS", .target = 1, .constant = 2, .box = 3}},
    {"ADD",      {.formula = "ADD", .target = 1, .constant = 2, .box = 3}},
    {"MULTIPLY", {.formula = "SCALE", .target = 1, .constant = 2, .box = 3}},
    {"MINVALUE", {.formula = "MINVALUE", .target = 1, .constant = 2, .box = 3}},
    {"MAXVALUE", {.formula = "MAXVALUE", .target = 1, .constant = 2, .box = 3}},
    {"COPY",     {.formula = "COPY", .target = 2, .source = 1, .box = 3}},
    {"COPYBOX",  {.formula = "COPY", .target = 1}},
    {"EQUALREG", {.formula = "EQUALS", .target = 1, .constant = 2, .region = 3, .region_array = 4}},
    {"ADDREG",   {.formula = "ADD", .target = 1, .constant = 2, .region = 3, .region_array = 4}},
    {"MULTIREG", {.formula = "SCALE", .target = 1, .constant = 2, .region = 3, .region_array = 4}},
    {"COPYREG",  {.formula = "COPY", .target = 2, .source = 1, .region = 3, .region_array = 4}},
    {"OPERATE",  {.target = 1, .source = 9, .constant = 10, .box = 2, .formula_item = 8}},
    {"OPERATER", {.target = 1, .source = 4, .constant = 5, .region = 2, .region_array = 7, .formula_item = 3}},
};
// clang-format on

Formula formula_of(const Record& record, const Layout& layout) {
  if (layout.formula != nullptr) return array_formulas.at(layout.formula);
  const auto names = words("MULTA POLY SLOG LOG10 LOGE INV MULTX ADDX COPY MINLIM MAXLIM MULTP ABS MULTIPLY");
  return array_formulas.at(names[record.choice(layout.formula_item, names)]);
}

/// These may be given for the upper layers alone.
bool continues_downwards(const std::string& name) {
  return name == "TOPS" || name == "DX" || name == "DY" || name == "DZ";
}

}  // namespace

std::optional<double> CellArrays::default_of(const std::string& name) {
  if (known_arrays().contains(name)) return known_arrays().at(name);
  return name.starts_with("FIP") && name != "FIPOWG" ? std::optional(1.0) : std::nullopt;
}

std::vector<std::string> CellArrays::known_names() {
  std::vector<std::string> names;
  for (const auto& [name, fallback] : known_arrays()) names.push_back(name);
  return names;
}

std::vector<double>& CellArrays::operator[](const std::string& name) {
  const auto [at, is_new] = arrays_.try_emplace(name);
  if (is_new) at->second.assign(source_.lattice.size(), default_of(name).value());
  return at->second;
}

std::vector<double> CellArrays::take(const std::string& name, double unit) {
  std::vector<double> values = std::move((*this)[name]);
  arrays_.erase(name);
  for (double& value : values) value *= unit;
  return values;
}

void CellArrays::check(const std::string& name, int cell, double value, double low, double high) const {
  if (value >= low && value <= high) return;
  const auto set = last_set_.find(name);
  if (set == last_set_.end()) source_.fail(fmt::format("the deck gives no {}", name));
  const std::string place = source_.lattice.name(cell);
  throw InputError(set->second,
                   std::isnan(value)
                       ? fmt::format("{} has no value in cell {}", name, place)
                       : fmt::format("{} is {} in cell {}, but must be {} {}", name, value, place,
                                     value < low ? "at least" : "at most", value < low ? low : high));
}

std::vector<double> CellArrays::gather(const std::string& name, const std::vector<int>& cells, double unit,
                                       double low, double high) {
  const std::vector<double>& all = (*this)[name];
  std::vector<double> values(cells.size());
  for (std::size_t at = 0; at < cells.size(); ++at) {
    check(name, cells[at], all[cells[at]], low, high);
    values[at] = all[cells[at]] * unit;
  }
  return values;
}

const std::vector<double>& CellArrays::regions(const Record& record, int item) {
  const Keyword* const options = source_.find("GRIDOPTS");
  const bool multnum = options != nullptr && options->record().integer(2, 0) > 0;
  const int fallback = record.keyword() == "OPERATER" ? 2 : multnum || !has("FLUXNUM") ? 0 : 1;
  const std::vector<std::string> names{"MULTNUM", "FLUXNUM", "OPERNUM"};
  const bool is_any_array = record.keyword() == "OPERATER" && record.has(item);
  const std::string name =
      is_any_array ? array_name(record, item) : names[record.choice(item, names, fallback)];
  if (!has(name)) record.fail(fmt::format("it selects cells by {}, which has not been given", name));
  return arrays_.at(name);
}

void CellArrays::read(Section section, const Filter& wanted) {
  section_ = section;
  Box box = Box::whole(source_.lattice);
  for (Keyword& keyword : source_.keywords) {
    if (keyword.section != section) continue;
    if (keyword.name == "BOX") box = Box::read(source_, keyword.record(), 1, Box::whole(source_.lattice));
    if (keyword.name == "ENDBOX") box = Box::whole(source_.lattice);
    if (const std::string name = kept_name(keyword.name); default_of(name) && (!wanted || wanted(name)))
      assign(keyword, box);
    const auto layout = layouts.find(keyword.name);
    if (layout == layouts.end()) continue;
    // A record's defaulted limits are those of the record before it.
    Box last = box;
    for (const Record& record : keyword.records) {
      if (layout->second.box != 0) last = Box::read(source_, record, layout->second.box, last);
      if (is_skipped(record, layout->second.target)) continue;
      if (wanted && !wanted(array_name(record, layout->second.target))) continue;
      if (keyword.name == "COPYBOX") {
        copy_box(record, box);
      } else {
        operate(record, last);
      }
    }
  }
  keep_arrays(wanted);
}

void CellArrays::keep_arrays(const Filter& wanted) {
  for (auto& [key, values] : source_.kept_arrays) {
    const std::string& name = key.second;
    if (key.first != section_ || (wanted && !wanted(name))) continue;
    values =
        has(name) ? arrays_.at(name) : std::vector<double>(source_.lattice.size(), known_arrays().at(name));
    fill_from_tables(name, values);
  }
}

bool CellArrays::fill_from_tables(const std::string& name, std::vector<double>& array) const {
  const bool from_tables =
      table_value && find_keyword_row(name, section_)->allows(Section::props) && name != "SWATINIT";
  for (int cell = 0; from_tables && cell < std::ssize(array); ++cell) {
    if (std::isnan(array[cell])) array[cell] = table_value(name, cell);
  }
  return from_tables;
}

void CellArrays::assign(Keyword& keyword, const Box& box) {
  const deck::Numbers& numbers = single_table(keyword);
  const Lattice& lattice = source_.lattice;
  const bool is_whole = box.size() == lattice.size();
  const bool whole_layers = is_whole && continues_downwards(kept_name(keyword.name)) && !numbers.empty() &&
                            numbers.size() < box.size() && numbers.size() % lattice.stride(2) == 0;
  const std::string name = kept_name(keyword.name);
  const auto fractures_follow = [&] {
    return section_ == Section::grid && source_.find("DPGRID") != nullptr;
  };
  const bool matrix_alone = is_whole && 2 * numbers.size() == box.size() &&
                            (fractures_follow() || name == "SIGMAV" || name == "DZMTRXV");
  if (numbers.size() != box.size() && !whole_layers && !matrix_alone) {
    keyword.fail(fmt::format("has {} values, but the {} has {} cells ({} x {} x {})", numbers.size(),
                             is_whole ? "grid" : "box", box.size(), box.high[0] - box.low[0] + 1,
                             box.high[1] - box.low[1] + 1, box.high[2] - box.low[2] + 1));
  }
  std::vector<double> values = numbers.expand();
  keyword.tables.clear();
  for (int cell = 0; matrix_alone && cell < box.size() / 2; ++cell) values.push_back(double{values[cell]});
  std::vector<double>& array = (*this)[name];
  std::size_t next = 0;
  box.for_each(lattice, [&](int cell) {
    if (next < values.size() && !std::isnan(values[next])) array[cell] = values[next];
    ++next;
  });
  last_set_[name] = keyword.where;
}

bool CellArrays::is_skipped(const Record& record, int item) {
  const std::string name = record.word(item);
  const KeywordRow* const row = find_keyword_row(name, section_);
  const bool is_harmless = row != nullptr && row->support == Support::harmless;
  if (default_of(kept_name(name)) || !(is_harmless || source_.is_waived(name))) return false;
  source_.note(is_harmless ? fmt::format("Skipped {}: {}", name, row->reason)
                           : fmt::format("Waived the array {}", name));
  for (int other = 1; other <= record.size(); ++other) record.ignore({other});
  return true;
}

std::string CellArrays::array_name(const Record& record, int item) const {
  std::string name = kept_name(record.word(item));
  if (default_of(name)) return name;
  if (is_keyword_of_other_simulators(name)) record.fail(fmt::format("the array {} is not supported", name));
  record.fail(fmt::format("\"{}\" is not a supported array{}", name, suggestion(name, known_names())));
}

std::vector<double>& CellArrays::operand(const Record& record, int item) {
  const std::string name = array_name(record, item);
  const bool is_empty = !has(name) && std::isnan(*default_of(name));
  std::vector<double>& array = (*this)[name];
  if (!fill_from_tables(name, array) && is_empty) record.fail(fmt::format("{} has no values yet", name));
  return array;
}

void CellArrays::operate(const Record& record, const Box& box) {
  const Layout& layout = layouts.at(record.keyword());
  const std::string name = array_name(record, layout.target);
  if (!find_keyword_row(name, section_)->allows(section_)) {
    record.fail(fmt::format("{} cannot be changed in the {} section", name, deck::section_name(section_)));
  }
  const Formula formula = formula_of(record, layout);
  double a = 0;
  double b = 0;
  if (layout.formula_item != 0) {
    a = record.number(layout.constant, 0);
    b = record.number(layout.constant + 1, 0);
  } else if (layout.constant != 0) {
    a = record.number(layout.constant);
  }
  const std::vector<double>* const from = layout.source != 0 ? &operand(record, layout.source) : nullptr;
  const bool needs_old_value = std::isnan(formula(none, 1, 1, 1));
  std::vector<double>& array = needs_old_value ? operand(record, layout.target) : (*this)[name];
  const std::vector<double>* const numbers =
      layout.region != 0 ? &regions(record, layout.region_array) : nullptr;
  const int region = numbers != nullptr ? record.integer(layout.region) : 0;
  if (numbers != nullptr && std::ranges::count(*numbers, region) == 0)
    source_.note(
        fmt::format("{}: {}: no cell lies in region {}", record.where().text(), record.keyword(), region));
  (numbers != nullptr ? Box::whole(source_.lattice) : box).for_each(source_.lattice, [&](int cell) {
    if (numbers != nullptr && (*numbers)[cell] != region) return;
    array[cell] = formula(array[cell], from != nullptr ? (*from)[cell] : 0, a, b);
  });
  last_set_[name] = record.where();
}

void CellArrays::copy_box(const Record& record, const Box& box) {
  const Box from = Box::read(source_, record, 2, box);
  const Box to = Box::read(source_, record, 8, box);
  for (int axis = 0; axis < 3; ++axis) {
    if (from.high[axis] - from.low[axis] != to.high[axis] - to.low[axis])
      record.fail("the two boxes differ in size");
  }
  std::vector<double>& array = operand(record, 1);
  std::vector<double> values;
  from.for_each(source_.lattice, [&](int cell) { values.push_back(array[cell]); });
  auto next = values.begin();
  to.for_each(source_.lattice, [&](int cell) { array[cell] = *next++; });
}

}  // namespace fluvia::reservoir
