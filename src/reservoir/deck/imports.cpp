#include "reservoir/deck/imports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/eclipse_reader.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/read_polyhedra.hpp"
#include "reservoir/deck/restart/restart.hpp"

namespace fluvia::reservoir {
namespace {

/// The present array of a file, as the keyword of its name.
Keyword imported_keyword(formats::EclipseReader& file, const Keyword& importer) {
  Keyword keyword{.name = file.name(), .where = {importer.record().text(1)}, .section = importer.section};
  std::vector<std::optional<std::string>> items;
  if (file.has_texts()) {
    for (const std::string& text : file.texts())
      items.push_back(text.empty() ? std::nullopt : std::optional(text));
  } else if (keyword_syntax(keyword.name, keyword.section).shape == deck::Shape::record) {
    for (const double value : file.numbers()) items.emplace_back(fmt::format("{}", value));
  } else {
    deck::Numbers& numbers = keyword.tables.emplace_back(keyword.where);
    for (const double value : file.numbers()) {
      if (!std::isfinite(value)) keyword.fail("has a value that is no number");
      numbers.append(value);
    }
    return keyword;
  }
  const deck::Shape shape = keyword_syntax(keyword.name, keyword.section).shape;
  if (shape != deck::Shape::record && shape != deck::Shape::opaque) keyword.fail("holds texts, not numbers");
  keyword.records.emplace_back(keyword.name, keyword.where, std::move(items));
  return keyword;
}

void import_arrays(const Keyword& importer, std::vector<Keyword>& keywords) {
  for (formats::EclipseReader file(importer.record().text(1), importer.where); file.next();) {
    const deck::Shape shape = keyword_syntax(file.name(), importer.section).shape;
    const bool is_array = shape == deck::Shape::tables || shape == deck::Shape::opaque;
    if (!is_array && std::ranges::count(words("MAPAXES MAPUNITS GRIDUNIT"), file.name()) == 0)
      importer.fail(fmt::format("has {}, which is no array", file.name()));
    keywords.push_back(imported_keyword(file, importer));
  }
}

/// The main grid of an EGRID file.
void import_grid(const Keyword& importer, std::vector<Keyword>& keywords) {
  const std::vector<std::string> wanted = words("MAPUNITS MAPAXES GRIDUNIT COORD ZCORN ACTNUM");
  bool has_corners = false;
  for (formats::EclipseReader file(importer.record().text(1), importer.where);
       file.next() && file.name() != "ENDGRID";) {
    has_corners |= file.name() == "ZCORN";
    if (std::ranges::count(wanted, file.name()) > 0) keywords.push_back(imported_keyword(file, importer));
  }
  if (!has_corners) importer.fail("needs an EGRID file; this one has no ZCORN");
}

/// A deck may leave out the ending of a grid file.
Keyword with_grid_file(Keyword keyword) {
  std::string path = keyword.record().text(1);
  for (const char* ending : {".EGRID", ".FEGRID"}) {
    if (!std::filesystem::is_regular_file(path) && std::filesystem::exists(path + ending)) path += ending;
  }
  keyword.records = {Record(keyword.name, keyword.where, {path})};
  return keyword;
}

}  // namespace

void follow_imports(deck::Deck& parsed) {
  for (Keyword& keyword : std::exchange(parsed.keywords, {})) {
    if (keyword.name == "RESTART" && keyword.section == Section::solution)
      parsed.files.push_back(restart_file_of(keyword));
    if (keyword.name == "GDFILE") {
      const Keyword named = with_grid_file(keyword);
      import_grid(named, parsed.keywords);
      parsed.files.emplace_back(named.record().text(1));
    } else if (keyword.name == "MESHFILE") {
      import_gmsh(keyword, parsed.keywords);
      parsed.files.emplace_back(keyword.record().text(1));
    } else if (keyword.name == "IMPORT") {
      import_arrays(keyword, parsed.keywords);
      parsed.files.emplace_back(keyword.record().text(1));
    } else {
      parsed.keywords.push_back(std::move(keyword));
    }
  }
}

}  // namespace fluvia::reservoir
