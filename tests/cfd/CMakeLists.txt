fluvia_tests(fluvia_cfd)
