#include <fmt/core.h>
#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "reservoir/study/family.hpp"

namespace fluvia::reservoir {
// Parameters that are items of a keyword's records. Each has a colour of its own.
namespace {

/// A record with one item replaced.
RecordItems with_item(const Record& record, int item, double value) {
  RecordItems items(std::max(record.size(), item));
  for (int k = 1; k <= record.size(); ++k) {
    if (record.has(k)) items[k - 1] = record.text(k);
  }
  items[item - 1] = fmt::format("{}", value);
  return items;
}

/// Where a keyword holds each number of an aquifer. Its size goes by one that changes nothing else.
const std::map<std::string, std::map<std::string, int>> aquifer_items{
    {"AQUCT", {{"pressure", 3}, {"permeability", 4}, {"compressibility", 6}, {"radius", 7}, {"volume", 8}}},
    {"AQUFETP", {{"pressure", 3}, {"volume", 4}, {"compressibility", 5}, {"productivity", 6}}}};

/// A knob is an item of an aquifer's record, which is given again at the end of the SOLUTION section.
class AquiferFamily final : public Family {
 public:
  AquiferFamily(const Parameters& given, const Draft& draft)
      : item_(given.item.empty() ? "volume" : to_lower(given.item)) {
    std::vector<std::string> numbers;
    for (const auto& entry : records_of(draft)) numbers.push_back(std::to_string(entry.first));
    const bool together = grouping_of(given, {"aquifer", "all"}) == 1;
    for (const int k : select_names(given, numbers, "analytic aquifer")) {
      const Record& record = *records_of(draft).at(ids_.emplace_back(std::stoi(numbers[k])));
      const std::map<std::string, int>& items = aquifer_items.at(record.keyword());
      std::vector<std::string> names;
      for (const auto& entry : items) names.push_back(entry.first);
      if (!items.contains(item_))
        throw InputError(given.where, fmt::format("aquifer {} is one of {}, so item must be one of {}",
                                                  numbers[k], record.keyword(), join(names, ", ")));
      const double value = record.number(items.at(item_), -1);
      if (value <= 0)
        throw InputError(given.where,
                         fmt::format("the deck gives aquifer {} no {} to start from", numbers[k], item_));
      add_knob(fmt::format("AQUIFER_{}:{}", to_upper(item_), together ? "all" : numbers[k]), together, value,
               static_cast<int>(ids_.size()) - 1);
    }
    is_logarithmic_ = together || item_ != "pressure";
  }

  void edit(Draft& draft, std::span<const double> values) const override {
    for (std::size_t k = 0; k < ids_.size(); ++k) {
      const Record& record = *records_of(draft).at(ids_[k]);
      const int item = aquifer_items.at(record.keyword()).at(item_);
      append_keyword(draft.deck, make_keyword(the_study, Section::solution, record.keyword(),
                                              {with_item(record, item, values[k])}));
    }
  }
  int knob_at(const Site&, int colour) const override { return colour; }
  bool is_logarithmic() const override { return is_logarithmic_; }

 private:
  /// The last record of each aquifer.
  static std::map<int, const Record*> records_of(const Draft& draft) {
    std::map<int, const Record*> records;
    for (const Keyword& keyword : draft.deck.keywords) {
      if (!aquifer_items.contains(keyword.name)) continue;
      for (const Record& record : keyword.records) {
        if (!record.empty()) records[record.integer(1)] = &record;
      }
    }
    return records;
  }

  std::string item_;
  std::vector<int> ids_;
  bool is_logarithmic_ = true;
};

/// A knob is the depth of a contact in a record of EQUIL.
class ContactFamily final : public Family {
 public:
  ContactFamily(const Parameters& given, const Case& model) {
    const std::vector<Equilibrium>& regions = model.initial.equilibria;
    if (regions.empty())
      throw InputError(given.where, "contacts need EQUIL, which a parameter of the initial state replaces");
    const bool together = grouping_of(given, {"region", "all"}) == 1;
    for (const std::string& name : given.names) {
      const bool of_water = to_lower(name) == "water";
      if (!of_water && to_lower(name) != "gas")
        throw InputError(given.where, R"(a contact is that of "water" or of "gas")");
      for (int region = 0; region < std::ssize(regions); ++region) {
        const double depth = (of_water ? regions[region].water_contact : regions[region].gas_contact) /
                             model.reporting.units.length;
        const std::string owner = together ? "all" : std::to_string(region + 1);
        add_knob(fmt::format("{}_CONTACT:{}", to_upper(name), owner), false, depth,
                 static_cast<int>(places_.size()));
        places_.push_back({.region = region, .item = of_water ? 3 : 5});
      }
    }
  }

  void edit(Draft& draft, std::span<const double> values) const override {
    std::vector<Keyword>& keywords = draft.deck.keywords;
    const auto is_equilibrium = [](const Keyword& keyword) { return keyword.name == "EQUIL"; };
    Keyword edited = *std::find_if(keywords.rbegin(), keywords.rend(), is_equilibrium);
    std::erase_if(keywords, is_equilibrium);
    edited.where = the_study;
    // A region with an empty record repeats the one before.
    for (int region = 1; region <= places_.back().region; ++region) {
      if (edited.records.at(region).empty()) edited.records[region] = edited.records[region - 1];
    }
    for (std::size_t k = 0; k < places_.size(); ++k) {
      Record& record = edited.records[places_[k].region];
      record = {"EQUIL", record.where(), with_item(record, places_[k].item, values[k])};
    }
    append_keyword(draft.deck, std::move(edited));
  }
  int knob_at(const Site&, int colour) const override { return colour; }
  bool is_logarithmic() const override { return false; }

 private:
  struct Place {
    int region;
    int item;
  };
  std::vector<Place> places_;
};

}  // namespace

std::unique_ptr<Family> aquifer_family(const Parameters& given, const Draft& draft) {
  return std::make_unique<AquiferFamily>(given, draft);
}

std::unique_ptr<Family> contact_family(const Parameters& given, const Case& model) {
  return std::make_unique<ContactFamily>(given, model);
}

}  // namespace fluvia::reservoir
