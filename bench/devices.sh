#!/usr/bin/env bash
# check [--device NAME] [--minutes N] [--out FOLDER] [--small] [DECK...]
# The script of the bundle. It times all five solvers and each DECK, then runs the device tests, prints a table
# and leaves one archive in FOLDER. It needs only bash, awk, tar and the core utilities.
set -uo pipefail
bundle="$(dirname "$(readlink -f "$0")")"
device=cuda minutes=9 out=. small=0 decks=()
while (($#)); do
  case "$1" in
    --device) device="${2:?--device needs a name}" && shift ;;
    --minutes) minutes="${2:?--minutes needs a whole number}" && shift ;;
    --out) out="${2:?--out needs a folder}" && shift ;;
    --small) small=1 ;;
    -*) echo "usage: $0 [--device NAME] [--minutes N] [--out FOLDER] [--small] [DECK...]" >&2 && exit 2 ;;
    *) decks+=("$(realpath "$1")") ;;
  esac
  shift
done
[[ "$minutes" =~ ^[1-9][0-9]*$ ]] || { echo "--minutes needs a whole number" >&2 && exit 2; }
mkdir -p "$out" && out="$(realpath "$out")" && work="$(mktemp -d)" && cd "$work" || exit 2
name="fluvia-check-$(date +%Y%m%d-%H%M%S)"
logs="$work/$name"
mkdir "$logs"
# Also when the script is interrupted.
trap 'tar -czf "$out/$name.tar.gz" -C "$work" "$name" && echo "The table and the logs are in $out/$name.tar.gz"
      rm -rf "$work"' EXIT
export FLUVIA_SOURCE_DIR="$bundle" FLUVIA_TEST_DEVICES="$device"
source "$bundle/device_cases.sh"
failed=0

row() { printf '| %-24s | %-11s | %7s | %s\n' "$@" | tee -a "$logs/table.md"; }

# attempt NAME COMMAND...: runs a command in the time that is left, and writes a row if it fails.
attempt() {
  local name="$1" left=$((60 * minutes - SECONDS)) status=124
  shift
  started=$SECONDS
  if ((left > 0)); then
    timeout --kill-after 10 "$left" "$@" >"$logs/$name.log" 2>&1 && return
    status=$?
  fi
  failed=1
  row "$name" "$( ((status == 124)) && echo "out of time" || echo FAILED)" $((SECONDS - started)) "see $name.log"
  return 1
}

# benchmark NAME FIGURE SOLVER INPUT [OPTION...]: FIGURE is an awk statement over the numbers of run.json.
benchmark() {
  local name="$1" figure="$2" status=0
  shift 2
  attempt "$name" "$bundle/bin/fluvia" "$@" --device "$device" --out results --quiet || status=1
  [[ ! -e results/run.json ]] || cp results/run.json "$logs/$name.json"
  rm -rf results
  ((status == 0)) || return
  row "$name" ran $((SECONDS - started)) "$(awk -F '"' '
    /^  "/ { table = $2 }
    /^  "wall_seconds"/ { wall = substr($3, 2) + 0 }
    /^    "/ && table == "seconds" { seconds[$2] = substr($3, 2) + 0 }
    /^    "/ && table == "counts" { counts[$2] = substr($3, 2) + 0 }
    END { '"$figure"' }' "$logs/$name.json")"
}

whole_run='printf "%.1f s in all, without compiling; %d Newton and %d linear iterations", wall - seconds["compile"],
  counts["newton_iterations"], counts["linear_iterations"]'
newton_iteration='
  for (phase in seconds) if (phase !~ /^(compile|input|setup|output|checkpoints)$/) total += seconds[phase]
  each = 1000 / counts["newton_iterations"]
  printf "%.1f ms a Newton iteration: %.1f in properties and assembly, %.1f in multigrid set-ups; %d iterations",
    each * total, each * (seconds["properties"] + seconds["assembly"]), each * seconds["multigrid_setup"],
    counts["newton_iterations"]'
by_phase=(--set profile=true --set output.fields=none --set output.eclipse=false --set report=false)
# step_rate ITEMS WHAT
step_rate() { echo 'printf "%.1f million '"$2"' steps a second", '"$1"' * counts["steps"] / seconds["steps"] / 1e6'; }
steps_only=(--set profile=true --set report=false)

"$bundle/bin/fluvia" devices | tee "$logs/devices.log"
echo
row "On $device" Result Seconds Figure
row --- --- ---: ---

for deck in "${decks[@]}"; do benchmark "$(basename "$deck" .DATA)" "$whole_run" reservoir "$deck"; done
spe10_deck >SPE10.DATA
benchmark spe10-whole "$whole_run" reservoir SPE10.DATA
benchmark spe10 "$newton_iteration" reservoir SPE10.DATA "${by_phase[@]}"

# A raster needs GDAL on the host. Without it, the flood has as many triangles.
raster_flood 4 >flood.toml
if "$bundle/bin/fluvia" flood flood.toml --check >"$logs/rasters.log" 2>&1; then
  flood=flood-raster && raster_flood "$(sized 4000)" >flood.toml
else
  flood=flood-triangles && triangle_flood "$(sized 2829)" >flood.toml
fi
benchmark $flood "$(step_rate 'counts["cells"]' cell)" flood flood.toml --steps 500 "${steps_only[@]}"

lorenz_batch >lorenz.toml
benchmark lorenz 'printf "%.1f ms to integrate %d runs and fetch them; %.2f s in all", 1000 * seconds["integrate"],
  counts["runs"], wall - seconds["compile"]' ode lorenz.toml --set report=false

vortex_flow >vortex.ini
benchmark vortex "$(step_rate "320 * $(sized 48) ^ 3" "degree-of-freedom")" cfd box.msh vortex.ini \
  --steps $((small ? 2 : 100)) "${steps_only[@]}"

alfven_wave >wave.par
benchmark alfven "$(step_rate "$(sized 192) ^ 3" cell)" mhd wave.par --steps 30 --set 'output.formats=[]' \
  "${steps_only[@]}"

spe11b_deck >SPE11B.DATA
benchmark spe11b "$newton_iteration" reservoir SPE11B.DATA --steps 10 "${by_phase[@]}"
hydrogen_deck >HYDROGEN.DATA
benchmark hydrogen "$newton_iteration" reservoir HYDROGEN.DATA --steps 20 "${by_phase[@]}"

for program in "$bundle"/bin/*_tests; do
  tests="${program##*/}"
  attempt "$tests" "$program" --gtest_filter='Devices/*' &&
    row "$tests" passed $((SECONDS - started)) "$(grep -c '^\[ *OK \]' "$logs/$tests.log") tests"
done
exit $failed
