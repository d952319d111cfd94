fluvia_tests(fluvia_mhd)
