#pragma once

#include <string>
#include <vector>

#include "reservoir/deck/source.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// Which wells go into the RFT file at which report times, by WRFT and WRFTPLT.
class FormationTestRequests {
 public:
  /// `report` is the number of report steps before the keyword.
  void read(const Source& source, const Keyword& keyword, int report);
  /// The case must have been rehearsed.
  void list_tests(Case& model) const;

 private:
  enum class When { never, now, each_report, first_opening };

  struct Request {
    int report;
    std::string wells;
    When cells;
    When flows;
  };

  std::vector<Request> requests_;
};

}  // namespace fluvia::reservoir
