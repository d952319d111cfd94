"""Runs the OPM Flow of PyPI's opm-simulators for bench/reservoir.py, with the arguments DECK OPTION...

Its `run` ignores the options, so this takes the steps itself.
"""

import sys

from opm.simulators import BlackOilSimulator  # type: ignore[import-not-found]

simulator = BlackOilSimulator(sys.argv[1], sys.argv[2:])
simulator.step_init()
while not simulator.check_simulation_finished():
    simulator.step()
simulator.step_cleanup()
