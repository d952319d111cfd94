fluvia_tests(fluvia_ode)
