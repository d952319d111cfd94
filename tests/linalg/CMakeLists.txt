fluvia_tests(fluvia_linalg)
