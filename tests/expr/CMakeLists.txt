fluvia_tests(fluvia_expr)
