# Each other kind of physics would cost a compilation.
fluvia_tests(fluvia_reservoir QUICK "-Devices/*:LargeMixture.*:PolymerFlood.*:StoredGas.*:TankTest.*")
