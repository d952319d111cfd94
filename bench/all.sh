#!/usr/bin/env bash
# bench/all.sh [CASES]
# Times each solver beside the peers that are installed, and ends with the table of docs/performance.md.
# CASES is a folder of unpacked reference cases.
set -euo pipefail
decks="${1:+$(realpath "$1")}/reservoir"
cd "$(dirname "$0")"
python="$(../tools/venv)/bin/python"
BENCH_TABLE="$(mktemp)"
export BENCH_TABLE OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
trap 'rm "$BENCH_TABLE"' EXIT

section() { printf '\n## %s\n\n' "$1"; }
# Both print an option that names a peer, or nothing if it is missing.
module() { if python3 -c "import $2" 2>/dev/null; then echo "$1=python3"; else echo "No module $2" >&2; fi; }
program() { if command -v "$2" >/dev/null; then echo "$1=$(command -v "$2")"; else echo "No $2 on PATH" >&2; fi; }

section Reservoir
peers=($(module --current-flow opm.simulators) $(program --darts darts))
egg=()
if [[ -d "$decks" ]]; then
  "$python" reservoir.py "$decks"/{spe9_cp/SPE9_CP,egg/EGG,spe10_layers84_85/SPE10_L84_85}.DATA "${peers[@]}"
  "$python" reservoir.py "$decks"/spe10_model2/*.DATA --stretch 1
  egg=(--deck "$decks/egg/EGG.DATA")
else
  "$python" reservoir.py "${peers[@]}"
fi
section "Gas flood and raster"
"$python" against_release.py $(program --release fluvia-0.1.0)
section Flood
"$python" flood.py --only anuga $(module --anuga anuga)
section ODE
"$python" ode.py --only lorenz robertson --sundials "${SUNDIALS:-/usr}"
section CFD
"$python" cfd.py $(program --pyfr pyfr)
"$python" cfd.py --shape tet --cells 16 $(program --pyfr pyfr)
section MHD
"$python" mhd.py $(program --dpecho dpecho)
section Scaling
"$python" scaling.py "${egg[@]}"

section "The table"
printf '| Measure | Target | Measured | With AVX2 |\n|---|---|---|---|\n'
cat "$BENCH_TABLE"
