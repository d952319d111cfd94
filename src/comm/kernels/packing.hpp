#pragma once

#include "kernel/launch.hpp"

namespace fluvia::comm {

/// Moves some planes of an array into a parcel, or out of it. A parcel holds one record for each of `places`.
/// `Word` is an integer as wide as the array's values.
template <class Word, bool packs>
struct MoveWords {
  using Launch = Items<>;

  RealView array;
  RealView parcel;
  View<const int> places;
  int first;  ///< Where the first plane starts in the array.
  int stride;
  int planes;
  int record;  ///< Words in a record.
  int column;  ///< Where these planes start in it.

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    const View<Word> values = array.as<Word>();
    const View<Word> words = parcel.as<Word>();
    const int from = first + places[item];
    const int to = item * record + column;
    for (int plane = 0; plane < planes; ++plane) {
      if constexpr (packs) {
        words[to + plane] = values[from + plane * stride];
      } else {
        values[from + plane * stride] = words[to + plane];
      }
    }
  }
};

}  // namespace fluvia::comm
