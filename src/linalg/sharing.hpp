#pragma once

#include <vector>

#include "comm/halo.hpp"
#include "linalg/kernels/slices.hpp"

namespace fluvia::linalg {

/// What their owners say of `ghosts`, as `answer(item)`. All ranks call this together.
template <class Answer>
auto ask_owners(const comm::Communicator& ranks, const std::vector<comm::Ghost>& ghosts, Answer answer) {
  using T = decltype(answer(0));
  std::vector<std::vector<int>> questions(ranks.size());
  for (const comm::Ghost& ghost : ghosts) questions[ghost.owner].push_back(static_cast<int>(ghost.item));
  std::vector<std::vector<T>> answers;
  for (const std::vector<int>& items : ranks.deal(std::move(questions))) {
    answers.emplace_back();
    for (const int item : items) answers.back().push_back(answer(item));
  }
  answers = ranks.deal(std::move(answers));
  std::vector<std::size_t> next(ranks.size());
  std::vector<T> ordered;
  for (const comm::Ghost& ghost : ghosts) ordered.push_back(answers[ghost.owner][next[ghost.owner]++]);
  return ordered;
}

/// How the rows of a matrix are shared between ranks. A rank holds its own rows and, as one stage after
/// them, a ghost of each other row that they touch. A ghost's equations are incomplete, and never solved.
class Sharing {
 public:
  /// One rank holds all rows.
  Sharing() = default;
  /// The places of the ghosts follow each other from `first_ghost` on; an item is the owner's row.
  Sharing(const comm::Communicator& ranks, device::Device& device, int first_ghost,
          std::vector<comm::Ghost> ghosts)
      : ranks_(ranks),
        rows_{first_ghost, first_ghost + static_cast<int>(ghosts.size())},
        ghosts_(std::move(ghosts)),
        halo_(ranks, device, ghosts_, [](long long row) { return static_cast<int>(row); }) {}

  const comm::Communicator& ranks() const { return ranks_; }
  bool split() const { return !ranks_.alone() || !ghosts_.empty(); }
  const std::vector<comm::Ghost>& ghosts() const { return ghosts_; }
  Stage ghost_rows() const { return rows_; }
  int ghost_count() const { return rows_.end - rows_.first; }
  bool is_ghost(int row) const { return row >= rows_.first && row < rows_.end; }
  comm::Halo& halo() { return halo_; }

 private:
  comm::Communicator ranks_;
  Stage rows_{0, 0};
  std::vector<comm::Ghost> ghosts_;
  comm::Halo halo_;
};

}  // namespace fluvia::linalg
