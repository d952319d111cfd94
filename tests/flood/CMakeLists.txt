fluvia_tests(fluvia_flood)
