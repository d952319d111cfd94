#pragma once

#include <string>
#include <vector>

#include "reservoir/deck/source.hpp"

namespace fluvia::reservoir {

/// Makes sure that nothing in a deck is skipped in silence.
class Audit {
 public:
  /// Notes the harmless and the waived keywords, and takes those in the wrong section out of the deck.
  explicit Audit(Source& source);

  /// Adds the items that the reader has left unread.
  void add_unread_items();
  /// Throws one error that lists all that is unsupported and not waived.
  void enforce() const;

 private:
  void add(const std::string& keyword, const std::string& subject, const Location& where,
           const std::string& text);

  Source& source_;
  std::vector<std::string> subjects_;
  std::vector<std::string> refused_keywords_;
  std::vector<std::string> lines_;
};

}  // namespace fluvia::reservoir
