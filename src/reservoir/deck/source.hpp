#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "formats/deck/parser.hpp"
#include "reservoir/model/mesh.hpp"
#include "reservoir/model/names.hpp"

namespace fluvia::reservoir {

using deck::Keyword;
using deck::Record;
using deck::Section;

/// A parsed deck, with what every part of the reader needs from RUNSPEC.
struct Source {
  std::string file;
  std::vector<Keyword> keywords;
  units::System units = units::metric;
  Lattice lattice;
  std::vector<std::string> waived;  ///< Patterns, in upper case.
  std::vector<std::string> notes;
  /// Keywords that this deck uses in a way that is not supported, each with the words for it.
  std::vector<std::pair<const Keyword*, std::string>> unsupported;

  /// Its keys ask for arrays, which the reader leaves here as they stand at the end of that section.
  std::map<std::pair<Section, std::string>, std::vector<double>> kept_arrays;
  std::function<void(std::size_t)> foresee_cells = [](std::size_t) {};  ///< See `ReadOptions`.

  /// The last keyword of that name, or null.
  const Keyword* find(std::string_view name) const;
  const Keyword& require(std::string_view name, std::string_view purpose) const;
  /// The records of all keywords of that name, in order.
  std::vector<const Record*> records(std::string_view name) const;
  /// A count in a keyword of dimensions, such as TABDIMS; 1 if it is not given.
  int count(std::string_view name, int item) const;

  /// From 0, for an item that counts from 1 along an axis.
  int coordinate(const Record& record, int item, int axis) const;
  /// The Cartesian index of the I, J and K that start at `item`.
  int cell(const Record& record, int item) const;

  bool is_waived(const std::string& name) const;
  /// Tells the user something, once.
  void note(const std::string& text);
  [[noreturn]] void fail(const std::string& what) const;
};

/// A range of cells, from 0 and inclusive.
struct Box {
  std::array<int, 3> low{};
  std::array<int, 3> high{};

  static Box whole(const Lattice& lattice);
  /// From the six items that start at `item`; defaults come from `fallback`.
  static Box read(const Source& source, const Record& record, int item, const Box& fallback);

  int size() const { return (high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1); }

  template <class Visit>
  void for_each(const Lattice& lattice, Visit visit) const {
    for (int k = low[2]; k <= high[2]; ++k) {
      for (int j = low[1]; j <= high[1]; ++j) {
        for (int i = low[0]; i <= high[0]; ++i) visit(lattice.index(i, j, k));
      }
    }
  }
};

/// A side of a cell, such as X, I+ or K-.
struct Direction {
  int axis = 0;
  bool forwards = true;

  static Direction read(const Record& record, int item);
};

/// The numbers of a keyword that takes one run of them.
const deck::Numbers& single_table(const Keyword& keyword);
/// Exactly `count` numbers, none of them defaulted, multiplied by `unit`.
std::vector<double> exact_numbers(const Keyword& keyword, std::int64_t count, double unit);

}  // namespace fluvia::reservoir
