#include "reservoir/deck/multipliers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "reservoir/deck/items.hpp"

namespace fluvia::reservoir {
namespace {

constexpr double greatest_multiplier = 1e30;

std::string multiplier_name(int side) {
  return fmt::format("MULT{}{}", "XYZ"[side / 2], side % 2 == 1 ? "" : "-");
}

}  // namespace

std::map<std::string, double> fault_factors(const Source& source, const Keyword& keyword) {
  std::set<std::string> names;
  for (const NamedRecord& piece : records_of(source, "FAULTS")) names.insert(piece.text("name"));
  std::map<std::string, double> factors;
  for (const Record& each : keyword.records) {
    const NamedRecord record(source, each);
    const std::string& pattern = record.text("faults");
    const auto fits = [&](const std::string& name) { return matches(pattern, name); };
    if (std::ranges::none_of(names, fits)) {
      each.fail(fmt::format("FAULTS defines no \"{}\"{}", pattern,
                            suggestion(pattern, {names.begin(), names.end()})));
    }
    for (const std::string& name : names) {
      if (fits(name)) factors[name] = record.non_negative("factor");
    }
    record.ignore("diffusion_factor");
    if (source.find("DIFFUSE") != nullptr) record.accept("diffusion_factor", 1);
  }
  return factors;
}

void multiply_faults(const Source& source, const std::map<std::string, double>& factors,
                     FaceMultipliers& multipliers) {
  for (const NamedRecord& piece : records_of(source, "FAULTS")) {
    const Box box = piece.box("i1");
    const Direction side = piece.side();
    const auto factor = factors.find(piece.text("name"));
    if (factor == factors.end()) continue;
    box.for_each(source.lattice,
                 [&](int cell) { multipliers.multiply(source.lattice, cell, side, factor->second); });
  }
}

void FaceMultipliers::take_from(CellArrays& arrays) {
  for (int side = 0; side < 6; ++side) {
    const std::string name = multiplier_name(side);
    if (!arrays.has(name)) continue;
    const std::vector<double> factors = arrays.take(name);
    std::vector<double>& values = values_[side / 2][side % 2];
    values.resize(factors.size(), 1);
    for (int cell = 0; cell < std::ssize(values); ++cell) {
      if (factors[cell] >= 0 && factors[cell] <= greatest_multiplier) {
        values[cell] *= factors[cell];
      } else {
        out_of_range_.push_back({side, cell, factors[cell]});
      }
    }
  }
}

void FaceMultipliers::check(const CellArrays& arrays, const Conductors& rock) const {
  for (const auto& [side, cell, value] : out_of_range_) {
    if (rock.active(cell)) arrays.check(multiplier_name(side), cell, value, 0, greatest_multiplier);
  }
}

void FaceMultipliers::multiply(const Lattice& lattice, int cell, Direction side, double factor) {
  std::vector<double>& values = values_[side.axis][side.forwards];
  values.resize(lattice.size(), 1);
  values[cell] *= factor;
}

void apply_faults(const Source& source, FaceMultipliers& multipliers) {
  for (const Section section : {Section::grid, Section::edit}) {
    std::map<std::string, double> factors;
    for (const Keyword& keyword : source.keywords) {
      if (keyword.name != "MULTFLT" || keyword.section != section) continue;
      for (const auto& [name, factor] : fault_factors(source, keyword)) factors[name] = factor;
    }
    multiply_faults(source, factors, multipliers);
  }
}

void apply_multipliers(const Lattice& lattice, const FaceMultipliers& multipliers, bool least_in_column,
                       std::vector<Link>& links) {
  for (Link& link : links) {
    double near = multipliers(link.first, {link.axis, true});
    if (link.axis == 2 && least_in_column) {
      for (int cell = link.first; cell < link.second; cell += lattice.stride(2)) {
        near = std::min(near, multipliers(cell, {2, true}));
      }
    }
    link.transmissibility *= near * multipliers(link.second, {link.axis, false});
  }
}

RegionMultipliers::RegionMultipliers(const Source& source, CellArrays& arrays) : lattice_(source.lattice) {
  const std::vector<double>* last_numbers = nullptr;
  for (const NamedRecord& record : records_of(source, "MULTREGT")) {
    // A defaulted set of regions repeats that of the record before.
    if (record.has("region_set") || last_numbers == nullptr)
      last_numbers = &arrays.regions(record.record(), record.position("region_set"));
    const std::vector<double>& numbers = *last_numbers;
    const std::string scope = record.option("connections");
    const Rule rule{.factor = record.non_negative("factor"),
                    .axes = record.option("directions"),
                    .neighbours = scope != "NNC",
                    .others = scope != "NONNC",
                    .aquifers = scope == "ALL" || scope == "NNC",
                    .record = &record.record()};
    auto [entry, is_new] = rules_.try_emplace(&numbers);
    if (is_new) regions_[&numbers] = {numbers.begin(), numbers.end()};
    const auto names_one = [&](const char* item) { return record.has(item) && record.integer(item) >= 0; };
    const auto selected = [&](const char* item) {
      return names_one(item) ? std::set<int>{record.integer(item)} : regions_[&numbers];
    };
    const bool names_both = names_one("from") && names_one("to");
    for (const int from : selected("from")) {
      for (const int to : selected("to")) {
        if (from != to || names_both) entry->second[std::minmax(from, to)] = rule;
      }
    }
  }
}

void RegionMultipliers::apply(std::vector<Link>& links, bool to_aquifers) {
  for (const auto& [numbers, rules] : rules_) {
    for (Link& link : links) {
      const int a = static_cast<int>((*numbers)[link.first]);
      const int b = static_cast<int>((*numbers)[link.second]);
      // A region paired with itself stands for all faces in it and around it.
      const auto multiply = [&, &rules = rules](int from, int to) {
        const auto found = rules.find(std::minmax(from, to));
        if (found != rules.end() && covers(found->second, link, to_aquifers)) {
          link.transmissibility *= found->second.factor;
          applied_.insert(found->second.record);
        }
      };
      multiply(a, a);
      if (a == b) continue;
      multiply(b, b);
      multiply(a, b);
    }
  }
}

void RegionMultipliers::note_idle_records(Source& source) const {
  std::set<const Record*> in_force;
  for (const auto& [numbers, rules] : rules_) {
    for (const auto& [pair, rule] : rules) in_force.insert(rule.record);
  }
  std::vector<const Record*> idle = source.records("MULTREGT");
  std::erase_if(
      idle, [&](const Record* record) { return !in_force.contains(record) || applied_.contains(record); });
  if (idle.empty()) return;
  source.note(fmt::format("{}: this record of MULTREGT matches no face{}; check the regions and item 6",
                          idle.front()->where().text(),
                          idle.size() > 1 ? fmt::format(", nor do {} later ones", idle.size() - 1) : ""));
}

bool RegionMultipliers::covers(const Rule& rule, const Link& link, bool to_aquifer) const {
  if (to_aquifer) return rule.aquifers;
  if (link.axis >= 0 && rule.axes.find("XYZ"[link.axis]) == std::string::npos) return false;
  return link.axis >= 0 && lattice_.axis_between(link.first, link.second) >= 0 ? rule.neighbours
                                                                               : rule.others;
}

}  // namespace fluvia::reservoir
