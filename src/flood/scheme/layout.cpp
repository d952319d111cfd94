#include "flood/scheme/layout.hpp"

namespace fluvia::flood {

std::vector<double> Layout::scatter(const Field& field) const {
  std::vector<std::vector<int>> wanted(ranks_.size());
  wanted[0] = spread([](int cell) { return cell; }, -1);
  std::vector<std::vector<double>> parts;
  for (const std::vector<int>& cells : ranks_.deal(std::move(wanted))) {
    std::vector<double>& part = parts.emplace_back();
    part.reserve(cells.size());
    for (const int cell : cells) part.push_back(cell < 0 ? 0 : field[cell]);
  }
  return std::move(ranks_.deal(std::move(parts))[0]);
}

std::vector<double> Layout::gather(const Reals& reals, const RealView& values) const {
  std::vector<double> all(ranks_.root() ? whole_ : 0, NAN);
  std::vector<int> cells;
  std::vector<double> part;
  const auto take = [&]<class Scalar>(std::vector<Scalar> held) {
    reals.device.download(held.data(), values.data, held.size() * sizeof(Scalar));
    for (int at = 0; at < stored(); ++at) {
      if (!share_.owns(at)) continue;
      if (ranks_.root()) {
        all[cell(share_.item(at))] = held[at];
      } else {
        cells.push_back(cell(share_.item(at)));
        part.push_back(held[at]);
      }
    }
  };
  if (reals.precision == device::Precision::single) {
    take(std::vector<float>(stored()));
  } else {
    take(std::vector<double>(stored()));
  }
  for (int rank = 1; rank < ranks_.size(); ++rank) {
    ranks_.hand_in(cells, rank);
    ranks_.hand_in(part, rank);
    for (std::size_t k = 0; ranks_.root() && k < cells.size(); ++k) all[cells[k]] = part[k];
  }
  return all;
}

}  // namespace fluvia::flood
