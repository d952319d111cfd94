#!/usr/bin/env bash
# bench/all.sh [CASES]
# Runs every benchmark, beside each peer that is installed. CASES is a folder of unpacked reference cases.
set -euo pipefail
cases="${1:+$(realpath "$1")}"
cd "$(dirname "$0")"
section() { printf '\n## %s\n\n' "$1"; }
# Both print an option that names a peer, or nothing if it is missing.
module() { if python3 -c "import $2" 2>/dev/null; then echo "$1=python3"; else echo "No module $2" >&2; fi; }
program() { if command -v "$2" >/dev/null; then echo "$1=$(command -v "$2")"; else echo "No $2 on PATH" >&2; fi; }

section "The machine's limits, and each solver's share of them"
./kernel_rates.py
section Reservoir
if [[ -d "$cases" ]]; then
  decks="$cases/reservoir"
  ./reservoir.py "$decks"/{spe9/SPE9,spe9_cp/SPE9_CP,egg/EGG,spe10_layers84_85/SPE10_L84_85}.DATA \
    "$decks"/history_model2/0_BASE_MODEL2.DATA $(module --current-flow opm.simulators)
  ./reservoir_steps.py ../examples/reservoir/DEMO.DATA "$decks"/{spe9/SPE9,egg/EGG}.DATA
  ./reservoir.py "$decks"/spe10_model2/*.DATA --stretch 1
  ./gpu_path.py "$decks"/spe10_model2/*.DATA
  ../build/bench/roofline "$decks"/spe10_model2/*.DATA
  ./adjoint.py "$decks"/egg/*.DATA
else
  ./reservoir.py $(module --current-flow opm.simulators)
  ./reservoir_steps.py
  ./adjoint.py
fi
./ensemble.py
./reservoir_phases.py ../examples/reservoir/GAS_FLOOD.DATA --section 840 120 --field
section Flood
"$(../tools/venv)/bin/python" flood.py $(module --anuga anuga)
section ODE
./ode.py --sundials "${SUNDIALS:-/usr}"
./ode_fit.py $(module --roadrunner roadrunner)
section CFD
./cfd.py $(program --pyfr pyfr)
./cfd.py --shape tet --cells 16 $(program --pyfr pyfr)
./cfd_aerofoil.py
section MHD
./mhd.py $(program --dpecho dpecho)
section Growth
./growth.py
section "Two ranks"
./ranks.py
