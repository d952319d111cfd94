fluvia_tests()
