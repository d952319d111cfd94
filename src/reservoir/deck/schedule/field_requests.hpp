#pragma once

#include <set>
#include <string>

#include "base/calendar.hpp"
#include "formats/deck/keyword.hpp"

namespace fluvia::reservoir {

/// Which report times write cell fields, by BASIC and FREQ of RPTRST or RESTART of RPTSCHED.
class FieldRequests {
 public:
  explicit FieldRequests(const Date& start) : last_written_(start) {}

  void read(const deck::Record& record);
  /// Moves to the next report time, and tells whether it writes fields.
  bool advance(const Date& date);

  /// The mnemonics of RPTRST that are switched on anywhere, apart from those for the times.
  const std::set<std::string>& fields() const { return fields_; }

 private:
  std::set<std::string> fields_;
  int basic_ = 0;
  int frequency_ = 1;
  int step_ = 0;
  Date last_written_;
};

}  // namespace fluvia::reservoir
