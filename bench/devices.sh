#!/usr/bin/env bash
# check [--device NAME] [--minutes N] [DECK...]
# The script of the bundle. It runs the device tests and the benchmarks, and prints a table. Without a deck,
# it writes one of SPE10's size. It needs only bash, awk and the core utilities.
set -uo pipefail
bundle="$(dirname "$(readlink -f "$0")")"
device=cuda minutes=7 decks=()
while (($#)); do
  case "$1" in
    --device) device="${2:?--device needs a name}" && shift ;;
    --minutes) minutes="${2:?--minutes needs a whole number}" && shift ;;
    -*) echo "usage: $0 [--device NAME] [--minutes N] [DECK...]" >&2 && exit 2 ;;
    *) decks+=("$1") ;;
  esac
  shift
done
[[ "$minutes" =~ ^[1-9][0-9]*$ ]] || { echo "--minutes needs a whole number" >&2 && exit 2; }
results="$(mktemp -d "$PWD/fluvia-check.XXXX")" || exit 2
export FLUVIA_SOURCE_DIR="$bundle" FLUVIA_TEST_DEVICES="$device"
failed=0

row() { printf '| %-24s | %-11s | %7s | %s\n' "$@" | tee -a "$results/table.md"; }

# attempt NAME COMMAND...: runs a command in the time that is left, and writes a row if it fails.
attempt() {
  local name="$1" left=$((60 * minutes - SECONDS)) status=124
  shift
  started=$SECONDS
  if ((left > 0)); then
    timeout --kill-after 10 "$left" "$@" >"$results/$name.log" 2>&1 && return
    status=$?
  fi
  failed=1
  row "$name" "$( ((status == 124)) && echo "out of time" || echo FAILED)" $((SECONDS - started)) "see $name.log"
  return 1
}

# benchmark NAME FIGURE SOLVER INPUT [OPTION...]: FIGURE is an awk statement over `seconds` and `counts`.
benchmark() {
  local name="$1" figure="$2"
  shift 2
  attempt "$name" "$bundle/bin/fluvia" "$@" --device "$device" --out "$results/$name" --force --quiet || return
  row "$name" ran $((SECONDS - started)) "$(awk -F '"' '
    /^  "/ { table = $2 }
    /^    "/ && table == "seconds" { seconds[$2] = substr($3, 2) + 0 }
    /^    "/ && table == "counts" { counts[$2] = substr($3, 2) + 0 }
    END { '"$figure"' }' "$results/$name/run.json")"
}

# A five-spot in 60 x 220 x 85 cells of uneven rock, with the fluids of the demo.
write_deck() {
  printf '%s\n' RUNSPEC DIMENS '60 220 85 /' METRIC OIL WATER GAS DISGAS GRID DXV '60*6 /' DYV '220*3 /' \
    DZV '85*0.6 /' TOPS '13200*2020 /' PORO '1122000*0.2 /' PERMX
  awk 'BEGIN { for (k = 0; k < 85; k++) for (j = 0; j < 220; j++) for (i = 0; i < 60; i++)
    printf "%.3g\n", 50 * exp(3 * sin(i / 4 + k * k) * sin(j / 9 + 2 * k) + sin(i * j + k)) }'
  printf '%s\n' / COPY 'PERMX PERMY /' 'PERMX PERMZ /' / MULTIPLY 'PERMZ 0.1 /' /
  awk '/^PROPS/ { wanted = 1 } /^AQUFETP/ { exit } wanted' "$bundle/examples/reservoir/DEMO.DATA"
  printf '%s\n' SCHEDULE WELSPECS 'I G 30 110 1* WATER /' 'P1 G 1 1 1* OIL /' 'P2 G 60 1 1* OIL /' \
    'P3 G 1 220 1* OIL /' 'P4 G 60 220 1* OIL /' / COMPDAT "'*' 2* 1 85 OPEN 2* 0.2 /" / \
    WCONINJE 'I WATER OPEN RATE 800 1* 400 /' / WCONPROD "'P*' OPEN BHP 5* 195 /" / TSTEP '10*10 /' END
}

# A dam break in a million triangles. A raster would need GDAL on the host.
write_flood() {
  awk -v n=708 -v to="$results/dam" 'BEGIN {
    print (n + 1) ^ 2, 2, 0, 0 > (to ".node")
    for (k = 0; k < (n + 1) ^ 2; k++) print k, k % (n + 1), int(k / (n + 1)) > (to ".node")
    printf "%d 3 0\n", 2 * n * n > (to ".ele")
    print "cell,depth" > (to ".csv")
    for (k = 0; k < 2 * n * n; k++) {
      a = int(k / 2) + int(k / 2 / n)
      print k, a, a + (k % 2 ? n + 2 : 1), a + n + 2 - k % 2 > (to ".ele")
      print k + 1 "," (k < n * n ? 4 : 2) > (to ".csv")
    } }'
  printf '%s\n' 'terrain = { mesh = "dam.node", manning = 0.03 }' 'initial.depth = "dam.csv"' 'time.end = 100' \
    'output.formats = []' >"$results/dam.toml"
}

"$bundle/bin/fluvia" devices | tee "$results/devices.log"
echo
row "On $device" Result Seconds Figure
row --- --- ---: ---

for program in "$bundle"/bin/*_tests; do
  tests="${program##*/}"
  attempt "$tests" "$program" --gtest_filter='Devices/*' &&
    row "$tests" passed $((SECONDS - started)) "$(grep -c '^\[ *OK \]' "$results/$tests.log") tests"
done

write_flood
benchmark flood 'printf "%.0f million cell steps a second", counts["cells"] * counts["steps"] / seconds["steps"] / 1e6' \
  flood "$results/dam.toml" --steps 500

if ((${#decks[@]} == 0)); then
  decks=("$results/FIVE_SPOT.DATA")
  write_deck >"${decks[0]}"
fi
for deck in "${decks[@]}"; do
  benchmark "$(basename "$deck")-run" '
    for (phase in seconds) if (phase !~ /^(compile|input|setup|output|checkpoints)$/) total += seconds[phase]
    each = 1000 / counts["newton_iterations"]
    printf "%.1f ms a Newton iteration, %.1f in properties and assembly; %d iterations", each * total,
      each * (seconds["properties"] + seconds["assembly"]), counts["newton_iterations"]' \
    reservoir "$deck" --steps 10 --set profile=true --set output.fields=none
done

echo
echo "The table and the logs are in $results"
exit $failed
