fluvia_tests(fluvia_comm)
