#!/usr/bin/env python3
"""Start the program that lies in the Python package, where it finds its kernels and its neighbours."""

import importlib.util
import os
import signal
import sys

# To import the package would take longer than a small case does.
package = importlib.util.find_spec("fluvia")
if package is None or package.origin is None:
    sys.exit("the Python package fluvia is missing; install it again")
for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
    signal.signal(ignored_by_python, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(package.origin), "fluvia"), sys.argv)
