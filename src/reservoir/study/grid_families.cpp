#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/output/cell_fields.hpp"
#include "reservoir/state/cells.hpp"
#include "reservoir/study/family.hpp"

namespace fluvia::reservoir {

namespace {

/// For each cell, a number that no neighbour has. The cells of one host count as one.
std::vector<int> colours_of(const Grid& grid) {
  const std::vector<int>& hosts = grid.cartesian_index;
  const auto first_of = [&](int cell) {
    return static_cast<int>(std::ranges::lower_bound(hosts, hosts[cell]) - hosts.begin());
  };
  std::vector<std::pair<int, int>> edges;
  for (const Face& face : grid.faces) {
    if (grid.local_grids.empty()) {
      edges.emplace_back(face.first, face.second);
    } else if (hosts[face.first] != hosts[face.second]) {
      edges.emplace_back(first_of(face.first), first_of(face.second));
    }
  }
  if (!grid.local_grids.empty()) {
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  }
  const linalg::Ordering order =
      linalg::colour_ordering(Workers(), linalg::graph_of_edges(grid.cell_count(), edges));
  std::vector<int> colours;
  for (const int place : order.renumbered)
    colours.push_back(
        static_cast<int>(std::ranges::upper_bound(order.stage_starts, place) - order.stage_starts.begin()) -
        1);
  return colours;
}

/// Arrays that keep their ratios in each cell. A knob is the value of the first.
class ArrayFamily final : public Family {
 public:
  ArrayFamily(const Parameters& given, const LoadedDeck& loaded)
      : cartesian_index_(loaded.model.grid.cartesian_index), knob_of_cell_(cartesian_index_.size(), -1) {
    for (const std::string& name : given.names) {
      const std::pair key(section_of_array(given, name), to_upper(name));
      arrays_.emplace_back(key, loaded.arrays.at(key));
      if (std::ranges::all_of(arrays_.back().second, [](double value) { return std::isnan(value); }))
        throw InputError(given.where, "the deck gives no " + key.second);
    }
    const Case& model = loaded.model;
    const std::string& name = arrays_.front().first.second;
    const auto regions = region_fields(model);
    std::vector<std::string> choices = {"cell", "all", "layer"};
    for (const auto& region : regions) choices.push_back(region.first);
    const int by = grouping_of(given, choices);
    by_cell_ = by == 0;
    const auto label = [&](int cell) {
      if (by < 2) return by_cell_ ? name + ":" + position_label(model, cell) : name + ":all";
      const int layer = Lattice{model.grid.dimensions}.position(cartesian_index_[cell])[2] + 1;
      return fmt::format("{}:{}_{}", name, choices[by], by == 2 ? layer : regions[by - 3].second[cell]);
    };
    const std::vector<int> colours = colours_of(model.grid);
    for (int cell = 0; cell < model.grid.cell_count(); ++cell) {
      if (!is_first_of_host(cell)) {
        knob_of_cell_[cell] = knob_of_cell_[cell - 1];
        continue;
      }
      const double value = arrays_.front().second[cartesian_index_[cell]];
      // A zero shuts a face or stands for an absent phase, and so does a cell full of water.
      if (!(value > 0) || ((name.starts_with("SWAT") || name == "SGAS") && value > 1 - 1e-6)) continue;
      knob_of_cell_[cell] = add_knob(label(cell), !by_cell_, value, colours[cell]);
    }
  }

  void edit(Draft& draft, std::span<const double> values) const override {
    for (auto [key, array] : arrays_) {
      for (int cell = 0; cell < std::ssize(knob_of_cell_); ++cell) {
        const int at = cartesian_index_[cell];
        if (knob_of_cell_[cell] >= 0 && is_first_of_host(cell))
          array[at] = array[at] / arrays_.front().second[at] * values[knob_of_cell_[cell]];
      }
      set_array(draft.deck, the_study, key.first, key.second, array);
    }
  }

  int knob_at(const Site& site, int colour) const override {
    for (const int cell : site.cells) {
      if (cell >= 0 && knob_of_cell_[cell] >= 0 && knobs()[knob_of_cell_[cell]].colour == colour)
        return knob_of_cell_[cell];
    }
    return -1;
  }

  std::vector<int> cells() const override {
    std::vector<int> cells;
    for (int cell = 0; by_cell_ && cell < std::ssize(knob_of_cell_); ++cell) {
      if (knob_of_cell_[cell] >= 0 && is_first_of_host(cell)) cells.push_back(cell);
    }
    return cells;
  }

 private:
  /// The cells of a local grid follow each other, and share their host's value.
  bool is_first_of_host(int cell) const {
    return cell == 0 || cartesian_index_[cell] != cartesian_index_[cell - 1];
  }

  std::vector<int> cartesian_index_;
  std::vector<int> knob_of_cell_;
  std::vector<std::pair<KeptArrays::key_type, std::vector<double>>> arrays_;
  bool by_cell_ = true;
};

/// A knob is a fault's multiplier in the GRID section. Faults may cross, so each has its own colour.
class FaultFamily final : public Family {
 public:
  FaultFamily(const Parameters& given, const std::vector<Keyword>& keywords) {
    std::vector<std::string> names;
    std::vector<const Record*> multipliers;
    for (const Keyword& keyword : keywords) {
      for (const Record& record : keyword.records) {
        if (keyword.name == "FAULTS" && std::ranges::count(names, record.text(1)) == 0)
          names.push_back(record.text(1));
        if (keyword.name == "MULTFLT" && keyword.section == Section::grid) multipliers.push_back(&record);
      }
    }
    const bool together = grouping_of(given, {"fault", "all"}) == 1;
    for (const int fault : select_names(given, names, "fault")) {
      double value = 1;
      for (const Record* record : multipliers)
        value = matches(record->text(1), names[fault]) ? record->number(2, 1) : value;
      if (value == 0) continue;
      add_knob("MULTFLT:" + (together ? "all" : names[fault]), together, value,
               static_cast<int>(names_.size()));
      names_.push_back(names[fault]);
    }
  }

  void edit(Draft& draft, std::span<const double> values) const override {
    std::vector<RecordItems> records;
    for (std::size_t k = 0; k < names_.size(); ++k)
      records.push_back({names_[k], fmt::format("{}", values[k])});
    append_keyword(draft.deck, make_keyword(the_study, Section::grid, "MULTFLT", records));
  }

  int knob_at(const Site&, int colour) const override { return colour; }

 private:
  std::vector<std::string> names_;
};

}  // namespace

Section section_of_array(const Parameters& given, const std::string& name) {
  static const std::map<Section, std::vector<std::string>> arrays = {
      {Section::grid,
       words("PERMX PERMY PERMZ PORO NTG MULTX MULTY MULTZ MULTX- MULTY- MULTZ- THCONR HEATCR")},
      {Section::edit, words("PORV TRANX TRANY TRANZ")},
      {Section::props,
       words("SWL SWCR SWU SGL SGCR SGU SOWCR SOGCR KRW KRWR KRG KRGR KRO KRORW KRORG PCW PCG SWATINIT "
             "ISWCR ISGCR ISOWCR ISOGCR")},
      {Section::solution, words("PRESSURE SWAT SGAS RS RV")}};
  std::vector<std::string> known;
  for (const auto& [section, names] : arrays) {
    if (std::ranges::count(names, to_upper(name)) > 0) return section;
    known.insert(known.end(), names.begin(), names.end());
  }
  throw InputError(given.where, fmt::format("the adjoint does not cover the array \"{}\"{}", name,
                                            suggestion(to_upper(name), known)));
}

std::unique_ptr<Family> array_family(const Parameters& given, const Draft& draft, const LoadedDeck& loaded) {
  for (const Keyword& keyword : draft.deck.keywords) {
    // It would make one cell's inputs depend on another cell's parameter.
    if (keyword.name == "COPYBOX" && keyword.section == Section::edit)
      keyword.fail("in EDIT is not covered by the adjoint");
  }
  return std::make_unique<ArrayFamily>(given, loaded);
}

std::unique_ptr<Family> fault_family(const Parameters& given, const Draft& draft) {
  return std::make_unique<FaultFamily>(given, draft.deck.keywords);
}

}  // namespace fluvia::reservoir
