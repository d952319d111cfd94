#pragma once

#include <string>

#include "base/files.hpp"
#include "reservoir/deck/read_case.hpp"
#include "support/support.hpp"

namespace fluvia::testing {

/// Oil and water in 2 x 1 x 3 blocks of 100 x 50 x 10 m. A test replaces or adds to its parts.
struct SampleDeck {
  std::string runspec = "DIMENS\n 2 1 3 /\nOIL\nWATER\n";
  std::string geometry = "DX\n 6*100 /\nDY\n 6*50 /\nDZ\n 6*10 /\nTOPS\n 2*1000 /\n";
  std::string grid = "PORO\n 6*0.25 /\nPERMX\n 6*200 /\nPERMY\n 6*50 /\nPERMZ\n 6*20 /\n";
  std::string edit;
  std::string fluids = "PVTW\n 100 1.0 4E-5 0.5 /\nPVDO\n 50 1.1 2\n 300 1.05 2.2 /\nDENSITY\n 800 1000 /\n";
  std::string curves = "SWOF\n 0.2 0 1 0.5\n 0.3 0 0.7 1*\n 0.7 0.4 0 1*\n 1 1 0 0.1 /\n";
  std::string regions;
  std::string solution = "EQUIL\n 1000 100 1100 /\n";
  std::string summary;
  std::string wells =
      "WELSPECS\n P G 1 1 1* OIL /\n/\nCOMPDAT\n P 2* 1 3 OPEN 2* 0.2 /\n/\nWCONPROD\n P OPEN ORAT 100 4* 50 "
      "/\n/\n";
  std::string steps = "TSTEP\n 10 /\n";

  std::string text() const;
  reservoir::LoadedDeck load(const reservoir::ReadOptions& options = {}) const;
  reservoir::Case read() const { return load().model; }
  ::testing::AssertionResult is_refused(const std::vector<std::string>& parts) const;
};

reservoir::LoadedDeck load_text(const std::string& text, const reservoir::ReadOptions& options = {});
/// The field in each report step.
std::vector<reservoir::FieldState> states_of(const reservoir::Case& model);

/// With every `from` replaced; there must be one.
std::string replaced(std::string text, const std::string& from, const std::string& to);
/// Between two cells by Cartesian index, in metric units; 0 if they have no face.
double transmissibility(const reservoir::Case& model, int first, int second);
bool has_note(const reservoir::LoadedDeck& deck, const std::string& part);

/// The metric unit of transmissibility in mD m, as reservoir handbooks print it.
inline constexpr double darcy_constant = 0.00852702;

}  // namespace fluvia::testing
