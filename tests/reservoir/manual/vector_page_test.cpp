#include <fmt/format.h>

#include <functional>
#include <map>

#include "base/text.hpp"
#include "reference_page.hpp"
#include "reservoir/summary/quantities.hpp"

// The simulator says which vectors exist, and in which unit. This file adds their meanings, by stem: that is
// a mnemonic without the letters of its owner.

namespace fluvia::testing {
namespace {

using namespace reservoir;

using Meanings = std::map<std::string, std::string>;

struct VectorOwner {
  std::string letters;
  std::function<std::optional<Measure>(const std::string& stem)> measure;
};

/// An owner that has the quantities of all these look-ups.
template <class... LookUp>
VectorOwner vector_owner(const std::string& letters, LookUp... look_ups) {
  return {letters, [=](const std::string& stem) {
            std::optional<Measure> measure;
            const auto take = [&](const auto& quantity) {
              if (quantity && !measure) measure = quantity->measure;
            };
            (take(look_ups(stem)), ...);
            return measure;
          }};
}

const Meanings phase_names{{"O", "Oil"}, {"W", "Water"}, {"G", "Gas"}};
const Meanings ratio_names{{"WCT", "Water cut"},     {"WOR", "Water-oil ratio"},
                           {"GOR", "Gas-oil ratio"}, {"GLR", "Gas-liquid ratio"},
                           {"OGR", "Oil-gas ratio"}, {"WGR", "Water-gas ratio"}};

Meanings flow_meanings() {
  Meanings fluids = phase_names;
  fluids.insert({{"L", "Liquid"}, {"V", "Reservoir volume"}});
  const Meanings flows{
      {"PR", " production rate"}, {"PT", " produced"}, {"IR", " injection rate"}, {"IT", " injected"}};
  Meanings all;
  for (const auto& [fluid, name] : fluids) {
    for (const auto& [flow, what] : flows) all[fluid + flow] = name + what;
  }
  return all;
}

Meanings well_and_group_meanings() {
  Meanings all{
      {"BHP", "Bottom-hole pressure"},
      {"BHPH", "Bottom-hole pressure, observed"},
      {"THP", "Tubing-head pressure"},
      {"THPH", "Tubing-head pressure, observed"},
      {"ALQ", "Artificial lift"},
      {"EFF", "Efficiency"},
      {"EFFG", "Efficiency, with that of the groups"},
      {"MCTL",
       "Control: 1 oil, 2 water, 3 gas, 4 liquid, 5 reservoir volume, 6 THP, 7 BHP, -1 group, 0 none"},
      {"MCTP", "Control of production: 1 to 5 as for a well, -1 a higher group, 0 none"},
      {"STAT", "Status: 1 producer, 2 injector, 3 shut, 4 stopped"},
      {"MWPR", "Producers that flow"},
      {"MWIN", "Injectors that flow"},
      {"MWPT", "All producers"},
      {"MWIT", "All injectors"},
      {"PR", "Pressure: the field's mean, and a group's at its node of the network"}};
  const Meanings gases{{"GLI", "Lift gas"},
                       {"GS", "Gas sold"},
                       {"SG", "Gas sold"},
                       {"GC", "Gas consumed"},
                       {"GIM", "Gas imported"}};
  for (const auto& [stem, name] : gases)
    all.insert({{stem + "R", name + ", rate"}, {stem + "T", name + ", total"}});
  for (const auto& [stem, name] : ratio_names) all.insert({{stem, name}, {stem + "H", name + ", observed"}});
  for (const auto& [stem, name] : flow_meanings()) {
    all.insert({{stem, name},
                {stem + "H", name + ", observed"},
                {stem + "F", name + ", free"},
                {stem + "S", name + ", in solution"}});
  }
  for (const auto& [phase, name] : phase_names) {
    all[phase + "PP"] = name + " production potential";
    all[phase + "PI"] = all[phase + "IP"] = name + " injection potential";
    all["PI" + phase] = name + " productivity index";
  }
  return all;
}

Meanings region_meanings() {
  Meanings all{{"PR", "Pressure, weighted by hydrocarbon pore volume"},
               {"PRH", "Pressure, weighted by hydrocarbon pore volume"},
               {"PRP", "Pressure, weighted by pore volume"},
               {"RPV", "Pore volume"},
               {"HPV", "Hydrocarbon pore volume"},
               {"GMIP", "Mass of gas in place"},
               {"GMGP", "Mass of gas in the gas phase"},
               {"GMDS", "Mass of dissolved gas"},
               {"GMMO", "Mass of free gas above the residual saturation"},
               {"GMTR", "Mass of free gas below the residual saturation"},
               {"GKMO", "Mass of free gas in cells where it can move"},
               {"GKTR", "Mass of free gas in cells where its relative permeability is at most 10⁻⁶"}};
  for (const auto& [phase, name] : phase_names) {
    all.insert({{phase + "IP", name + " in place"},
                {phase + "IPL", name + " in place, in the liquid"},
                {phase + "IPG", name + " in place, in the gas"},
                {phase + "PV", name + "-filled pore volume"},
                {phase + "SAT", name + " saturation, mean"},
                {phase + "FR", name + " flow from one region of `FIPNUM` to another, net rate"},
                {phase + "FT", name + " flow from one region of `FIPNUM` to another, net total"}});
  }
  return all;
}

Meanings well_part_meanings() {
  Meanings all = flow_meanings();
  all.insert(ratio_names.begin(), ratio_names.end());
  all.insert({{"PR", "Pressure"}, {"PRD", "Pressure drop"}});
  for (const auto& [phase, name] : phase_names) all[phase + "FR"] = name + " flow rate, net";
  return all;
}

Meanings cell_meanings() {
  Meanings all{{"PR", "Pressure"},         {"RS", "Dissolved gas"},    {"RSW", "Gas dissolved in brine"},
               {"RV", "Vaporised oil"},    {"RVW", "Vaporised water"}, {"TEMP", "Temperature"},
               {"TCNFHEA", "Temperature"}, {"RPV", "Pore volume"}};
  for (const auto& [phase, name] : phase_names) {
    const std::string abbreviation = to_upper(name.substr(0, 3));
    all[phase + "PR"] = name + " pressure";
    all[phase + "SAT"] = all["S" + abbreviation] = name + " saturation";
    all[phase + "KR"] = all["KR" + phase] = name + " relative permeability";
    all[phase + "DEN"] = all["DEN" + phase] = name + " density";
    all[phase + "VIS"] = all["V" + abbreviation] = name + " viscosity";
  }
  return all;
}

/// Tries all stems of up to three letters, and each that exists with further letters.
void expect_all_have_meanings(const VectorOwner& owner, const Meanings& meanings,
                              const std::string& start = "") {
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    const std::string stem = start + letter;
    const bool exists = owner.measure(stem).has_value();
    ASSERT_TRUE(!exists || meanings.contains(stem)) << owner.letters << stem << " has no meaning here";
    if (exists || stem.size() < 3) expect_all_have_meanings(owner, meanings, stem);
  }
}

std::string vector_table(const std::string& title, const std::vector<VectorOwner>& owners,
                         const Meanings& meanings) {
  std::string table =
      fmt::format("\n## {}\n\n| Vectors | Meaning | METRIC | FIELD |\n|---|---|---|---|\n", title);
  for (const VectorOwner& owner : owners) expect_all_have_meanings(owner, meanings);
  for (const auto& [stem, meaning] : meanings) {
    std::vector<std::string> names;
    Measure measure = Measure::none;
    for (const VectorOwner& owner : owners) {
      const std::optional<Measure> found = owner.measure(stem);
      if (!found) continue;
      names.push_back(fmt::format("`{}{}`", owner.letters, stem));
      measure = *found;
    }
    if (names.empty()) continue;
    table += fmt::format("| {} | {} | {} | {} |\n", join(names, " "), meaning,
                         result_unit(measure, units::metric).name, result_unit(measure, units::field).name);
  }
  return table;
}

TEST(ReferencePages, ListTheSummaryVectors) {
  std::string page = R"(# Summary vectors

These vectors do not depend on the kind of reservoir model. [Reservoir results](../reservoir-output.md#summary-vectors) says how a deck asks for them,
and lists their variants. [Models beyond black oil](../reservoir-models.md) has those of heat, components, polymer and tracers.
)";
  const Case model;
  const auto of_cell = [&](const std::string& stem) { return cell_quantity(model, stem); };
  page +=
      vector_table("The field, groups and wells",
                   {vector_owner("F", group_quantity, well_count_quantity),
                    vector_owner("G", group_quantity, well_count_quantity), vector_owner("W", well_quantity)},
                   well_and_group_meanings());
  page += vector_table(
      "The field and regions",
      {vector_owner("F", region_quantity), vector_owner("R", region_quantity, region_flow_quantity)},
      region_meanings());
  page += vector_table("Connections and segments",
                       {vector_owner("C", connection_quantity), vector_owner("S", segment_quantity)},
                       well_part_meanings());
  page += vector_table("Cells", {vector_owner("B", of_cell)}, cell_meanings());
  page += vector_table("Analytic and numerical aquifers",
                       {vector_owner("AA", aquifer_quantity), vector_owner("AN", aquifer_quantity)},
                       {{"QR", "Rate of influx"}, {"QT", "Total influx"}, {"QP", "Pressure"}});
  expect_reference_page("vectors.md", page);
}

}  // namespace
}  // namespace fluvia::testing
