#include "linalg/amg/across_ranks.hpp"

#include <array>
#include <map>

namespace fluvia::linalg {

std::vector<int> cut_off_ghosts(HostMatrix& strong, const Sharing& rows) {
  constexpr float heavy_share = 0.4F;
  if (rows.ghosts().empty()) return {};
  HostMatrix inner;
  std::vector<int> leaning;
  for (int i = 0; i < strong.rows(); ++i) {
    float all = 0;
    float outer = 0;
    strong.for_each_entry(i, [&](int j, float value) {
      if (rows.is_ghost(i)) return;
      all -= value;
      if (rows.is_ghost(j)) {
        outer -= value;
      } else {
        inner.add(j, value);
      }
    });
    inner.end_row();
    if (outer > heavy_share * all) leaning.push_back(i);
  }
  strong = std::move(inner);
  return leaning;
}

std::vector<comm::Ghost> fill_ghost_rows(HostMatrix& weights, int own_coarse_rows, const Sharing& rows) {
  if (!rows.split()) return {};
  struct Row {
    int count = 0;
    std::array<int, max_interpolation_entries> columns{};
    std::array<float, max_interpolation_entries> values{};
  };
  const std::vector<Row> fetched = ask_owners(rows.ranks(), rows.ghosts(), [&](int i) {
    Row row;
    weights.for_each_entry(i, [&](int j, float value) {
      row.columns[row.count] = j;
      row.values[row.count++] = value;
    });
    return row;
  });
  std::vector<comm::Ghost> coarse_ghosts;
  std::map<std::pair<int, int>, int> places;
  HostMatrix filled;
  for (int i = 0; i < weights.rows(); filled.end_row(), ++i) {
    weights.for_each_entry(i, [&](int j, float value) { filled.add(j, value); });
    if (!rows.is_ghost(i)) continue;
    const int ghost = i - rows.ghost_rows().first;
    const int owner = rows.ghosts()[ghost].owner;
    const Row& row = fetched[ghost];
    for (int k = 0; k < row.count; ++k) {
      const auto [entry, fresh] =
          places.try_emplace({owner, row.columns[k]}, own_coarse_rows + static_cast<int>(places.size()));
      if (fresh) coarse_ghosts.push_back({entry->second, owner, row.columns[k]});
      filled.add(entry->second, row.values[k]);
    }
  }
  weights = std::move(filled);
  return coarse_ghosts;
}

Sharing share_rows(device::Device& device, const comm::Communicator& ranks, std::vector<comm::Ghost> ghosts,
                   const Ordering& ordering) {
  const int first_ghost = static_cast<int>(ordering.original.size() - ghosts.size());
  const std::vector<int> rows = ask_owners(ranks, ghosts, [&](int i) { return ordering.renumbered[i]; });
  std::vector<comm::Ghost> placed(ghosts.size());
  for (std::size_t k = 0; k < ghosts.size(); ++k) {
    const int place = ordering.renumbered[ghosts[k].place];
    placed[place - first_ghost] = {place, ghosts[k].owner, rows[k]};
  }
  return {ranks, device, first_ghost, std::move(placed)};
}

}  // namespace fluvia::linalg
