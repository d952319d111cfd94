#pragma once

#include <gtest/gtest.h>

#include <string>

#include "base/files.hpp"
#include "base/process.hpp"
#include "support/support.hpp"

namespace fluvia::testing {

/// Fails unless docs/reference/`name` holds `text`, which a table of the code has given. Under
/// `make reference` it writes that file first.
inline void expect_reference_page(const std::string& name, const std::string& text) {
  const std::filesystem::path page = project_file("docs/reference/" + name);
  const std::string whole =
      text + "\n<!-- `make reference` writes this page, from tests/reservoir/manual. -->\n";
  if (environment("FLUVIA_WRITE_REFERENCE")) write_file(page, whole);
  EXPECT_TRUE(read_file(page) == whole) << page << " is out of date; run `make reference`";
}

}  // namespace fluvia::testing
