#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "reservoir/field/timeline.hpp"
#include "reservoir/field/well_layout.hpp"
#include "reservoir/study/family.hpp"

namespace fluvia::reservoir {

namespace {

/// A knob is the factor of a WPIMULT that follows each COMPDAT of its connection.
class WellIndexFamily final : public Family {
 public:
  WellIndexFamily(const Parameters& given, const Case& model) {
    const int by = grouping_of(given, {"connection", "well", "all"});
    const WellLayout layout(model);
    for (const int w : select_names(given, model.schedule.well_names, "well")) {
      const std::string& name = model.schedule.well_names[w];
      for (int slot = layout.first_slot(w); slot < layout.end_slot(w); ++slot) {
        const int cell = layout.cell_of(slot);
        const std::string owner = by == 2 ? "all" : by == 1 ? name : name + ":" + position_label(model, cell);
        knob_of_[{w, cell}] = add_knob("WPIMULT:" + owner, true, 1);
        places_.push_back({name, Lattice{model.grid.dimensions}.position(model.grid.cartesian_index[cell]),
                           model.schedule.last_state->wells[w]->head});
      }
    }
  }

  void edit(Draft& draft, std::span<const double> values) const override {
    std::vector<Keyword>& keywords = draft.deck.keywords;
    std::set<std::string> defined;
    for (auto keyword = keywords.begin(); keyword != keywords.end(); ++keyword) {
      for (std::size_t r = 0; keyword->name == "WELSPECS" && r < keyword->records.size(); ++r)
        defined.insert(keyword->records[r].text(1));
      std::vector<RecordItems> records;
      for (std::size_t k = 0; keyword->name == "COMPDAT" && k < places_.size(); ++k) {
        const Place& place = places_[k];
        if (!defined.contains(place.well) ||
            std::ranges::none_of(keyword->records,
                                 [&](const Record& record) { return place.is_set_by(record); }))
          continue;
        RecordItems& items = records.emplace_back(RecordItems{place.well, fmt::format("{}", values[k])});
        for (const int coordinate : place.position) items.emplace_back(std::to_string(coordinate + 1));
      }
      if (!records.empty())
        keyword =
            keywords.insert(keyword + 1, make_keyword(the_study, Section::schedule, "WPIMULT", records));
    }
  }

  int knob_at(const Site& site, int) const override {
    const auto found = knob_of_.find({site.well, site.cells[0]});
    return found == knob_of_.end() ? -1 : found->second;
  }

 private:
  struct Place {
    std::string well;
    std::array<int, 3> position;
    std::array<int, 2> head;

    bool is_set_by(const Record& record) const {
      const auto column = [&](int axis) {
        return record.integer(2 + axis, 0) > 0 ? record.integer(2 + axis) - 1 : head[axis];
      };
      return (!record.has(1) || matches(record.text(1), well)) && column(0) == position[0] &&
             column(1) == position[1] && record.integer(4) <= position[2] + 1 &&
             position[2] < record.integer(5);
    }
  };

  std::vector<Place> places_;
  std::map<std::pair<int, int>, int> knob_of_;
};

/// A knob is a WELTARG before a report step.
class ControlFamily final : public Family {
 public:
  ControlFamily(const Parameters& given, const Case& model) : targets_(model.schedule.step_count()) {
    const bool together = grouping_of(given, {"step", "well"}) == 1;
    const auto named = std::ranges::find(control_names, to_upper(given.limit)) - control_names.begin();
    if (!given.limit.empty() && named >= group_share)
      throw InputError(
          given.where,
          "limit must be one of " + join({control_names.begin(), control_names.begin() + group_share}, ", "));
    if (given.steps < 1) throw InputError(given.where, "steps must be positive");
    std::vector<std::vector<std::shared_ptr<const Well>>> wells_in_step;
    for_each_report_step(model, [&](int, const FieldState& field) { wells_in_step.push_back(field.wells); });
    for (const int w : select_names(given, model.schedule.well_names, "well")) {
      const std::string& name = model.schedule.well_names[w];
      // A target stays until it is set again, so once one has been a knob, every later step sets it.
      std::set<int> touched;
      for (int p = 0; p < std::ssize(targets_); ++p) {
        const Well* well = wells_in_step[p][w].get();
        if (well == nullptr || well->history) continue;
        const int chosen = given.limit.empty() ? well->control : static_cast<int>(named);
        const bool is_free = well->status == WellStatus::open && well->limits[chosen].value_or(0) > 0;
        if (is_free) touched.insert(chosen);
        for (const int control : touched) {
          if (!well->limits[control]) continue;
          Target& target = targets_[p].emplace_back(
              Target{name, w, control,
                     *well->limits[control] / unit_of(model.reporting.units, static_cast<Control>(control))});
          if (!is_free || control != chosen) continue;
          const std::string label = control_names[control] + ":" + name;
          target.knob =
              add_knob(together ? label : fmt::format("{}:{}", label, p / given.steps * given.steps + 1),
                       together, target.value);
        }
      }
    }
  }

  void edit(Draft& draft, std::span<const double> values) const override {
    std::vector<Keyword>& keywords = draft.deck.keywords;
    const std::vector<std::size_t> places = separate_report_steps(keywords);
    for (std::size_t p = targets_.size(); p-- > 0;) {
      std::vector<RecordItems> records;
      for (const Target& target : targets_[p])
        records.push_back({target.name, control_names[target.control],
                           fmt::format("{}", target.knob < 0 ? target.value : values[target.knob])});
      if (!records.empty())
        keywords.insert(keywords.begin() + static_cast<std::ptrdiff_t>(places[p]),
                        make_keyword(the_study, Section::schedule, "WELTARG", records));
    }
  }

  bool is_logarithmic() const override { return false; }

  int knob_at(const Site& site, int) const override {
    for (const Target& target : targets_.at(site.report_step)) {
      if (target.well == site.well && target.knob >= 0) return target.knob;
    }
    return -1;
  }

 private:
  struct Target {
    std::string name;
    int well;
    int control;
    double value;  ///< The deck's.
    int knob = -1;
  };

  std::vector<std::vector<Target>> targets_;  ///< By report step.
};

}  // namespace

std::unique_ptr<Family> well_index_family(const Parameters& given, const Case& model) {
  return std::make_unique<WellIndexFamily>(given, model);
}

std::unique_ptr<Family> control_family(const Parameters& given, const Case& model) {
  return std::make_unique<ControlFamily>(given, model);
}

}  // namespace fluvia::reservoir
