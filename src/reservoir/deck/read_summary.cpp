#include <algorithm>

#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/summary/quantities.hpp"

namespace fluvia::reservoir {
namespace {

/// One record for all its owners.
SummaryRequest read_owners(const std::string& mnemonic, const Record& record) {
  SummaryRequest request{.mnemonic = mnemonic};
  for (int item = 1; item <= record.size(); ++item) {
    if (!record.has(item)) continue;
    if (mnemonic[0] == 'W' || mnemonic[0] == 'G') {
      request.names.push_back(record.text(item));
    } else {
      request.numbers.push_back(record.integer(item));
    }
  }
  return request;
}

/// One of a list of records, each of which names a cell, a part of a well or a pair of regions.
SummaryRequest read_place(const Source& source, const std::string& mnemonic, const Record& record,
                          const Grid& grid) {
  SummaryRequest request{.mnemonic = mnemonic};
  const bool is_local = mnemonic[0] == 'L';
  const char owner = mnemonic[is_local ? 1 : 0];
  int item = 1;
  Source own{.lattice = source.lattice};
  if (is_local) {
    const auto local = std::ranges::find(grid.local_grids, record.text(item++), &LocalGrid::name);
    if (local == grid.local_grids.end()) return request;
    request.local_grid = static_cast<int>(local - grid.local_grids.begin());
    own.lattice = {local->mesh->dimensions};
  }
  if (owner == 'R') {
    request.numbers = {record.integer(1), record.integer(2)};
    return request;
  }
  if (owner != 'B' && record.has(item++)) request.names.push_back(record.text(item - 1));
  if (owner == 'B' || (owner == 'C' && record.has(item + 2) && record.integer(item, 0) > 0)) {
    request.cell = grid.address(request.local_grid, own.lattice.position(own.cell(record, item)));
  } else if (owner == 'S' && record.integer(item, 0) > 0) {
    request.numbers = {record.integer(item)};
  } else if (owner == 'W' && !is_local) {
    request.numbers = {record.integer(item, 0)};
  }
  return request;
}

/// Only the regions and the flows that a vector needs are summed.
void prepare_regions(const SummaryRequest& request, CellArrays& arrays, Case& model) {
  constexpr int most_regions = 1'000'000;
  constexpr int most_in_pair = 32'000;
  const std::string set = region_set_of(request.mnemonic);
  if (!set.empty() && arrays.has("FIP" + set) && !model.regions.other_sets.contains(set))
    model.regions.other_sets[set] = region_of_cells(arrays, "FIP" + set, model, most_regions, 0);
  const std::vector<int>& numbers = request.numbers;
  if (!region_flow_quantity(request.mnemonic.substr(1)) || model.composition || numbers.size() != 2 ||
      numbers[0] == numbers[1] || std::ranges::min(numbers) < 1 || std::ranges::max(numbers) > most_in_pair)
    return;
  const std::pair pair(numbers[0] - 1, numbers[1] - 1);
  if (std::ranges::count(model.reporting.region_pairs, pair) == 0)
    model.reporting.region_pairs.push_back(pair);
}

}  // namespace

void read_summary_requests(const Source& source, CellArrays& arrays, Case& model) {
  std::vector<SummaryRequest>& requests = model.reporting.summary;
  for (const Keyword& keyword : source.keywords) {
    const std::string& name = keyword.name;
    if (keyword.section != Section::summary || name == "SUMMARY" ||
        find_keyword_row(name, keyword.section) != nullptr)
      continue;
    const deck::Shape shape = keyword_syntax(name, keyword.section).shape;
    if (shape == deck::Shape::flag) requests.push_back({.mnemonic = name});
    for (const Record& record : keyword.records)
      requests.push_back(shape == deck::Shape::record ? read_owners(name, record)
                                                      : read_place(source, name, record, model.grid));
  }
  for (const SummaryRequest& request : requests) {
    if (request.mnemonic[0] == 'R') prepare_regions(request, arrays, model);
  }
}

}  // namespace fluvia::reservoir
