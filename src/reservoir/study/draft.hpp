#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/deck/source.hpp"
#include "reservoir/state/property_graph.hpp"

namespace fluvia::reservoir {

using RecordItems = std::vector<std::optional<std::string>>;

/// A parsed deck that a study adds keywords to. The include files are these very keywords, so a deck that
/// takes them is the one that the study ran.
struct Draft {
  deck::Deck deck;
  std::vector<Coefficient> coefficients;

  /// At the end of a section, outside any box, and in place of an earlier one of the study's.
  void set_array(Section section, const std::string& name, const std::vector<double>& values);
  void append(Keyword keyword);

  /// The name and the text of a file for each section that the study has added to.
  std::map<std::string, std::string> includes() const;
};

/// A keyword of the study's.
Keyword make_keyword(Section section, const std::string& name, const std::vector<RecordItems>& records = {});

/// Gives each report step a keyword of its own, and returns where these stand.
std::vector<std::size_t> separate_report_steps(std::vector<Keyword>& keywords);

}  // namespace fluvia::reservoir
