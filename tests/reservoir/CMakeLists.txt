# Each other kind of physics would cost a compilation.
fluvia_tests(fluvia_reservoir QUICK "-Devices/*:FlowDevices.*:LargeMixture.*:PolymerFlood.*:StoredGas.*:TankTest.*")
